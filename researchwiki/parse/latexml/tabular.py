"""LaTeXML's tabulars, built of `td`s or of `span`s, as grids of cells."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from researchwiki.domain.table import CELL_SEPARATOR
from researchwiki.parse.grid import GridCell, is_measure
from researchwiki.parse.latexml.inline import classes, text_of

_MOST_HEADER_ROWS = 4
_LONGEST_HEADER = 150  # characters
_BOLD = (
    "descendant-or-self::*[contains(@class, 'ltx_font_bold') or contains(@alttext, 'bf') or contains(@alttext, 'bold')]"
)


def cells_of(tabular: Any) -> list[list[Any]]:
    """Row by row. A tabular inside a cell keeps its own."""
    return [list(_outermost(row, "ltx_td")) for row in _outermost(tabular, "ltx_tr")]


def is_table(tabular: Any) -> bool:
    """Not a stack of lines, and not a frame that sets tables side by side."""
    rows = cells_of(tabular)
    is_frame = len(rows) < 3 and any(map(is_table, _outermost(tabular, "ltx_tabular")))
    return len(rows) > 1 and any(len(row) > 1 for row in rows) and not is_frame


def read_grid(tabular: Any) -> tuple[list[list[GridCell]], int | None]:
    """The cells, and the number of header rows where a rule shows it."""
    rows = cells_of(tabular)
    grid = [[_cell(cell) for cell in row] for row in rows]
    if any(len(cell.text) > _LONGEST_HEADER for cell in grid[0]) or (
        _has_results(grid[0]) and not _is_ruled(rows[1], "t")
    ):
        return grid, 0
    for depth in range(1, min(len(rows), _MOST_HEADER_ROWS + 1)):
        if depth > 1 and _has_results(grid[depth - 1], above=grid[depth - 2]):
            break
        if _is_ruled(rows[depth], "t") or _is_ruled(rows[depth - 1], "b"):
            return grid, depth if depth > 1 else None  # under one row, the spans may tell of more
    return grid, None


def _outermost(element: Any, name: str) -> Iterator[Any]:
    for child in element.iterchildren("*"):
        if name in classes(child):
            yield child
        elif child.tag != "math":
            yield from _outermost(child, name)


def _cell(cell: Any) -> GridCell:
    marks = ",".join(dict.fromkeys(mark.text_content() for mark in cell.find_class("ltx_note_mark")))
    text = text_of(cell, in_cell=True).replace(CELL_SEPARATOR, " ∣ ")
    return GridCell(text, _span(cell, "rowspan"), _span(cell, "colspan"), bold=bool(cell.xpath(_BOLD)), marks=marks)


def _span(cell: Any, name: str) -> int:
    found = re.fullmatch(r"(\d{1,4})", cell.get(name, "")) or re.search(
        rf"ltx_{name}_(\d{{1,4}})", cell.get("class", "")
    )
    return max(1, int(found[1])) if found else 1


def _is_ruled(row: list[Any], side: str) -> bool:
    return bool(row) and all(re.search(rf"ltx_border_{side}", cell.get("class", "")) for cell in row)


def _has_results(row: list[GridCell], above: Sequence[GridCell] = ()) -> bool:
    """Whole numbers may be headers, if they open the table or divide a header above them."""
    measures = [cell.text for cell in row[1:] if is_measure(cell.text)]
    may_be_headers = not above or any(cell.columns > 1 for cell in above)
    return bool(row and row[0].text) and any("." in text or not may_be_headers for text in measures)
