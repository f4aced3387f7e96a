"""Gathers the phrases of a table's body into cells and rows."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from researchwiki.parse.grid import is_measure
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.table_cells import Phrase
from researchwiki.parse.pdf.table_columns import (
    FLUSH,
    Column,
    Patch,
    columns_under,
    cut_at_gutters,
    nearest_column,
    off_centre,
    runs_around,
)

_ASIDE = re.compile(r"±.*|\(.*\)\W*|\[.*\]")  # a spread or a remark, printed under what it belongs to
_PROSE = 28  # characters, from which a line of a cell is running text


@dataclass(eq=False)
class Row:
    cells: list[Patch]  # from left to right
    is_title: bool = False  # names the group of rows under it
    is_guessed: bool = False  # lines were joined with only their places to go by

    @property
    def box(self) -> Rect:
        """Without the cells that are centred beside this row and others."""
        boxes = [cell.box for cell in reversed(self.cells) if not cell.is_tall]
        usual = max(boxes[:4], key=lambda box: sum(is_level(box, other) for other in boxes))
        return around(box for box in boxes if is_level(box, usual))

    @property
    def has_measures(self) -> bool:
        return any(cell.columns[0] and is_measure(cell.text) for cell in self.cells)

    @property
    def has_clash(self) -> bool:
        return any(before.meets(after) for before, after in pairwise(self.cells))

    def at(self, column: int) -> Patch | None:
        return next((cell for cell in self.cells if column in cell.columns), None)


def is_level(box: Rect, other: Rect) -> bool:
    return min(abs(box.top - other.top), abs(box.mid_y - other.mid_y), abs(box.bottom - other.bottom)) < 2.5


def is_ruled_between(upper: Rect, lower: Rect, rules: list[Rect], x: float) -> bool:
    """A rule that only underlines a cell does not count."""
    return any(
        upper.bottom - 1 < rule.mid_y < lower.mid_y and rule.left <= x <= rule.right and rule.width > upper.width + 2
        for rule in rules
    )


def read_rows(lines: list[list[Phrase]], columns: list[Column], rules: list[Rect]) -> list[Row]:
    """A page is nearly always drawn cell by cell and row by row, which tells a wrapped cell from two rows."""
    printed = [_placed(line, columns) for line in lines]
    drawn = sorted((patch for line in printed for patch in line), key=lambda patch: patch.lines[0].order)
    rows = _in_drawn_order(drawn, rules)
    is_in_order = _are_in_order(rows)
    rows = _join_wrapped(_with_titles(rows if is_in_order else list(map(Row, printed)), columns), rules)
    for row in rows:
        wrapped = [cell for cell in row.cells if len(cell.lines) > 1 and not _ASIDE.fullmatch(cell.lines[-1].text)]
        row.is_guessed = not is_in_order and len(wrapped) > 1
        _span_columns(row, columns)
    return rows


def _are_in_order(rows: list[Row]) -> bool:
    """Not so when the page is drawn column by column."""
    if len(rows) == 1:
        return not all(len(cell.lines) > 1 and not is_prose(cell) for cell in rows[0].cells)
    return not any(
        upper.box.mid_y >= lower.box.mid_y - 2 or (len(lower.cells) == 1 and lower.box.bottom < upper.box.bottom + 1)
        for upper, lower in pairwise(rows)
    )


def _placed(line: list[Phrase], columns: list[Column]) -> list[Patch]:
    patches: list[Patch] = []
    for part in (part for phrase in line for part in cut_at_gutters(phrase, columns)):
        run = columns_under(part.box, columns) or [nearest_column(part.box, columns)]
        patch = Patch([part], range(run[0], run[-1] + 1))
        if patches and patches[-1].meets(patch):
            last = patches.pop()
            patch = Patch([Phrase(last.lines[0].words + part.words)], range(last.columns[0], run[-1] + 1))
        patches.append(patch)
    return patches


def _in_drawn_order(drawn: list[Patch], rules: list[Rect]) -> list[Row]:
    rows: list[Row] = []
    for number, placed in enumerate(drawn):
        patch = Patch(list(placed.lines), placed.columns)
        last = rows[-1].cells[-1] if rows else None
        if last and last.meets(patch) and _is_next_line(last.lines[-1], patch.lines[0], rules):
            last.lines += patch.lines
            last.columns = min(last.columns, patch.columns, key=len)
        elif (
            last
            and patch.columns[0] >= last.columns.stop
            and _is_beside(rows[-1], patch, drawn[number + 1 : number + 5])
        ):
            rows[-1].cells.append(patch)
        else:
            rows.append(Row([patch]))
    for below, row in pairwise(reversed(rows)):
        tall = [cell for cell in row.cells if cell.box.bottom > below.box.mid_y and not below.at(cell.columns[0])]
        for cell in tall if len(below.cells) > 1 and len(tall) < len(row.cells) else ():
            cell.is_tall = True
    return [part for row in rows for part in _without_strays(row)]


def _is_beside(row: Row, patch: Patch, following: list[Patch]) -> bool:
    """A cell that is centred beside several rows can be below its first, but then the drawing goes back up."""
    bottom, box = max(cell.box.bottom for cell in row.cells) - 1, patch.box
    goes_back = any(other.box.top < box.top + 1 and other.columns[0] < patch.columns[0] for other in following[:1])
    return goes_back or any(other.box.top < bottom for other in (patch, *following))


def _is_next_line(upper: Phrase, lower: Phrase, rules: list[Rect]) -> bool:
    is_close = -0.5 * upper.size < lower.box.top - upper.box.bottom < 1.6 * upper.size
    are_two = is_measure(upper.text) and is_measure(lower.text) and not _ASIDE.fullmatch(lower.text)
    return is_close and not are_two and not is_ruled_between(upper.box, lower.box, rules, lower.box.mid_x)


def _without_strays(row: Row) -> list[Row]:
    """A group's title is drawn just before the first label, or just after the last cell, as a line of theirs is."""
    first, *others = row.cells
    if not others or first.is_tall:
        return [row]
    rows, beside = [], around(cell.box for cell in others)
    above = [line for line in first.lines if line.box.bottom < beside.top + 1]
    rest = first.lines[len(above) :]
    is_centred = abs(first.box.mid_y - beside.mid_y) < 2.5
    if above and rest and not is_centred and rest[0].box.top < beside.bottom and not _runs_on(above[-1], rest[0]):
        first.lines = rest
        rows.append(Row([Patch(above, first.columns)]))
    return [*rows, row]


def _runs_on(upper: Phrase, lower: Phrase) -> bool:
    if upper.text.endswith(":") or (upper.words[-1].bold and not lower.words[0].bold and lower.text[0] != "("):
        return False
    return upper.text[-1] in "-,/&" or (lower.text[0] == "(") or (lower.text[0].islower() and _is_flush(upper, lower))


def _is_flush(upper: Phrase, lower: Phrase) -> bool:
    return Column(upper.box.left, upper.box.right).misalignment(lower.box) < FLUSH


def _with_titles(rows: list[Row], columns: list[Column]) -> list[Row]:
    """Marks the rows of one cell that is across columns, or is centred in the table."""
    across = range(len(columns))
    for above, row in zip([None, *rows], rows, strict=False):
        (cell, *others), box = row.cells, row.box
        if others or is_measure(cell.text) or (above and above.box.shared_height(box) > 1):
            continue
        is_centred = min(off_centre(box, run, columns) for run in (across, across[1:])) < cell.lines[0].size / 2
        is_own = len(cell.columns) == 1 and columns[cell.columns[0]].misalignment(box) < FLUSH
        upper = above.at(cell.columns[0]) if above else None
        wraps = upper and not is_measure(upper.text) and (is_prose(upper) or _runs_on(upper.lines[-1], cell.lines[0]))
        if len(columns) > 2:
            row.is_title = not is_own or (is_centred and not wraps)
        else:
            row.is_title = not is_own and off_centre(box, across, columns) < cell.lines[0].size / 2
    return rows


def is_prose(cell: Patch | None) -> bool:
    return bool(cell and max(len(line.text) for line in cell.lines) >= _PROSE and not is_measure(cell.text))


def _join_wrapped(rows: list[Row], rules: list[Rect]) -> list[Row]:
    """Makes one row of those that an author has spread a row's text over."""
    bands = [rows[:1]] if rows else []
    for above, row in pairwise(rows):
        if is_ruled_between(above.box._replace(right=above.box.left), row.box, rules, row.cells[-1].box.mid_x):
            bands.append([])
        bands[-1].append(row)
    joined: list[Row] = []
    for band in bands:
        is_one_row = len(bands) > 1 and _is_one_row(band)
        joined.append(band[0])
        for row in band[1:]:
            if is_one_row or _continues(joined[-1], row):
                _merge(joined[-1], row)
            else:
                joined.append(row)
    return joined


def _merge(above: Row, row: Row) -> None:
    for cell in row.cells:
        if upper := next((upper for upper in above.cells if upper.meets(cell)), None):
            upper.lines += cell.lines
        else:
            above.cells.append(cell)
    above.cells.sort(key=lambda cell: cell.columns[0])
    above.is_title = above.is_title and row.is_title


def _is_one_row(band: list[Row]) -> bool:
    """Whether the lines between two rules are running text beside one label."""
    if sum(row.has_measures for row in band) > 1 or band[0].is_title:
        return False
    labelled = [key for key, _ in groupby(bool(row.at(0)) for row in band)]
    columns = {cell.columns[0] for row in band for cell in row.cells} - {0}
    filled = [cells for n in columns if len(cells := [cell for row in band if (cell := row.at(n))]) > 1]
    is_text = bool(filled) and all(any(map(is_prose, cells)) for cells in filled)
    return is_text and labelled.count(True) == 1 and len(labelled) > 1


def _continues(above: Row, row: Row) -> bool:
    if above.is_title or row.is_title:
        return above.is_title and row.is_title and _runs_on(above.cells[0].lines[-1], row.cells[0].lines[0])
    clashes = [(upper.lines[-1], cell.lines[0]) for cell in row.cells if (upper := above.at(cell.columns[0]))]
    em = row.cells[0].lines[0].size
    if row.box.top < above.box.bottom - 0.2 * em:  # a cell that is centred beside a taller one is half a line out
        return not any(is_measure(upper.text) and is_measure(lower.text) for upper, lower in clashes)
    if row.box.top - above.box.bottom > 0.6 * em or len(clashes) < len(row.cells):
        return False
    if all(_ASIDE.fullmatch(cell.text) for cell in row.cells):
        return True
    if row.has_measures or any(is_measure(upper.text) for upper, _ in clashes):
        return False
    runs_on = any(_runs_on(upper, lower) for upper, lower in clashes)
    if above.has_measures and row.at(0):
        return runs_on and len(row.cells) == 1
    to_the_right = [cell for cell in above.cells if cell.columns[0] >= row.cells[0].columns[0]]
    if len(to_the_right) == len(row.cells) > 1 and not any(map(is_prose, to_the_right)):
        return not row.at(0) and all(upper.text[-1] in "-," for upper, _ in clashes)
    has_gaps = any(not row.at(cell.columns[0]) for cell in above.cells)
    return has_gaps and (runs_on or (not row.at(0) and len(clashes) == 1))


def _span_columns(row: Row, columns: list[Column]) -> None:
    """Gives a cell that is out of line with its column the empty columns that it is centred on."""
    for cell in () if row.is_title else row.cells:
        box, touched = cell.box, columns_under(cell.box, columns)
        misalignment = columns[cell.columns[0]].misalignment(box)
        if cell.columns[0] == 0 or (len(touched) == 1 and misalignment < FLUSH):
            continue
        free = [n for n in range(1, len(columns)) if row.at(n) in (None, cell)]
        runs = [run for run in runs_around(box, columns, free) if len(run) > 1 and set(run) <= set(free)]
        tolerance = min(misalignment / 2, 2 * FLUSH) if len(touched) == 1 else cell.lines[0].size / 2
        if centred := [run for run in runs if off_centre(box, run, columns) < tolerance]:
            cell.columns = centred[0]
        elif len(touched) != 1:
            own = nearest_column(box, columns)
            is_overlong = bool(touched) and columns[own].misalignment(box) < FLUSH
            cell.is_adrift = not is_overlong
            cell.columns = range(own, own + 1) if is_overlong else cell.columns
