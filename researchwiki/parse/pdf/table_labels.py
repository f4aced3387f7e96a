"""Gives a cell that is printed once, beside several rows, to each of them."""

from itertools import pairwise

from researchwiki.parse.grid import is_measure
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.table_columns import Column, Patch
from researchwiki.parse.pdf.table_rows import Row, is_level, is_ruled_between

_LABEL_COLUMNS = 3


def share_cells(rows: list[Row], columns: list[Column], rules: list[Rect]) -> bool:
    """False when it can't be told which rows some label is for."""
    is_clear = True
    places = {row: row.box for row in rows}
    for number, column in enumerate(columns):
        groups = _groups(rows, places, rules, (column.left + column.right) / 2)
        is_centred = any((cell := row.at(number)) and not is_level(cell.box, places[row]) for row in rows)
        for group in groups:
            if not all(row.at(number) for row in group):
                is_clear &= _share(group, places, number, len(columns), is_ruled=len(groups) > 1, is_centred=is_centred)
    return is_clear and all(row.cells and not row.has_clash for row in rows)


def _groups(rows: list[Row], places: dict[Row, Rect], rules: list[Rect], x: float) -> list[list[Row]]:
    """The runs of rows that no title, and no rule through the column, divides."""
    groups: list[list[Row]] = [[]]
    for above, row in zip([None, *rows], rows, strict=False):
        if row.is_title or (above and is_ruled_between(places[above]._replace(left=x, right=x), places[row], rules, x)):
            groups.append([])
        if not row.is_title:
            groups[-1].append(row)
    return [group for group in groups if group]


def _share(
    rows: list[Row], places: dict[Row, Rect], column: int, width: int, *, is_ruled: bool, is_centred: bool
) -> bool:
    boxes = [places[row] for row in rows]
    cells = {n: cell for n, row in enumerate(rows) if (cell := row.at(column))}
    is_label = column < min(_LABEL_COLUMNS, width - 2) and _are_labels(rows, cells, column)
    if is_label:
        _join_lines(rows, cells, is_ruled=is_ruled)
    astray = {n for n, cell in cells.items() if cell.is_tall or not is_level(cell.box, boxes[n])}
    if not astray and not is_label:
        return True
    is_drawn_first = 0 in cells and all(cells[n].box.mid_y > boxes[n].mid_y for n in astray)
    if is_label and is_centred and not astray and (halved := _centred(cells, boxes)):
        reaches = halved
    elif is_drawn_first or not is_label:
        reaches = {
            n: _reach(n, cells, boxes, n in astray and not (is_label and is_ruled))
            for n in cells
            if is_label or n in astray
        }
    elif len(cells) == 1 and (astray or (is_ruled and max(cells) < len(rows) - 1)):
        reaches = dict.fromkeys(cells, range(len(rows)))
    else:
        reaches = _centred(cells, boxes)
    for own, reach in reaches.items():
        for n in reach:
            if n > own == reach.start and own not in astray and _has_new_label(rows, n, column):
                break
            if not rows[n].at(column) and (own in astray or len(rows[n].cells) > 1):
                rows[n].cells = sorted([*rows[n].cells, cells[own]], key=lambda cell: cell.columns[0])
    return bool(reaches) or column > 0


def _are_labels(rows: list[Row], cells: dict[int, Patch], column: int) -> bool:
    """The rows that lack one must have a name of their own further right, or a gap may just be a gap."""
    bare = [row for n, row in enumerate(rows) if n not in cells and len(row.cells) > 1]
    are_names = all(any(map(str.isalnum, cell.text)) and len(cell.columns) == 1 for cell in cells.values())
    is_named = any(all(row.at(n) for row in bare) for n in (column + 1, column + 2))
    has_results = column > 0 and any(is_measure(cell.text) and not cell.text[-1].isalpha() for cell in cells.values())
    return bool(cells) and are_names and is_named and not has_results


def _has_new_label(rows: list[Row], n: int, column: int) -> bool:
    return any(rows[n].at(left) is not rows[n - 1].at(left) for left in range(column))


def _join_lines(rows: list[Row], cells: dict[int, Patch], *, is_ruled: bool) -> None:
    """An author can spread one label over the rows that it is for, a line in each."""
    is_one = (
        is_ruled and 0 not in cells and max(cells) - min(cells) == len(cells) - 1 < 3 and max(cells) < len(rows) - 1
    )
    for upper, lower in reversed(list(pairwise(cells))):
        is_aside = cells[lower].text[0] == "(" and cells[lower].text[-1] == ")" and cells[upper].text[0] != "("
        if lower == upper + 1 and (is_one or is_aside or cells[upper].text.endswith("-")):
            rows[lower].cells.remove(cells[lower])
            cells[upper].lines += cells.pop(lower).lines


def _reach(own: int, cells: dict[int, Patch], boxes: list[Rect], is_astray: bool) -> range:
    """From the row with which a cell is drawn to the next cell, or as far as keeps it in the middle."""
    end = min((n for n in cells if n > own), default=len(boxes))
    middle = cells[own].box.mid_y
    if not is_astray:
        return range(own, end)
    if middle < boxes[own].mid_y:
        start = max((n for n in cells if n < own), default=-1) + 1
        runs = [range(first, own + 1) for first in range(start, own + 1)]
    else:
        runs = [range(own, last) for last in range(end, own, -1)]
    errors = {run: _off_middle(middle, run, boxes) for run in runs}
    return runs[0] if errors[runs[0]] < 0.8 * boxes[own].height else min(runs, key=lambda run: errors[run])


def _centred(cells: dict[int, Patch], boxes: list[Rect]) -> dict[int, range]:
    """Divides the rows among labels that each stand in the middle of theirs. Empty if that does not come out even."""
    reaches, start = {}, 0
    for (own, cell), limit in zip(cells.items(), [*list(cells)[1:], len(boxes)], strict=True):
        runs = [range(start, end) for end in range(max(own, start) + 1, limit + 1)]
        errors = {run: _off_middle(cell.box.mid_y, run, boxes) for run in runs}
        best = runs[-1] if limit == len(boxes) else min(runs, key=lambda run: errors[run])
        if errors[best] > 0.8 * cell.lines[0].size:
            return {}
        reaches[own], start = best, best.stop
    return reaches


def _off_middle(y: float, run: range, boxes: list[Rect]) -> float:
    return abs((boxes[run[0]].top + boxes[run[-1]].bottom) / 2 - y)
