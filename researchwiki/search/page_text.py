"""Reads a page of the wiki: its checked statements, and what the reader wrote on it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from researchwiki.parse.properties import Properties, split_properties
from researchwiki.search.cache import CachedPassage
from researchwiki.search.raw_notes import heading_of, pieces, plain, split_block_id
from researchwiki.text.front_matter import split_page
from researchwiki.text.plain import one_line
from researchwiki.text.withdrawn import without_withdrawn

_EVIDENCE = re.compile(r"(?<!\\)\[\[(?:[^\[\]|#]*/)?([^\[\]|#/]+)#\^([\w-]+)\\?\|¶\]\]")
_LINK_TO_PAGE = re.compile(r"\[\[[^\[\]#]*\]\]")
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


def read_page(note: str, rendered: str) -> PageText:
    """Statements are worded as they were `rendered`, whatever was typed into their lines. All else is the reader's."""
    page, ours = PageText(), list(_lines(split_page(rendered)[1]))
    if note != rendered:
        links = {_said(line): line.count("[[") for line, _ in ours}
        theirs = {line: _said(line) for line, _ in _lines(without_withdrawn(split_page(note)[1]))}
        for line, said in theirs.items():
            if line.count("[[") > links.get(said, -1):
                text, block = split_block_id(line)
                page.notes += _passages(text, "", block)
        if split_page(rendered)[0] != split_page(note)[0]:
            page.notes += _added_properties(split_properties(note)[0], split_properties(rendered)[0])
        left = set(theirs.values())
        ours = [(line, section) for line, section in ours if _said(line) in left]
    _add_statements(page, ours)
    return page


def read_unknown_page(note: str) -> PageText:
    """For a page whose rendering is lost. Its statements may hold the reader's words."""
    page, lines = PageText(), list(_lines(without_withdrawn(split_page(note)[1])))
    for text, block in (split_block_id(line) for line, section in lines if section == _NOTES):
        page.notes += _passages(text, "", block)
    _add_statements(page, [(line, section) for line, section in lines if section != _NOTES])
    return page


def generated_passages(rendered: str) -> list[CachedPassage]:
    """The text of a page that another tool's model wrote, without our warning."""
    lines = (line for line, _ in _lines(split_page(rendered)[1]) if not line.startswith(">"))
    return [CachedPassage(piece) for line in lines for piece in pieces(plain(line))]


def _add_statements(page: PageText, lines: Iterable[tuple[str, str]]) -> None:
    for line, section in lines:
        if section != _OF_OTHER_SOURCES and (cited := list(_EVIDENCE.finditer(line))):
            text, end = split_block_id(line)[0], cited[-1].end()
            # A remark after the evidence may name another source, which may be private.
            text = text[:end] if _LINK_TO_PAGE.search(text, end) else text
            page.tldr += [plain(text)] if section == "TL;DR" and not line.startswith(">") else []
            page.statements += _passages(text, cited[0][1], cited[0][2], _PAGE.search(line))


def _passages(text: str, snapshot: str, block: str, number: re.Match[str] | None = None) -> Iterator[CachedPassage]:
    number = number or _PAGE.search(text)
    for piece in pieces(plain(_ATTRIBUTION.sub("", text))):
        yield CachedPassage(piece, "", int(number[1]) if number else None, snapshot, block)


def _said(line: str) -> str:
    """The same after Obsidian has rewritten a link, a linter has restyled emphasis, or the reader has ticked a box."""
    return plain(re.sub(r"\[\[[^\[\]]*\]\]", "", line)).replace("*", "").replace("_", "")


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
