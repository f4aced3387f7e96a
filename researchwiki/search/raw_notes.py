"""Cuts full texts and highlights into passages, and turns a line of Markdown back into what it says."""

import gzip
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic_core import from_json

from researchwiki.search.cache import CachedPassage
from researchwiki.text.front_matter import split_page
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import clock_time, one_line
from researchwiki.text.withdrawn import without_withdrawn

LONGEST_PASSAGE = 2_500  # characters

_BLOCK_ID = re.compile(r"(?:^| )\^([\w-]+)$")
_PAGE = re.compile(r"\*Page (\d+)\*")
_TIME = re.compile(r"\*([\d:]+)\*")
_IN_PART = re.compile(r"\*From .+\*")
_PART = re.compile("Supplementary (?:code|data|file): ")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_HIGHLIGHT_PAGE = re.compile(r" \(\[?p(\d+)(?:\]\([^()\s]*\))?\)$")
_CAPTION = re.compile(r"Table [\dA-Z]", re.IGNORECASE)
_BIBLIOGRAPHY = re.compile(r"[\d. ]*(?:references?|bibliography|works cited|literature cited)", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_LONGEST_REFERENCE = 1_000
_LONGEST_HEADING = 200
_LONGEST_CAPTION = 300
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|!\[\[[^\[\]]*\]\]|\[\[[^\[\]]*\|(?:¶|p\d+)\]\]|\[p\d+\]\([^()\s]*\)"
    # Where evidence lies in a talk, or in a bundle's part.
    r"|\[[\d:]+\]\(http[^()\s]*&t=\d+s\)|\[\[[\w-]+-[\da-f]{8}\.(?:pdf|xlsx|[ct]sv)(?:#page=\d+)?\|[^\[\]]*\]\]"
    r"|\[\[(?:[^\[\]|]*\|)?(?P<label>[^\[\]]*)\]\]|\[(?P<web>[^\[\]]*)\]\(http[^()\s]*\)"
    r"|\*\*|==|%%"
)
_LINE_MARK = re.compile(r"^[>\s]*(?:\[![\w-]+\][+-]? ?|[-*+] (?:\[.\] )?|#{1,6} )?")


def plain(line: str) -> str:
    text = _MARKUP.sub(lambda found: found["escaped"] or found["label"] or found["web"] or "", _LINE_MARK.sub("", line))
    return one_line(text.replace("&lt;", "<").replace("&amp;", "&"))


def heading_of(line: str) -> str | None:
    found = _HEADING.fullmatch(line)
    return plain(found[2]) if found else None


def split_block_id(line: str) -> tuple[str, str]:
    found = _BLOCK_ID.search(line)
    return (line[: found.start()], found[1]) if found else (line, "")


def pieces(text: str) -> Iterator[str]:
    """The text whole or, if it is long, in runs of sentences."""
    start = 0
    if len(text) > LONGEST_PASSAGE:
        for sentence_start, end in sentence_ranges(text):
            if end - start > LONGEST_PASSAGE and sentence_start > start:
                yield text[start:sentence_start].rstrip()
                start = sentence_start
            while end - start > LONGEST_PASSAGE:
                cut = text.rfind(" ", start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE) + 1
                yield text[start : cut or start + LONGEST_PASSAGE].rstrip()
                start = cut or start + LONGEST_PASSAGE
    if text[start:]:
        yield text[start:]


def highlight_passages(note: str) -> list[CachedPassage]:
    passages = []
    for line in without_withdrawn(split_page(note)[1]).splitlines():
        text, block = split_block_id(line)
        page = _HIGHLIGHT_PAGE.search(text)
        for piece in pieces(plain(text[: page.start()] if page else text)):
            passages.append(CachedPassage(piece, page=int(page[1]) if page else None, block=block))
    return passages


class _Block(NamedTuple):
    id: str
    lines: list[str]  # a table's header and rows, or else one
    is_table: bool
    headings: Sequence[str]
    page: int | None
    caption: str = ""


def document_passages(stored: bytes) -> list[CachedPassage]:
    """From a Document's file, into which nobody types. Its shape is not validated, which would take the longest."""
    blocks = []
    for block in from_json(gzip.decompress(stored))["blocks"]:
        if block["kind"] != "heading":
            table, text = block.get("table") or {}, block["text"]
            headings = [one_line(heading)[:_LONGEST_HEADING] for heading in block.get("section", ())]
            headings += [] if block.get("seconds") is None else [clock_time(block["seconds"])]
            headings += [f"p{page}" for _, page in (block.get("part") or {}).get("pages", ())[:1]]
            lines = list(map(one_line, text.split("\n") if table else [text]))
            caption = one_line(table.get("caption", ""))
            if not table.get("flaw"):
                blocks.append(_Block(block["id"], lines, bool(table), headings, block.get("page"), caption))
    return _passages(blocks)


def snapshot_passages(note: str) -> list[CachedPassage]:
    return _passages(list(_blocks(split_page(note)[1])))


def _passages(blocks: Sequence[_Block]) -> list[CachedPassage]:
    """Every block but the bibliography's entries, whose titles would match topics that the paper is not about."""
    passages: list[CachedPassage] = []
    # A heading over the whole text is its title, whose words would otherwise count for every passage.
    is_titled = len({tuple(block.headings[:1]) for block in blocks}) == 1
    for block_id, lines, is_table, headings, page, own_caption in blocks:
        section = " > ".join(headings[is_titled:] or headings)
        if is_table:
            above = passages[-1].text if passages and _CAPTION.match(passages[-1].text) else ""
            caption = (own_caption or above)[:_LONGEST_CAPTION]
            caption = "" if caption in headings[-1:] else caption  # a sheet's name
            texts, section = _table_pieces(lines), " > ".join(filter(None, [section, caption]))
        else:
            is_listed = headings and _BIBLIOGRAPHY.fullmatch(headings[-1])
            if is_listed and len(lines[0]) < _LONGEST_REFERENCE and _YEAR.search(lines[0]):
                continue
            texts = pieces(lines[0])
        passages += [CachedPassage(text, section, page, block=block_id) for text in texts]
    return passages


def _blocks(body: str) -> Iterator[_Block]:
    headings: dict[int, str] = {}
    page: int | None = None
    lines: list[str] = []
    for line in filter(None, body.split("\n")):
        if marker := _PAGE.fullmatch(line):
            page = int(marker[1])
        elif _IN_PART.fullmatch(line):
            continue
        elif heading := _HEADING.fullmatch(line):
            page = None if _PART.match(heading[2]) else page
            level = len(heading[1])
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level] = plain(heading[2])[:_LONGEST_HEADING]
        elif time := _TIME.fullmatch(line):
            headings[7] = time[1]
        else:
            text, block = split_block_id(line)
            lines += [text] if text else []
            if block and lines:
                if is_table := lines[0].startswith("|"):
                    said = [plain(row.removeprefix("| ").removesuffix(" |")) for row in (lines[0], *lines[2:])]
                else:
                    said = [" ".join(map(plain, lines))]
                yield _Block(block, said, is_table, list(headings.values()), page)
                lines = []


def _table_pieces(lines: list[str]) -> Iterator[str]:
    """Runs of rows, each under the header."""
    header, *rows = lines
    piece = header = header[:LONGEST_PASSAGE]
    for row in rows:
        if len(piece) + len(row) > LONGEST_PASSAGE and piece != header:
            yield piece
            piece = header
        piece += f"\n{row}"
    yield piece
