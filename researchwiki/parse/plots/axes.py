"""Finds a plot's frame, and what a place along each of its axes means."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import linear_regression
from typing import Literal, NamedTuple

from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.plots.ink import Ink, Label, Path

Side = Literal["bottom", "left", "top", "right"]

SNAP = 0.6  # points by which a tick may miss its frame

_SMALLEST_FRAME = 25  # points
_LONGEST_TICK = 10
_MISFIT = 0.002  # of the axis's length, by which a tick may be off the scale


class Unreadable(Exception):
    """Its message says why, in words that can follow "because"."""


class Tick(NamedTuple):
    place: float
    label: Label


class Axis(NamedTuple):
    kind: Literal["linear", "log", "categories"]
    ticks: tuple[Tick, ...]
    slope: float = 0
    intercept: float = 0
    title: str = ""

    def value(self, place: float) -> float:
        value = self.slope * place + self.intercept
        return math.pow(10, value) if self.kind == "log" else value

    def shown(self, value: float) -> float:
        """With the digits that a fiftieth of a point on the page can tell."""
        step = abs(self.slope) / 50 * (value * math.log(10) if self.kind == "log" else 1)
        return round(value, -math.floor(math.log10(step))) + 0.0

    def category(self, place: float) -> str | None:
        """That of the nearest tick, if it is plainly the nearest."""
        nearest = min(self.ticks, key=lambda tick: abs(tick.place - place))
        spacing = min((b.place - a.place for a, b in pairwise(self.ticks)), default=math.inf)
        return nearest.label.text if abs(nearest.place - place) < 0.48 * spacing else None


class Edge(NamedTuple):
    """One side of a frame: the places of its ticks or grid lines, and those of them that have a label."""

    marks: tuple[float, ...]
    ticks: tuple[Tick, ...]

    @property
    def has_numbers(self) -> bool:
        return bool(self.marks) and len(self.ticks) > 1 and all(tick.label.number is not None for tick in self.ticks)


def is_same(one: Rect | None, other: Rect) -> bool:
    return one is not None and all(abs(a - b) < 2 * SNAP for a, b in zip(one, other, strict=True))


def frames(ink: Ink) -> list[Rect]:
    """Whatever might be the area of a plot: a clip, a rectangle, or two rules that meet at its lower left."""
    rules = [path.box for path in ink.paths if path.is_rule]
    upright = {box for box in rules if box.height > _SMALLEST_FRAME}
    lying = {box for box in rules if box.width > _SMALLEST_FRAME}
    candidates = [
        *(path.clip for path in ink.paths if path.clip),
        *(path.box for path in ink.paths if path.is_rectangle),
        *(
            Rect(left.left, left.top, low.right, low.bottom)
            for left in sorted(upright)
            for low in sorted(lying)
            if abs(left.left - low.left) < SNAP and abs(left.bottom - low.bottom) < SNAP
        ),
    ]
    found: list[Rect] = []
    for box in dict.fromkeys(candidates):
        if min(box.width, box.height) > _SMALLEST_FRAME and not any(is_same(box, other) for other in found):
            found.append(box)
    return found


def edge(frame: Rect, side: Side, rules: Sequence[Path], labels: Sequence[Label]) -> Edge:
    area = _turned(frame, side)
    lengths: dict[float, float] = {}  # of the tick at each place, which is 0 where there is only a grid line
    for box in (_turned(rule.box, side) for rule in rules):
        touches = box.top - SNAP < area.bottom < box.bottom + SNAP and box.bottom < area.bottom + _LONGEST_TICK
        if touches and box.height > box.width and area.left - SNAP < box.left < area.right + SNAP:
            place, length = round(box.left, 2), round(box.height, 1) if box.height < _LONGEST_TICK else 0
            lengths[place] = max(lengths.get(place, 0), length)
    marks = sorted(lengths)
    ticks: dict[float, Label] = {}
    if side == "bottom":
        labels = [each for label in labels for each in _parted(label, marks)]
    below = sorted(((_turned(label.box, side), label) for label in labels), key=lambda each: each[0].top)
    first_row = None
    for box, label in below if marks else ():
        if not 0 < box.top - area.bottom < 6 + 1.5 * label.size:
            continue
        # A slanted label may end at its tick.
        anchors = (box.mid_x, box.left, box.right) if all(label.direction) else (box.mid_x,)
        misses = {mark: min(abs(mark - anchor) for anchor in anchors) for mark in marks}
        if not (near := [mark for mark in marks if misses[mark] < (0.8 if all(label.direction) else 0.4) * label.size]):
            continue
        # A minor tick may be the nearest. That at a power of ten is longer, or has the widest gap beside it.
        is_power = label.text.startswith("10^")
        mark = max(near, key=lambda mark: (lengths[mark], _gap_beside(mark, marks) if is_power else 0, -misses[mark]))
        first_row = first_row or box
        if box.top < first_row.bottom:
            ticks.setdefault(mark, label)
    return Edge(tuple(marks), tuple(Tick(mark, ticks[mark]) for mark in sorted(ticks)))


def _parted(label: Label, marks: Sequence[float]) -> Sequence[Label]:
    """Crowded names look like one phrase, but each has a tick of its own."""
    words = [Label(text, box, label.size, label.direction) for text, box in label.words]
    has_ticks = (any(abs(mark - word.box.mid_x) < 0.4 * word.size for mark in marks) for word in words)
    return words if len(words) > 1 and label.number is None and all(has_ticks) else [label]


def named_edge(frame: Rect, side: Side, labels: Sequence[Label]) -> Edge:
    """Categories may have no ticks. Then their names stand in one row, evenly spaced."""
    area = _turned(frame, side)
    boxes = ((_turned(label.box, side), label) for label in labels if not all(label.direction))
    near = [(b, label) for b, label in boxes if 0 < b.top - area.bottom < 2 * label.size and area.shared_width(b) > 0]
    first = min((box.bottom for box, _ in near), default=0)
    ticks = sorted(Tick(box.mid_x, label) for box, label in near if box.top < first)
    gaps = [b.place - a.place for a, b in pairwise(ticks)]
    return Edge((), tuple(ticks) if gaps and max(gaps) - min(gaps) < 2 else ())


def _gap_beside(mark: float, marks: Sequence[float]) -> float:
    return round(max((b - a for a, b in pairwise(marks) if mark in (a, b)), default=0))


def read_axis(frame: Rect, side: Side, found: Edge, ink: Ink) -> Axis:
    name, ticks = "x" if side in ("bottom", "top") else "y", found.ticks
    if not ticks:
        raise Unreadable(f"its {name} axis has no labelled ticks")
    title = _title(frame, side, ticks, ink.labels)
    if not found.has_numbers:
        return Axis("categories", ticks, title=title)
    factor, offset = _multiplier(frame, side, ticks, ink.labels)
    numbers = ((tick.label.number or 0) * (-1 if _has_drawn_minus(tick.label, ink.paths) else 1) for tick in ticks)
    places, values = [tick.place for tick in ticks], [number * factor + offset for number in numbers]
    fits = sorted(_fits(places, values), key=lambda fit: fit[0])
    if len(ticks) == 2:  # which any scale fits
        is_log = all("^" in tick.label.text for tick in ticks)
        fits = [fit for fit in fits if (fit[1] == "log" if is_log else min(values) == 0)]
    if fits and fits[0][0] < max(_MISFIT * _turned(frame, side).width, 0.1):
        return Axis(fits[0][1], ticks, *fits[0][2:], title=title)
    return Axis("categories", ticks, title=title)


def _fits(places: list[float], values: list[float]) -> Iterator[tuple[float, Literal["linear", "log"], float, float]]:
    """For each scale, how many points its worst tick is off."""
    scales: dict[Literal["linear", "log"], list[float]] = {"linear": values}
    if min(values) > 0:
        scales["log"] = [math.log10(value) for value in values]
    for kind, scaled in scales.items():
        slope, intercept = linear_regression(places, scaled)
        if slope and len(set(scaled)) == len(scaled):
            misses = (abs((value - intercept) / slope - place) for place, value in zip(places, scaled, strict=True))
            yield max(misses), kind, slope, intercept


def _turned(box: Rect, side: Side) -> Rect:
    """As if this side were the bottom. Places along it stay as they are."""
    if side in ("left", "right"):
        box = Rect(box.top, box.left, box.bottom, box.right)
    return box._replace(top=-box.bottom, bottom=-box.top) if side in ("left", "top") else box


def _has_drawn_minus(label: Label, paths: Sequence[Path]) -> bool:
    """Older matplotlib draws the sign, and leaves it out of the text."""
    place = label.box._replace(left=label.box.left - label.size, right=label.box.left + 0.1)
    return any(
        path.fill and place.holds(path.box) and 3 * path.box.height < path.box.width < label.size for path in paths
    )


def _multiplier(frame: Rect, side: Side, ticks: Sequence[Tick], labels: Sequence[Label]) -> tuple[float, float]:
    """What stands at an axis's end, such as `1e6`, `×10^-3` or `1e-5+2.5`."""
    size = ticks[0].label.size
    if side == "bottom":
        corner = Rect(frame.right - 5 * size, frame.bottom, frame.right + 4 * size, frame.bottom + 4.5 * size)
    else:
        end = frame.left if side == "left" else frame.right
        corner = Rect(end - 4 * size, frame.top - 2 * size, end + 4 * size, frame.top)
    for label in labels:
        text = re.sub("[−–]", "-", label.text.replace(" ", ""))
        if not corner.is_near(label.box, 0) or frame.holds(label.box) or any(label is t.label for t in ticks):
            continue
        is_own = (label.box.top > frame.bottom) if side == "bottom" else label.box.bottom < frame.top + 1
        found = re.fullmatch(r"(?:(?:1e|[×x·⋅]10\^)([-+]?\d{1,2}))?([-+][\d.]+e[-+]?\d{1,2}|\+[\d.]+)?", text)
        if is_own and found:
            return 10.0 ** int(found[1] or 0), float(found[2] or 0)
        if is_own and re.fullmatch(r"\W?10\^\S+|1e\S+", text) and "^" not in ticks[0].label.text:
            raise Unreadable(f"it is not clear what the `{text}` beside an axis means")
    return 1, 0


def _title(frame: Rect, side: Side, ticks: Sequence[Tick], labels: Sequence[Label]) -> str:
    area, size = _turned(frame, side), ticks[0].label.size
    end = max(_turned(tick.label.box, side).bottom for tick in ticks)
    beyond = [
        (box.top, label.text)
        for box, label in ((_turned(label.box, side), label) for label in labels)
        if 0 < box.top - end < 2.5 * size and abs(box.mid_x - area.mid_x) < size and box.width > box.height / 2
        if bool(label.direction[1]) == (side != "bottom")
    ]
    return min(beyond)[1] if beyond else ""
