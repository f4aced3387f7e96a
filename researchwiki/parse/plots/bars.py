"""Bars, side by side or stacked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.plots.axes import SNAP, Axis, is_same
from researchwiki.parse.plots.ink import HAIR, Path
from researchwiki.parse.plots.marks import Style, bar_style

_FULLEST = 0.95  # of the frame; more is a heat map


class Bar(NamedTuple):
    path: Path
    style: Style
    place: float  # of its middle, along the other axis
    value: float


def find_bars(frame: Rect, paths: Sequence[Path], axis: Axis, *, upright: bool) -> list[Bar]:
    """Rectangles that stand on zero, on the frame's edge, or on another bar. `axis` is that of their values."""
    columns: defaultdict[tuple[float, float], list[tuple[Path, Rect]]] = defaultdict(list)
    area = frame if upright else _transposed(frame)
    for path in paths:
        box = path.box if upright else _transposed(path.box)
        is_band = box.width > area.width - SNAP or (box.top < area.top + HAIR and box.bottom > area.bottom - HAIR)
        is_shown = area.left < box.mid_x < area.right and not is_same(path.box, frame)
        if path.is_rectangle and path.fill and is_shown and box.width > HAIR and not is_band:
            columns[round(box.left, 1), round(box.right, 1)].append((path, box))
    floor = area.bottom if upright else area.top
    zero = -axis.intercept / axis.slope if axis.kind == "linear" else None
    base = zero if zero is not None and area.top - SNAP < zero < area.bottom + SNAP else None
    bars = [bar for column in columns.values() for bar in _column(column, axis, area, base, floor)]
    covered = sum(bar.path.box.cut_to(frame).area for bar in bars)
    return bars if covered < _FULLEST * frame.area else []


def _column(
    column: Sequence[tuple[Path, Rect]], axis: Axis, area: Rect, zero: float | None, floor: float
) -> Iterator[Bar]:
    tips: list[tuple[float, bool]] = []  # each with whether its bar points up
    for path, box in dict.fromkeys(column):
        for foot, tip in ((box.bottom, box.top), (box.top, box.bottom)):
            is_on_floor = (foot - floor) * (floor - area.mid_y) > -SNAP * area.height / 2
            stands = is_on_floor if zero is None else abs(foot - zero) < SNAP / 4
            is_stacked = not stands and any(abs(foot - end) < HAIR and up == (tip < foot) for end, up in tips)
            if (stands or is_stacked) and area.top - HAIR < tip < area.bottom + HAIR:
                tips.append((tip, tip < foot))
                yield Bar(path, bar_style(path), box.mid_x, axis.value(tip) - (axis.value(foot) if is_stacked else 0))
                break


def _transposed(box: Rect) -> Rect:
    return Rect(box.top, box.left, box.bottom, box.right)
