"""A draft as paragraphs of plain text, in which each citation has left a mark."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

MARK = re.compile("\ue000(\\d+)\ue001")

_NO_MARKS = str.maketrans("", "", "\ue000\ue001")


@dataclass(frozen=True)
class DraftCitation:
    kind: Literal["key", "note", "link"]  # a BibTeX key, a wikilink's target, or a link's address
    target: str
    line: int
    words: str | None = None  # what stands in the sentence, if it can be read as part of it; "" for its authors
    file: Path | None = None  # where a LaTeX draft includes another file


@dataclass
class CitingText:
    paragraphs: list[str] = field(default_factory=list)
    citations: list[DraftCitation] = field(default_factory=list)
    bibliographies: list[str] = field(default_factory=list)  # as the draft names them

    def mark(self, citation: DraftCitation) -> str:
        self.citations.append(citation)
        return f"\ue000{len(self.citations) - 1}\ue001"


def without_marks(text: str) -> str:
    """So that no text can pass for a citation."""
    return text.translate(_NO_MARKS)


def blanked(found: re.Match[str]) -> str:
    """Takes text out, and keeps the numbers of the lines after it."""
    return "\n" * found[0].count("\n")
