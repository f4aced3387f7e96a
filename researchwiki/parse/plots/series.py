"""The lines, markers and bars inside one frame, as places on the page."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.plots.axes import SNAP, is_same
from researchwiki.parse.plots.ink import HAIR, Path, Point
from researchwiki.parse.plots.legend import Key
from researchwiki.parse.plots.marks import LARGEST_MARKER, Marker, Style, line_style

Kind = Literal["line", "markers", "bars"]


@dataclass
class Trace:
    kind: Kind
    style: Style
    points: list[Point]
    marker: Style | None = None  # on a line


def traces(frame: Rect, markers: Sequence[Marker], paths: Sequence[Path]) -> list[Trace]:
    lines = _lines(frame, paths)
    groups: defaultdict[Style, list[Marker]] = defaultdict(list)
    for marker in markers:
        groups[marker.style].append(marker)
    has_clip = any(is_same(clip, frame) for clip in {m.clip for m in markers} | {path.clip for path in paths})
    scattered = []
    for style, group in groups.items():
        for line in lines:
            on_line = _on_line(line, group) if line.marker is None else []
            if on_line:
                line.marker, group = style, [marker for marker in group if id(marker) not in on_line]
        # What the frame does not clip may be an arrow's head, or a full stop that is drawn.
        is_clipped = not has_clip or all(is_same(marker.clip, frame) for marker in group)
        if group and (is_clipped or (len(group) > 2 and all(marker.is_outlined for marker in group))):
            scattered.append(Trace("markers", style, [marker.centre for marker in group]))
    found = [*lines, *scattered]
    inside = frame.grown(HAIR)
    for trace in found:
        trace.points = [point for point in trace.points if inside.holds(Rect(*point, *point))]
    return [trace for trace in found if trace.points]


def name_of(trace: Trace, others: Sequence[Trace], keys: Sequence[Key]) -> str:
    """Empty unless one name fits this trace, and fits no other."""
    fitting = [key for key in keys if _fits(key, trace)]
    if trace.kind == "line" and not fitting:  # a legend may leave the dashes out
        names = {key.name for key in keys if key.line and key.line.colour == trace.style.colour}
        is_alone = sum(other.style.colour == trace.style.colour for other in others) == 1
        return names.pop() if is_alone and len(names) == 1 else ""
    exact = [key for key in fitting if trace.kind != "line" or key.marker == trace.marker] or fitting
    if len({key.name for key in exact}) != 1:
        return ""
    rivals = [other for other in others if _fits(exact[0], other) and other.marker in (trace.marker, exact[0].marker)]
    return exact[0].name if len(rivals) == 1 else ""


def _fits(key: Key, trace: Trace) -> bool:
    if trace.kind == "line":
        return key.line == trace.style and key.marker in (None, trace.marker)
    return key.bar == trace.style if trace.kind == "bars" else key.marker == trace.style and not key.line


def _lines(frame: Rect, paths: Sequence[Path]) -> list[Trace]:
    strokes = [path for path in paths if path.stroke and not path.fill and not path.is_closed]
    # Where the frame clips the data, what it does not clip is an arrow or the like.
    if any(is_same(path.clip, frame) for path in paths):
        strokes = [path for path in strokes if is_same(path.clip, frame)]
    joined: list[Trace] = []
    for path in strokes:
        last = joined[-1] if joined else None
        if last and last.style == line_style(path) and math.dist(last.points[-1], path.points[0]) < HAIR:
            last.points += path.points[1:]
        else:
            joined.append(Trace("line", line_style(path), list(path.points)))
    return [line for line in joined if _is_data(line.points, frame)]


def _is_data(points: Sequence[Point], frame: Rect) -> bool:
    """Ticks, grid lines, error bars and the frame itself run along an axis."""
    xs, ys = zip(*points, strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    if min(width, height) < HAIR:
        return len(points) > 2 and width > LARGEST_MARKER
    inner = frame.grown(-SNAP)
    return max(width, height) > LARGEST_MARKER / 2 and (
        len(points) == 2 or any(inner.holds(Rect(*point, *point)) for point in points)
    )


def _on_line(line: Trace, markers: Sequence[Marker]) -> set[int]:
    """The ids of the markers that stand on the line's corners, if they are the line's own."""
    cells = Counter(cell for point in line.points for cell in _cells(point))
    found = {id(marker) for marker in markers if (round(marker.centre[0] * 4), round(marker.centre[1] * 4)) in cells}
    is_own = markers and markers[0].style.colour == line.style.colour
    return found if (is_own and len(found) > 1) or len(found) >= len(line.points) else set()


def _cells(point: Point) -> Iterator[tuple[int, int]]:
    x, y = round(point[0] * 4), round(point[1] * 4)
    return ((x + across, y + down) for across in (-1, 0, 1) for down in (-1, 0, 1))
