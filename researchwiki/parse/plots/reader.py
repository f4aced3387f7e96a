"""Reads each plot in a part of a page. What cannot be read for certain is refused, and never guessed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from researchwiki.domain.placement import Box
from researchwiki.errors import UnreadableFile
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.opening import open_pdf
from researchwiki.parse.pdf.pages import turn_upright
from researchwiki.parse.plots.axes import (
    SNAP,
    Axis,
    Edge,
    Side,
    Unreadable,
    edge,
    frames,
    is_same,
    named_edge,
    read_axis,
)
from researchwiki.parse.plots.bars import Bar, find_bars
from researchwiki.parse.plots.ink import Ink, Path, read_ink
from researchwiki.parse.plots.legend import Key, find_keys
from researchwiki.parse.plots.marks import LARGEST_MARKER, Style, take_markers
from researchwiki.parse.plots.series import Kind, Trace, name_of, traces

Value = float | str  # a number, or the name of a category
Edges = dict[Side, Edge]

_ACROSS: dict[Side, Side] = {"left": "bottom", "bottom": "left"}
_OPPOSITE: dict[Side, Side] = {"right": "left", "top": "bottom"}
_MARGIN = 12  # points by which a figure's box may fall short of its labels
_MOST_STRAY_STROKES = 20
_MOST_FRAMES = 2_000


@dataclass(frozen=True)
class Series:
    name: str  # empty where the legend leaves any doubt
    kind: Kind
    colour: str
    points: list[tuple[Value, Value]]


@dataclass(frozen=True)
class Panel:
    number: int
    title: str
    box: Box
    x_label: str = ""
    y_label: str = ""
    x_scale: str = ""
    y_scale: str = ""
    series: list[Series] = field(default_factory=list)
    left_out: str = ""  # what else is drawn in it
    refused: str = ""  # why it has no series, in words that can follow "because"


def read_plots(data: bytes, page_number: int, box: Box | None = None) -> tuple[list[Panel], bool]:
    """The panels in reading order, and whether there is a bitmap there. With no box, those of the whole page."""
    with open_pdf(data) as pdf:
        if page_number > pdf.page_count:
            raise UnreadableFile(f"The PDF ends with page {pdf.page_count}.", "Name one of its pages.")
        page = pdf[page_number - 1]
        turn_upright(page)
        area = Rect(*box) if box else Rect(*page.rect)
        ink = read_ink(page, area.grown(_MARGIN))
    found = {frame: edges for frame, edges in _framed(ink).items() if area.holds(frame)}
    keys = _keys(ink, found)
    panels = []
    for number, frame in enumerate(sorted(found, key=lambda frame: (_row(frame, found), frame.left)), 1):
        try:
            panels.append(_panel(number, frame, found, ink, keys))
        except Unreadable as error:
            panels.append(Panel(number, _heading(frame, ink, keys), frame.rounded(), refused=str(error)))
    return panels, bool(ink.images)


def _row(frame: Rect, others: Iterable[Rect]) -> float:
    return min(other.top for other in others if frame.shared_height(other) > frame.height / 2)


def _framed(ink: Ink) -> dict[Rect, Edges]:
    """The frames that have labelled ticks. A panel with none takes those of one in line with it, tick for tick."""
    rules = [path for path in ink.paths if path.is_rule and path.stroke]
    edges: dict[Rect, Edges] = {}
    for frame in frames(ink)[:_MOST_FRAMES]:
        near = [rule for rule in rules if frame.is_near(rule.box, SNAP)]
        labels = [label for label in ink.labels if frame.is_near(label.box, 6 + 2 * label.size)]
        edges[frame] = {side: edge(frame, side, near, labels) for side in get_args(Side)}
    plots = {frame: own for frame, own in edges.items() if own["left"].has_numbers or own["bottom"].has_numbers}
    for frame, own in edges.items():
        for side in ("left", "bottom"):
            lenders = [other for other in plots if _in_line(frame, other, side) and other != frame]
            lent = (plots[other][side] for other in sorted(lenders, key=lambda other: _apart(frame, other)))
            if not own[side].ticks and len(own[side].marks) > 3:
                own[side] = next((e for e in lent if e.ticks and _same_marks(e, own[side])), own[side])
    for frame, own in edges.items():
        for side, other in _ACROSS.items():
            if not own[side].ticks and own[other].has_numbers:
                own[side] = named_edge(frame, side, ink.labels)
    found = [frame for frame, own in edges.items() if own["left"].ticks and own["bottom"].ticks]
    found = [frame for frame in found if edges[frame]["left"].has_numbers or edges[frame]["bottom"].has_numbers]
    # A bar or a shaded part of a plot has some of its ticks.
    return {frame: edges[frame] for frame in found if not any(_is_part(frame, other, edges) for other in found)}


def _in_line(one: Rect, other: Rect, side: Side) -> bool:
    is_as_large = abs(one.width - other.width) < SNAP and abs(one.height - other.height) < SNAP
    return is_as_large and abs(one.top - other.top if side == "left" else one.left - other.left) < SNAP


def _apart(one: Rect, other: Rect) -> float:
    return abs(one.left - other.left) + abs(one.top - other.top)


def _same_marks(one: Edge, other: Edge) -> bool:
    pairs = zip(one.marks, other.marks, strict=False)
    return len(one.marks) == len(other.marks) and all(abs(a - b) < 0.1 for a, b in pairs)


def _is_part(frame: Rect, other: Rect, edges: dict[Rect, Edges]) -> bool:
    own, others = ({tick.label for side in edges[each].values() for tick in side.ticks} for each in (frame, other))
    return frame.area < other.area and other.holds(frame) and not own.isdisjoint(others)


def _keys(ink: Ink, found: dict[Rect, Edges]) -> list[Key]:
    ticks = {tick.label for edges in found.values() for side in edges.values() for tick in side.ticks}
    return find_keys([label for label in ink.labels if label not in ticks], *take_markers(ink.paths), list(found))


def _panel(number: int, frame: Rect, found: dict[Rect, Edges], ink: Ink, keys: Sequence[Key]) -> Panel:
    x, y = _axes(frame, found, ink)
    samples = [key.sample.grown(2) for key in keys]
    paths = [
        path
        for path in ink.paths
        if is_same(path.clip, frame) or (frame.grown(SNAP).holds(path.box) and not _is_of_legend(path, samples))
    ]
    options = [(upright, y if upright else x) for upright in (True, False)]
    upright, bars = max(
        ((up, find_bars(frame, paths, axis, upright=up)) for up, axis in options if axis.kind != "categories"),
        key=lambda option: len(option[1]),
    )
    bars = _without_squares(bars)
    taken = {bar.path.box.rounded() for bar in bars}
    markers, others = take_markers([path for path in paths if path.box.rounded() not in taken])
    by_style: defaultdict[Style, list[Bar]] = defaultdict(list)
    for bar in sorted(bars, key=lambda bar: bar.place):
        by_style[bar.style].append(bar)
    drawn = [*(Trace("bars", style, []) for style in by_style), *traces(frame, markers, others)]
    outside = [key for key in keys if not any(other.holds(key.sample) for other in found)]
    own_keys = [key for key in keys if frame.holds(key.sample)] or outside
    if not own_keys and len(drawn) > 1 and all(name_of(trace, drawn, keys) for trace in drawn):
        own_keys = list(keys)  # one panel has the legend for all
    in_column = [key for key in own_keys if frame.shared_width(key.sample) > 0]
    series = []
    for trace in drawn:
        points = _bar_points(by_style[trace.style], x, y, upright) if trace.kind == "bars" else _points(trace, x, y)
        colour = "#" + "".join(f"{round(255 * part):02x}" for part in trace.style.colour or ())
        if listed := list(points):
            series.append(
                Series(name_of(trace, drawn, own_keys) or name_of(trace, drawn, in_column), trace.kind, colour, listed)
            )
    if not series:
        is_bitmap = any(frame.holds(image) for image in ink.images)
        raise Unreadable("what it shows is a bitmap" if is_bitmap else "it has no line, marker or bar that can be read")
    left_out = _left_out(frame, others, ink)
    return Panel(
        number, _heading(frame, ink, keys), frame.rounded(), x.title, y.title, x.kind, y.kind, series, left_out
    )


def _axes(frame: Rect, found: dict[Rect, Edges], ink: Ink) -> tuple[Axis, Axis]:
    edges = found[frame]
    if any(other != frame and frame.holds(other) and other.area < frame.area for other in found):
        raise Unreadable("another plot is set into it")
    others = {
        t.label for other, own in found.items() for s in ("left", "bottom") for t in own[s].ticks if other != frame
    }
    for side, opposite in _OPPOSITE.items():
        second = [(tick.place, tick.label.text) for tick in edges[side].ticks if tick.label not in others]
        first = [(tick.place, tick.label.text) for tick in edges[opposite].ticks]
        if len(second) > 1 and edges[side].has_numbers and second != first:
            raise Unreadable(f"it has a second axis at the {side}, and nothing tells which series is on which")
    x, y = (read_axis(frame, side, edges[side], ink) for side in ("bottom", "left"))
    if y.kind == "categories" and (x.kind == "categories" or edges["left"].has_numbers):
        raise Unreadable("the ticks of its y axis fit neither a linear nor a logarithmic scale for certain")
    return x, y


def _is_of_legend(path: Path, samples: Sequence[Rect]) -> bool:
    """One of its samples, or its box."""
    is_sample = any(sample.holds(path.box) and path.box.width <= sample.width for sample in samples)
    return is_sample or (path.is_closed and any(path.box.grown(2).cut_to(sample) == sample for sample in samples))


def _without_squares(bars: list[Bar]) -> list[Bar]:
    """Square markers may happen to stand on the axis."""
    boxes = [bar.path.box for bar in bars]
    return [] if all(abs(box.width - box.height) < 0.1 and box.width < LARGEST_MARKER for box in boxes) else bars


def _at(axis: Axis, place: float) -> Value | None:
    return axis.category(place) if axis.kind == "categories" else axis.shown(axis.value(place))


def _points(trace: Trace, x: Axis, y: Axis) -> Iterator[tuple[Value, Value]]:
    for point in trace.points:
        for axis, place in zip((x, y), point, strict=True):
            if axis.kind == "categories" and all(abs(tick.place - place) > 2 * SNAP for tick in axis.ticks):
                raise Unreadable("it has points between the ticks of an axis that is neither linear nor logarithmic")
        across, up = _at(x, point[0]), _at(y, point[1])
        if across is not None and up is not None:
            yield across, up


def _bar_points(bars: Sequence[Bar], x: Axis, y: Axis, upright: bool) -> Iterator[tuple[Value, Value]]:
    along, height = (x, y) if upright else (y, x)
    for bar in bars:
        if (place := _at(along, bar.place)) is None:
            raise Unreadable("a bar stands at no labelled tick")
        value = height.shown(bar.value) if bar.value else 0.0
        yield (place, value) if upright else (value, place)


def _left_out(frame: Rect, others: Sequence[Path], ink: Ink) -> str:
    clipped = [path for path in others if is_same(path.clip, frame)]
    inner = frame.grown(-SNAP)
    kinds = {
        "filled or closed shapes": any(path.is_closed and not path.is_rule for path in clipped),
        "error bars or level lines": any(
            path.is_rule and (path.dashes or inner.cut_to(path.box) == path.box) for path in clipped
        ),
        "lines that are drawn dash by dash": sum(
            not (path.is_rule or path.is_closed) and max(path.box.width, path.box.height) < LARGEST_MARKER / 2
            for path in others
        )
        > _MOST_STRAY_STROKES,
        "a bitmap": any(frame.holds(image) for image in ink.images),
    }
    return ", ".join(kind for kind, is_there in kinds.items() if is_there)


def _heading(frame: Rect, ink: Ink, keys: Sequence[Key]) -> str:
    above = [
        (frame.top - label.box.bottom, label.text)
        for label in ink.labels
        if all(key.name != label.text for key in keys)
        if 0 < frame.top - label.box.bottom < 1.5 * label.size and abs(label.box.mid_x - frame.mid_x) < label.size
    ]
    return min(above)[1] if above else ""
