"""Reads a page of the wiki: its checked statements, and what the reader wrote on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from researchwiki.parse.properties import Properties, split_properties
from researchwiki.search.cache import CachedPassage
from researchwiki.search.raw_notes import heading_of, pieces, plain, split_block_id
from researchwiki.text.front_matter import split_page
from researchwiki.text.plain import one_line

_EVIDENCE = re.compile(r"(?<!\\)\[\[(?:[^\[\]|#]*/)?([^\[\]|#/]+)#\^([\w-]+)\\?\|¶\]\]")
_PAGE = re.compile(r"[|\[]p(\d+)\]")
_ATTRIBUTION = re.compile(r"^- [\d-]* ?· \[\[[^\[\]]*\]\]: |^Invented samples · ")
_NOTES = "My notes"
_OF_OTHER_SOURCES = "Connections"
_NOT_PROSE = frozenset(["read", "rating", "researchwiki_id", "cssclasses"])


@dataclass
class PageText:
    statements: list[CachedPassage] = field(default_factory=list)
    notes: list[CachedPassage] = field(default_factory=list)
    tldr: list[str] = field(default_factory=list)


def read_page(note: str, rendered: str | None) -> PageText:
    """What is not in the page as it was `rendered` is the reader's. Without that, only what is under My notes is."""
    page = PageText()
    ours = set() if rendered in (None, note) else {_said(line) for line in str(rendered).split("\n")}
    for line, section in _lines(split_page(note)[1]):
        is_readers = section == _NOTES if rendered is None else rendered != note and _said(line) not in ours
        cited = _EVIDENCE.search(line)
        if not (is_readers or (cited and section != _OF_OTHER_SOURCES)):
            continue
        text, own_block = split_block_id(_ATTRIBUTION.sub("", line))
        page.tldr += [plain(text)] if section == "TL;DR" and not (is_readers or line.startswith(">")) else []
        number = _PAGE.search(line)
        snapshot, block = (cited[1], cited[2]) if cited and not is_readers else ("", own_block)
        (page.notes if is_readers else page.statements).extend(
            CachedPassage(piece, "", int(number[1]) if number else None, snapshot, block)
            for piece in pieces(plain(text))
        )
    if rendered and split_page(rendered)[0] != split_page(note)[0]:
        page.notes += _added_properties(split_properties(note)[0], split_properties(rendered)[0])
    return page


def _said(line: str) -> str:
    """The same after Obsidian has rewritten a link, or the reader has ticked a box."""
    return plain(re.sub(r"\[\[[^\[\]]*\]\]", "", line)) if "[[" in line else plain(line)


def _lines(body: str) -> Iterator[tuple[str, str]]:
    section = ""
    for line in body.split("\n"):
        section = heading_of(line) or section
        if line.startswith("> [!info]- About this page"):
            section = ""
        if line.strip() and heading_of(line) != _NOTES:
            yield line.rstrip(), section


def _added_properties(theirs: Properties, ours: Properties) -> Iterator[CachedPassage]:
    for name, values in theirs.items():
        added = [value for value in values if value not in ours.get(name, ())]
        if added and name not in _NOT_PROSE:
            yield from map(CachedPassage, pieces(one_line(f"{name}: {', '.join(added)}")))
