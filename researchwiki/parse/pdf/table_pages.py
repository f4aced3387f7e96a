"""Carries a table's header over to its rows on the next page."""

from typing import NamedTuple

from researchwiki.parse.pdf.characters import folded
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.table_cells import Phrase
from researchwiki.parse.pdf.tables import Print, Reading


class Unfinished(NamedTuple):
    """A table that reaches the foot of its page."""

    printed: Print
    reading: Reading
    area: Rect
    caption: str

    def is_repeated_in(self, printed: Print) -> bool:
        return bool(printed.lines) and _said(printed.lines[0]) == _said(self.printed.lines[0])

    def is_in_line_with(self, printed: Print) -> bool:
        """Whether the fullest line of each has as many cells, one under the other."""
        ours, theirs = (max(part.lines, key=len, default=[]) for part in (self.printed, printed))
        shift = _left(printed) - _left(self.printed) if theirs else 0
        pairs = zip(ours, theirs, strict=True)
        return len(ours) == len(theirs) and all(_moved(a.box, shift, 0).shared_width(b.box) > 0 for a, b in pairs)

    def above(self, printed: Print) -> Print:
        """The rows, as if our header were printed over them."""
        head = self.printed.lines[: self.reading.depth]
        if not head or self.is_repeated_in(printed):
            return printed
        box, top = around(phrase.box for line in head for phrase in line), printed.lines[0][0].box.top
        shift = (_left(printed) - _left(self.printed), top - box.bottom - 4)
        lines = [
            [Phrase([word._replace(box=_moved(word.box, *shift)) for word in phrase.words]) for phrase in line]
            for line in head
        ]
        rules = [_moved(rule, *shift) for rule in self.printed.rules if rule.mid_y < box.bottom]
        under = _moved(self.area._replace(top=box.bottom + 2, bottom=box.bottom + 2), *shift)
        rules += [under, *(rule for rule in printed.rules if rule.mid_y > top)]
        return Print(printed.page, [*lines, *printed.lines], rules, printed.uprights, printed.images)


def _said(line: list[Phrase]) -> str:
    return folded("".join(phrase.text for phrase in line))


def _left(printed: Print) -> float:
    """Facing pages have different margins."""
    return min(line[0].box.left for line in printed.lines)


def _moved(box: Rect, x: float, y: float) -> Rect:
    return Rect(box.left + x, box.top + y, box.right + x, box.bottom + y)
