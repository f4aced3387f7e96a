"""A result row points at a table's cell, and code copies the value."""

import re
from typing import NamedTuple

from researchwiki.domain.draft import Paper

_POINTER = re.compile(r"\W*(\d{1,9})\W+(\d{1,3})\W*")
# One number. Its spread, its change and a footnote's mark stay in the quote.
_VALUE = re.compile(
    r"([-−+]?[$€£]?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?(?: ?(?:[%×x]|[^\W\d]{1,3}(?:/[^\W\d]{1,6})?\b))?|\.\d+)"
    r"(?: ?± ?[\d.]+%?| ?\([^()]*\)| ?[↑↓][\d.]*%?|\^[a-z]|[ *∗†‡§])*"
)


class Cell(NamedTuple):
    line: int
    column: int  # from 0
    value: str  # empty unless the cell holds one number


def cell_at(pointer: str, paper: Paper) -> Cell | None:
    """`pointer` is like `57:3`: a line's number, and a column's from 1."""
    if not (match := _POINTER.fullmatch(pointer)):
        return None
    line, column = int(match[1]), int(match[2]) - 1
    cells = paper.passages[line - 1].cells if 1 <= line <= len(paper.passages) else ()
    value = _VALUE.fullmatch(cells[column].strip()) if 0 <= column < len(cells) else None
    return Cell(line, column, value[1] if value else "")
