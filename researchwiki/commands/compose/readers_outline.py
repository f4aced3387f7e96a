"""The reader's own outline: headings with notes under them, a list, or a line for each section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from markdown_it import MarkdownIt

from researchwiki.commands.audit.citing_text import DraftCitation
from researchwiki.commands.audit.draft_files import MARKDOWN
from researchwiki.commands.audit.markdown_draft import read_markdown
from researchwiki.errors import InvalidRequest, UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.parse.properties import split_properties, without_wikilinks
from researchwiki.text.plain import one_line

_LONGEST = 100_000  # bytes
_MOST_SECTIONS = 50
_KEYS = re.compile(r" ?\[-?@[^\[\]]*\]")


@dataclass(frozen=True)
class WantedSection:
    heading: str
    level: int  # 1 for a section, 2 for one within it
    notes: str = ""
    cited: tuple[DraftCitation, ...] = ()
    only_groups: bool = False  # it has sections under it, and no notes of its own


@dataclass(frozen=True)
class ReadersOutline:
    title: str
    sections: list[WantedSection]


def read_outline(path: Path) -> ReadersOutline:
    if not path.is_file() or path.suffix.lower() not in MARKDOWN:
        raise InvalidRequest(f"{path} is no Markdown or text file.", "Write the outline's headings in a .md file.")
    if path.stat().st_size > _LONGEST:
        raise UnreadableFile(f"{path.name} is larger than {_LONGEST // 1000} kB.", "Keep its headings and notes only.")
    properties, body = split_properties(decode(path.read_bytes()))
    entries, title = list(_entries(body)), " ".join(properties.get("title", ()))
    if len(entries) > 1 and all(depth > entries[0][0] for depth, _, _ in entries[1:]):
        title, entries = _plain(entries[0][1]), entries[1:]
    if not 1 <= len(entries) <= _MOST_SECTIONS:
        raise InvalidRequest(f"{path.name} has {len(entries)} sections.", f"An outline has 1 to {_MOST_SECTIONS}.")
    depths = sorted({depth for depth, _, _ in entries})
    sections = [
        WantedSection(
            _plain(heading),
            depths.index(depth) + 1,
            _plain(" ".join(notes)),
            tuple(read_markdown("\n\n".join([heading, *notes])).citations),
        )
        for depth, heading, notes in entries
    ]
    following = [*(section.level for section in sections[1:]), 0]
    return ReadersOutline(
        title,
        [
            replace(section, only_groups=level > section.level and not (section.notes or section.cited))
            for section, level in zip(sections, following, strict=True)
        ],
    )


def _entries(body: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each section's depth, heading and notes. Under a title alone, a list's items are the sections."""
    tokens = MarkdownIt("commonmark").parse(body)
    by_headings = sum(token.type == "heading_open" for token in tokens) > 1
    has_list = any(token.type == "list_item_open" for token in tokens)
    notes: list[str] = []
    for place, token in enumerate(tokens):
        if token.type != "inline":
            continue
        if tokens[place - 1].type == "heading_open":
            notes = []
            yield int(tokens[place - 1].tag[1]), token.content, notes
        elif by_headings or (has_list and tokens[place - 2].type != "list_item_open"):
            notes.append(token.content)
        elif has_list:
            heading, *notes = token.content.splitlines() or [""]
            yield 10 + token.level, heading, notes
        else:
            yield from ((10, line, []) for line in token.content.splitlines())


def _plain(markdown: str) -> str:
    children = MarkdownIt("commonmark").parseInline(_KEYS.sub("", without_wikilinks(markdown)))[0].children or []
    return one_line("".join(child.content or " " * child.type.endswith("break") for child in children))
