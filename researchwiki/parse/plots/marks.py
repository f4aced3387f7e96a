"""Sorts paths into lines and markers, and tells their styles apart."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.plots.ink import HAIR, Colour, Path, Point

LARGEST_MARKER = 16  # points

_WHITE = (1.0, 1.0, 1.0)


class Style(NamedTuple):
    """A line has a colour and dashes, a bar only a colour, and a marker a colour and a shape."""

    colour: Colour | None
    dashes: tuple[float, ...] = ()
    shape: tuple[float, ...] = ()


class Marker(NamedTuple):
    centre: Point
    box: Rect
    style: Style
    clip: Rect | None
    is_outlined: bool


def line_style(path: Path) -> Style:
    """A legend may draw the same dashes at another scale."""
    return Style(path.stroke, tuple(round(dash / (max(path.dashes) or 1), 1) for dash in path.dashes))


def bar_style(path: Path) -> Style:
    return Style(path.fill, path.dashes)


def take_markers(paths: Sequence[Path]) -> tuple[list[Marker], list[Path]]:
    """The markers, and all other paths."""
    markers, others = [], []
    for group in _drawn_together(paths):
        box, first = around(path.box for path in group), group[0]
        is_shape = any(path.is_closed for path in group) or _is_cross(group, box)
        if (
            is_shape
            and not _is_letter(first, box)
            and box.width < LARGEST_MARKER
            and 0.55 * box.width < box.height < 1.25 * box.width
        ):
            colours = [colour for path in group for colour in (path.fill, path.stroke) if colour]
            colour = next((colour for colour in colours if colour != _WHITE), _WHITE)
            shape = (*_outline(first, box), float(colours[0] == colour and first.fill is not None))
            markers.append(
                Marker(_centre(first, box), box, Style(colour, shape=shape), first.clip, bool(group[-1].stroke))
            )
        else:
            others += group
    return markers, others


def _drawn_together(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """A cross is two strokes, and a shape may be filled and then outlined."""
    group: list[Path] = []
    for path in paths:
        if group:
            last = group[-1]
            is_centred = math.dist((last.box.mid_x, last.box.mid_y), (path.box.mid_x, path.box.mid_y)) < HAIR
            is_stroke = len(last.points) == len(path.points) == 2 and last.stroke == path.stroke
            is_alike = abs(math.dist(*last.points[:2]) - math.dist(*path.points[:2])) < HAIR
            if not (is_centred and is_alike and (is_stroke or not (last.stroke or path.fill))):
                yield group
                group = []
        group.append(path)
    if group:
        yield group


def _is_letter(path: Path, box: Rect) -> bool:
    """A marker is round, or has the same shape on both sides of one of its axes."""
    if path.is_curved:
        return abs(box.width - box.height) > 0.1 * box.width or len(path.points) > 12
    corners, near = _corners(path), 0.12 * box.width
    mirrored = ([(2 * box.mid_x - x, y) for x, y in corners], [(x, 2 * box.mid_y - y) for x, y in corners])
    is_even = (all(any(math.dist(a, b) < near for b in corners) for a in side) for side in mirrored)
    return path.is_closed and (len(corners) > 16 or not any(is_even))


def _is_cross(group: Sequence[Path], box: Rect) -> bool:
    return len({path.points for path in group}) > 1 and all(len(path.points) == 2 for path in group) and box.area > 0


def _corners(path: Path) -> list[Point]:
    return list(dict.fromkeys((round(x, 3), round(y, 3)) for x, y in path.points))


def _outline(path: Path, box: Rect) -> tuple[float, ...]:
    """The same for one shape at any size and place."""
    if path.is_curved:
        return (0,)
    corners = _corners(path)
    x, y = (sum(values) / len(corners) for values in zip(*corners, strict=True))
    at_corner = sum(
        abs(abs(a - box.mid_x) / box.width + abs(b - box.mid_y) / box.height - 1) < 0.05 for a, b in corners
    )
    lean = (round(5 * (x - box.mid_x) / box.width), round(5 * (y - box.mid_y) / box.height))
    return (len(corners), at_corner, *lean, round(box.width / box.height))


def _centre(path: Path, box: Rect) -> Point:
    """A regular polygon or a star stands on the mean of its corners, and any other shape on the middle of its box."""
    if path.is_curved or not path.is_closed or abs(box.width - box.height) < 0.02 * box.width:
        return box.mid_x, box.mid_y
    corners = _corners(path)
    return sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners)
