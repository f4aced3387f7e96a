"""Turns cells that span rows and columns into a Table whose every row can be cited alone. For any format."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from researchwiki.domain.document import Box
from researchwiki.domain.table import Cell, Table
from researchwiki.text.plain import one_line

MOST_COLUMNS = 100
_MOST_HEADER_ROWS = 4
_LONGEST_GROUP_NAME = 60  # characters; a longer title is not repeated in its rows' labels
_MEASURE = re.compile(r"[-−–+<>≤≥≈~∼$( ]{0,3}\.?\d[^A-Za-z]*(?:[A-Za-z]{1,2}\b[^A-Za-z]*)?")
_SYMBOL_MARKS = re.compile(r"(?<=[^\s^{*∗⋆†‡§¶])[ ^{]*([*∗⋆†‡§¶]+)\}?$")


@dataclass(frozen=True, eq=False)
class GridCell:
    text: str = ""
    rows: int = 1  # how many it spans
    columns: int = 1
    bold: bool = False
    marks: str = ""  # raised letters or digits that point at notes; `*`, `†` and the like are found in the text
    page: int | None = None
    box: Box | None = None


_Row = list[GridCell]


def is_measure(text: str) -> bool:
    """Whether a cell is a number, perhaps with a unit or a spread."""
    return len(text) < 40 and bool(_MEASURE.fullmatch(text))


def table_from_grid(grid: Sequence[Sequence[GridCell]], *, header_rows: int | None = None, caption: str = "") -> Table:
    """The grid is laid out as HTML's is: a row leaves out the places that a cell above reaches into.

    `header_rows` is told from the spans when it is not given. Empty rows and columns are dropped.
    """
    laid = _laid_out(grid)
    if laid is None:
        return Table.read_badly(f"it has more than {MOST_COLUMNS} columns", caption)
    depth = _header_depth(laid) if header_rows is None else header_rows
    kept = _columns_with_content(laid)
    head, body = (
        [[row[n] for n in kept] for row in part if any(cell.text.strip() for cell in row)]
        for part in (laid[:depth], laid[depth:])
    )
    stacks = tuple(_stack([row[n] for row in head]) for n in range(len(kept)))
    titles = [_title(row) for row in body]
    body = [_once(row, title) for row, title in zip(body, titles, strict=True)]
    groups = _groups(titles)
    cells = tuple(tuple(map(_printed, row)) for row in body)
    return Table(
        header=tuple(" ".join(stack) for stack in stacks),
        rows=_named([[one_line(cell.text) for cell in row] for row in body], groups),
        caption=caption,
        stacks=stacks if any(len(stack) > 1 for stack in stacks) else (),
        groups=groups if any(groups) else (),
        cells=cells if any(map(any, cells)) else (),
    )


def _laid_out(grid: Sequence[Sequence[GridCell]]) -> list[_Row] | None:
    """Rows of one length, with a spanning cell in each of its places. None when there are too many columns."""
    laid: list[_Row] = []
    reaching: dict[int, tuple[GridCell, int]] = {}  # by column: a cell, and the row after its last
    for number, cells in enumerate(grid):
        places = {column: cell for column, (cell, end) in reaching.items() if end > number}
        column = 0
        for cell in cells:
            while column in places:
                column += 1
            end = column + max(1, cell.columns)
            if end > MOST_COLUMNS:
                return None
            for place in range(column, end):
                places[place], reaching[place] = cell, (cell, number + cell.rows)
        laid.append([places.get(column) or GridCell() for column in range(max(places, default=-1) + 1)])
    width = max(map(len, laid), default=0)
    return [row + [GridCell() for _ in range(width - len(row))] for row in laid]


def _columns_with_content(laid: list[_Row]) -> list[int]:
    """Not those that only space the others out, though a header may span them."""
    columns = range(len(laid[0]) if laid else 0)
    kept = {n for row in laid for n in columns if row[n].text.strip() and row[n].columns <= 1}
    for row in laid:
        for n in columns:
            if row[n].text.strip() and not any(row[other] is row[n] for other in kept):
                kept.add(n)
    return sorted(kept)


def _header_depth(laid: list[_Row]) -> int:
    """The first row, and each next one that a header reaches into or that divides a spanning header."""
    depth = 1
    while depth < min(len(laid) - 1, _MOST_HEADER_ROWS):
        above, row = laid[depth - 1], laid[depth]
        is_reached = any(upper is lower and upper.text for upper, lower in zip(above, row, strict=True))
        is_divided = any(above[n].text and above[n] is above[n - 1] and row[n] is not row[n - 1]
                         for n in range(1, len(row)))  # fmt: skip
        has_results = row[0].text and row[0] is not above[0] and any(is_measure(cell.text) for cell in row[1:])
        if has_results or not (is_reached or is_divided):
            break
        depth += 1
    return depth


def _stack(column: _Row) -> tuple[str, ...]:
    return tuple(filter(None, (one_line(cell.text) for cell in dict.fromkeys(column))))


def _title(row: _Row) -> GridCell | None:
    """The one cell of a row that names the rows under it."""
    filled = [cell for cell in dict.fromkeys(row) if cell.text.strip()]
    if len(filled) != 1 or filled[0].rows > 1:
        return None
    is_across = row.count(filled[0]) > max(1, len(row) / 2)
    return filled[0] if is_across or (filled[0] is row[0] and len(row) > 2) else None


def _once(row: _Row, title: GridCell | None) -> _Row:
    """A value that spans columns holds for each of them, but a title or a label is said once."""
    first = title or row[0]
    return [first, *(GridCell() if cell is first else cell for cell in row[1:])]


def _groups(titles: list[GridCell | None]) -> tuple[str, ...]:
    groups, current = [], ""
    for title in titles:
        current = one_line(title.text) if title else current
        groups.append("" if title else current)
    return tuple(groups)


def _named(rows: list[list[str]], groups: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Adds the group's title to a label that recurs in several groups."""
    recurring = Counter(label for label, _ in {(row[0], group) for row, group in zip(rows, groups, strict=True)})
    return tuple(
        (f"{label} ({group})" if label and 0 < len(group) < _LONGEST_GROUP_NAME and recurring[label] > 1 else label,
         *others)
        for (label, *others), group in zip(rows, groups, strict=True)
    )  # fmt: skip


def _printed(cell: GridCell) -> Cell | None:
    symbols = _SYMBOL_MARKS.search(cell.text.strip()[-40:])
    printed = Cell(cell.page, cell.box, cell.bold, cell.marks or (symbols[1] if symbols else ""))
    return printed if cell.text.strip() and any(printed) else None
