"""Finds the wikilinks, links and Pandoc keys of a Markdown draft."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from researchwiki.commands.audit.citing_text import MARK, CitingText, DraftCitation, blanked, without_marks
from researchwiki.parse.properties import split_properties
from researchwiki.text.front_matter import FRONT_MATTER

_KEY = r"@(?:\{([^{}\s]{1,200})\}|(\w(?:[:.#$%&+?<>~/-]?\w){0,200}))"
_SYNTAX = re.compile(
    r"(?P<embed>!)?\[\[(?P<note>[^\[\]|\n]{1,500})(?:\|(?P<label>[^\[\]\n]{0,500}))?\]\]"
    r"|\[\^(?P<footnote>[^\[\]\s]{1,50})\]"
    rf"|(?P<keys>\[(?:[^\[\]@]{{0,200}}[\s;])?-?{_KEY}[^\[\]]{{0,2000}}\](?!\())"
    rf"|(?<![\w/])(?P<bare>{_KEY})(?: \[[^\[\]@]{{1,30}}\](?!\())?"
    r"|\[!\w+\][+-]?|^\[.\] "
)
_COMMENT = re.compile(r"(?<!\\)%%.*?(?:%%|\Z)", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^([^\[\]\s]{1,50})\]:(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_CROSS_REFERENCE = re.compile(r"(?:fig|tbl|eq|sec|lst)[:-]", re.IGNORECASE)  # pandoc-crossref's and Quarto's
_NO_NAME = re.compile(r"\W*(?:pp?\.? ?)?[\d:]*\W*|source|link|here|pdf|arxiv|doi|full text|https?:.*", re.IGNORECASE)
_BLOCK_ID = re.compile(r" \^[\w-]+$")


def read_markdown(text: str) -> CitingText:
    text = without_marks(text)
    draft = CitingText(bibliographies=list(split_properties(text)[0].get("bibliography", ())))
    text = _COMMENT.sub(blanked, FRONT_MATTER.sub(blanked, text) if text.startswith("---") else text)
    reader = _MarkdownReader(draft, dict(_FOOTNOTE.findall(text)))
    row: list[str] | None = None
    for token in _parser().parse(_FOOTNOTE.sub(blanked, text), reader.references):
        if token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            draft.paragraphs.append(" ".join(row or ()))
            row = None
        elif token.type == "inline":
            words = "".join(reader.read(token.children or [], token.map[0] + 1 if token.map else 1))
            (draft.paragraphs if row is None else row).append(_BLOCK_ID.sub("", words))
    return draft


class _MarkdownReader:
    def __init__(self, draft: CitingText, footnotes: dict[str, str]) -> None:
        self.references: dict[str, object] = {}
        self._draft = draft
        self._footnotes = footnotes

    def read(self, tokens: Sequence[Token], line: int) -> Iterator[str]:
        link, label = None, ""
        for token in tokens:
            if token.type == "link_open":
                link, label = unquote(str(token.attrs["href"])), ""
            elif token.type == "link_close":
                yield self._draft.mark(DraftCitation("link", link or "", line, _name(label)))
                link = None
            elif link is not None:
                label += token.content or " " * token.type.endswith("break")
            elif token.type == "citation":
                yield from self._cited(token.meta["found"], line)
            elif token.type in ("text", "code_inline"):
                yield without_marks(token.content)  # an entity may spell one
            elif token.type.endswith("break"):
                yield " "
            line += token.type.endswith("break") + token.content.count("\n")

    def _cited(self, found: re.Match[str], line: int) -> Iterator[str]:
        if found["note"] and not found["embed"]:
            target = found["note"].strip().removesuffix("\\")
            name = None if "#^" in target and not found["label"] else _name(found["label"] or target.partition("#")[0])
            yield self._draft.mark(DraftCitation("note", target, line, name))
        elif found["footnote"]:
            # What a footnote cites, it cites for the sentence that bears its number.
            inline = _parser().parseInline(self._footnotes.get(found["footnote"], ""), self.references)
            inner = "".join(_MarkdownReader(self._draft, {}).read(inline[0].children or [], line))
            for mark in MARK.finditer(inner):
                self._draft.citations[int(mark[1])] = replace(self._draft.citations[int(mark[1])], words=None)
                yield mark[0]
        for braced, plain in re.findall(rf"(?<!\w){_KEY}", found["keys"] or found["bare"] or ""):
            if not _CROSS_REFERENCE.match(plain):
                yield self._draft.mark(DraftCitation("key", braced or plain, line, "" if found["bare"] else None))


def _name(label: str) -> str | None:
    return None if _NO_NAME.fullmatch(label) else label.strip()


def _citation_rule(state: StateInline, silent: bool) -> bool:
    found = _SYNTAX.match(state.src, state.pos, state.posMax)
    if found and not silent:
        token = state.push("citation", "", 0)
        token.content, token.meta = found[0], {"found": found}
    state.pos = found.end() if found else state.pos
    return bool(found)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    parser.inline.ruler.before("link", "citation", _citation_rule)
    return parser
