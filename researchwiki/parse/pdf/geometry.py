"""Rectangles on a page."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from researchwiki.domain.document import Box

_MANY_BOXES = 1000
_TILE = 24  # points


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def mid_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def mid_y(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Rect") -> float:
        """How far the two overlap from left to right. A negative value is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Rect") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_near(self, other: "Rect", gap: float) -> bool:
        return self.shared_width(other) > -gap and self.shared_height(other) > -gap

    def holds(self, other: "Rect") -> bool:
        """Whether the middle of `other` is inside."""
        return self.left <= other.mid_x <= self.right and self.top <= other.mid_y <= self.bottom

    def cut_to(self, other: "Rect") -> "Rect":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Rect(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def grown(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def rounded(self) -> Box:
        return round(self.left, 1), round(self.top, 1), round(self.right, 1), round(self.bottom, 1)


def around(boxes: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def clusters(boxes: list[Rect], gap: float) -> list[Rect]:
    """The boxes around groups of boxes that are within `gap` of each other."""
    found: list[Rect] = []
    for box in _pooled(boxes) if len(boxes) > _MANY_BOXES else boxes:
        touched = [cluster for cluster in found if cluster.is_near(box, gap)]
        if touched:
            found = [cluster for cluster in found if cluster not in touched]
        found.append(around([box, *touched]))
    return found


def _pooled(boxes: list[Rect]) -> list[Rect]:
    """One box for all that start and end in the same tiles, so that a scatter plot's dots are not compared in pairs."""
    tiles: defaultdict[tuple[float, ...], list[Rect]] = defaultdict(list)
    for box in boxes:
        tiles[tuple(edge // _TILE for edge in box)].append(box)
    return [around(tiles[key]) for key in sorted(tiles)]
