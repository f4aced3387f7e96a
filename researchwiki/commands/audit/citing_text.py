"""A draft as paragraphs of plain text, in which each citation has left a mark."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import one_line
from researchwiki.text.words import content_words

MARK = re.compile("\ue000(\\d+)\ue001")

_NO_MARKS = str.maketrans("", "", "\ue000\ue001")
_FEWEST_IN_A_NOTE = 3  # telling words; with fewer, a footnote only points at its sources
_LONGEST_LEAD = 300  # characters
_REMARK = re.compile(r"[^\W\d]{3} [^\W\d]{3}")  # more than `see` or `p. 3`


@dataclass(frozen=True)
class DraftCitation:
    kind: Literal["key", "note", "link"]  # a BibTeX key, a wikilink's target, or a link's address
    target: str
    line: int
    words: str | None = None  # what stands in the sentence, if it can be read as part of it; "" for its authors
    file: Path | None = None  # where a draft includes another file
    remark: str = ""  # as in `[but see @key]`
    doubtful: bool = False  # it is a citation only if its key is known, like `@thm-one` or `@anna`


@dataclass(frozen=True)
class Paragraph:
    text: str
    columns: str = ""  # the head of the table, when this is one of its rows


@dataclass
class CitingText:
    paragraphs: list[Paragraph] = field(default_factory=list)  # those that cite
    citations: list[DraftCitation] = field(default_factory=list)
    bibliographies: list[str] = field(default_factory=list)  # as the draft names them
    notes: list[str] = field(default_factory=list)

    def mark(self, citation: DraftCitation) -> str:
        remark = one_line(without_marks(citation.remark))
        self.citations.append(replace(citation, remark=remark if _REMARK.search(remark) else ""))
        return f"\ue000{len(self.citations) - 1}\ue001"

    def add(self, text: str, columns: str = "") -> None:
        if MARK.search(text):
            self.paragraphs.append(Paragraph(text, one_line(MARK.sub("", columns))[:_LONGEST_LEAD]))

    def add_footnote(self, paragraphs: Iterable[str]) -> str:
        """Returns what it cites for the sentence that bears its number. A sentence of its own keeps its citations."""
        handed = ""
        for text in paragraphs:
            if len(content_words(MARK.sub(" ", text))) >= _FEWEST_IN_A_NOTE:
                self.add(text)
                continue
            for mark in MARK.finditer(text):
                self.citations[int(mark[1])] = replace(self.citations[int(mark[1])], words=None)
                handed += mark[0]
        return handed


def continued(lead: str, item: str) -> str:
    """An item of a list, after the words that lead to the list if it carries their sentence on."""
    if not (MARK.search(item) and item.lstrip()[:1].islower()):
        return item
    lead = one_line(MARK.sub("", lead[-_LONGEST_LEAD:]))
    if not lead or lead[-1] in ".?!":
        return item
    *_, (start, _end) = sentence_ranges(lead)
    return f"{lead[start:]} {item}"


def without_marks(text: str) -> str:
    """So that no text can pass for a citation."""
    return text.translate(_NO_MARKS)
