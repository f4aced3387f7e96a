"""Finds a table's columns, and the columns that a phrase stands in."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from researchwiki.parse.grid import is_measure
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.table_cells import DASHES, Phrase, Word

FLUSH = 0.7  # points by which edges or middles can differ, and still have been set in line


class Column(NamedTuple):
    left: float
    right: float

    def widened(self, box: Rect) -> "Column":
        return Column(min(self.left, box.left), max(self.right, box.right))

    def misalignment(self, box: Rect) -> float:
        """How far a box is from being flush left, flush right or centred."""
        left, right = box.left - self.left, box.right - self.right
        return min(abs(left), abs(right), abs(left + right) / 2)


@dataclass(eq=False)
class Patch:
    """A cell as it is printed: its lines, and the columns that it takes."""

    lines: list[Phrase]
    columns: range
    is_tall: bool = False  # it reaches down beside the next row
    is_adrift: bool = False  # it lies between or across columns, and is centred on none

    @property
    def box(self) -> Rect:
        return around(line.box for line in self.lines)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    def meets(self, other: "Patch") -> bool:
        return self.columns.start < other.columns.stop and other.columns.start < self.columns.stop


def find_columns(rows: list[list[Phrase]], head: list[list[Phrase]]) -> list[Column]:
    """The fullest rows lay the columns out, and the others widen them or add to them."""
    columns: list[Column] = []
    header, names = max(reversed(head), key=len, default=[]), [name for line in head for name in line]
    full = sorted((row for row in rows if len(row) > 1), key=len, reverse=True)
    if full and len(header) > len(full[0]):
        full.insert(0, header)
    for row in full:
        is_full = len(row) >= len(columns)
        for box in (phrase.box for phrase in row):
            touched = columns_under(box, columns)
            if not touched and (is_full or not _is_in_gutter(box, row, columns, names)):
                columns = sorted([*columns, Column(box.left, box.right)])
            elif len(touched) == 1 and (is_full or columns[touched[0]].misalignment(box) < FLUSH):
                columns[touched[0]] = columns[touched[0]].widened(box)
    # A label that is centred beside several rows can be alone on its line.
    for box in (row[0].box for row in rows if len(row) == 1 and columns):
        touched = columns_under(box, columns)
        if box.right < columns[0].left or (not touched and _is_named(box, columns, names)):
            columns = sorted([*columns, Column(box.left, box.right)])
        elif len(touched) == 1 and columns[touched[0]].misalignment(box) < FLUSH:
            columns[touched[0]] = columns[touched[0]].widened(box)
    for box in (phrase.box for phrase in header):
        is_over_gutter = columns and columns[0].left < box.mid_x < columns[-1].right and len(header) <= len(columns)
        if not columns_under(box, columns) and not is_over_gutter:
            columns = sorted([*columns, Column(box.left, box.right)])
    return _without_false_gutters(columns, rows, header)


def columns_under(box: Rect, columns: list[Column]) -> list[int]:
    return [n for n, column in enumerate(columns) if column.right > box.left and column.left < box.right]


def nearest_column(box: Rect, columns: list[Column]) -> int:
    return max(range(len(columns)), key=lambda n: min(columns[n].right, box.right) - max(columns[n].left, box.left))


def off_centre(box: Rect, run: range, columns: list[Column]) -> float:
    return abs((columns[run[0]].left + columns[run[-1]].right) / 2 - box.mid_x)


def runs_around(box: Rect, columns: list[Column], free: Iterable[int]) -> list[range]:
    """The runs of free columns that a box could span, the widest first."""
    touched, open_ = columns_under(box, columns) or [nearest_column(box, columns)], set(free)
    first, last = touched[0], touched[-1]
    while first - 1 in open_:
        first -= 1
    while last + 1 in open_:
        last += 1
    runs = (range(start, end + 1) for start in range(first, touched[0] + 1) for end in range(touched[-1], last + 1))
    return sorted(runs, key=len, reverse=True)


def cut_at_gutters(phrase: Phrase, columns: list[Column], slack: float = 2 * FLUSH) -> list[Phrase]:
    """The phrase whole, or in parts where it is really the cells of narrow columns."""
    if len(phrase.words) < 2 or len(columns_under(phrase.box, columns)) < 2:
        return [phrase]
    words: dict[int, list[Word]] = {}
    for word in phrase.words:
        words.setdefault(nearest_column(word.box, columns), []).append(word)
    parts = [Phrase(run) for run in words.values()]
    if any(len(columns_under(part.box, columns)) > 1 for part in parts):
        return [phrase]
    are_aligned = all(columns[n].misalignment(part.box) < slack for n, part in zip(words, parts, strict=True))
    are_apart = all(
        after.box.left - before.box.right > 0.4 * phrase.size or (_is_number(before) and _is_number(after))
        for before, after in pairwise(parts)
    )
    return parts if are_aligned or are_apart else [phrase]


def _is_number(phrase: Phrase) -> bool:
    return phrase.text in DASHES or (is_measure(phrase.text) and phrase.text[-1] not in "·×±/")


def _is_named(box: Rect, columns: list[Column], names: list[Phrase]) -> bool:
    """Whether the lowest header above a box stands over no column yet."""
    above = [name.box for name in names if name.box.shared_width(box) > 0]
    return bool(above) and not columns_under(above[-1], columns)


def _is_in_gutter(box: Rect, row: list[Phrase], columns: list[Column], header: list[Phrase]) -> bool:
    """Whether a phrase is between two empty columns with no header of its own, as a value for several columns is."""
    is_named = _is_named(box, columns, header)
    after = sum(column.right < box.left for column in columns)
    filled = {n for phrase in row for n in columns_under(phrase.box, columns)}
    return len(header) > 2 and not is_named and 0 < after < len(columns) and not filled & {after - 1, after}


def _without_false_gutters(columns: list[Column], rows: list[list[Phrase]], header: list[Phrase]) -> list[Column]:
    """Joins two columns when more rows run across their gutter than have a cell on each side of it."""
    crossing: Counter[int] = Counter()
    respecting: Counter[int] = Counter()
    for row in rows:
        covered = [columns_under(part.box, columns) for phrase in row for part in cut_at_gutters(phrase, columns)]
        respecting.update({run[-1] for run in covered if run} & {run[0] - 1 for run in covered if run})
        for run in covered:
            if len(row) > 1 or run[:1] != [0]:
                crossing.update(run[:-1])
    named = {run[0] for run in (columns_under(name.box, columns) for name in header) if len(run) == 1}
    joined = columns[:1]
    for gutter, column in enumerate(columns[1:]):
        is_offset = not respecting[gutter] and column.left - joined[-1].right < 4
        is_named = respecting[gutter] and {gutter, gutter + 1} <= named
        if not is_named and (crossing[gutter] > respecting[gutter] or is_offset):
            joined[-1] = Column(joined[-1].left, column.right)
        else:
            joined.append(column)
    return joined
