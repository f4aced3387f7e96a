"""A figure's legend: each name, and the sample of a line, marker or bar that stands before it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.plots.axes import is_same
from researchwiki.parse.plots.ink import Label, Path
from researchwiki.parse.plots.marks import Marker, Style, bar_style, line_style


class Key(NamedTuple):
    name: str
    sample: Rect
    line: Style | None
    marker: Style | None
    bar: Style | None


def find_keys(
    labels: Sequence[Label], markers: Sequence[Marker], paths: Sequence[Path], frames: Sequence[Rect]
) -> list[Key]:
    """What is clipped to a frame is data, though a word may stand beside it."""

    def is_free(clip: Rect | None) -> bool:
        return not any(is_same(clip, frame) for frame in frames)

    markers = [marker for marker in markers if is_free(marker.clip)]
    paths = [path for path in paths if is_free(path.clip) and (path.is_rule or (path.is_rectangle and path.fill))]
    return [key for label in labels if label.direction == (1, 0) for key in _key(label, markers, paths)]


def _key(label: Label, markers: Sequence[Marker], paths: Sequence[Path]) -> Iterator[Key]:
    size, box = label.size, label.box

    def is_before(sample: Rect) -> bool:
        is_level = abs(sample.mid_y - box.mid_y) < 0.45 * size and sample.height < 2.5 * size
        return is_level and 0 < box.left - sample.right < 2.2 * size and 0 < sample.width < 6 * size

    own = [path for path in paths if is_before(path.box) and path.box.width > 0.8 * size]
    nearest = max(own, key=lambda path: path.box.width, default=None)
    marker = max((each for each in markers if is_before(each.box)), key=lambda each: each.box.right, default=None)
    if nearest or marker:
        reach = Rect(box.left - 4 * size, box.mid_y - 0.6 * size, box.left, box.mid_y + 0.6 * size)
        repeated = [each for each in markers if marker and each.style == marker.style and reach.holds(each.box)]
        sample = around(each.box for each in (nearest, marker, *repeated) if each)
        line = line_style(nearest) if nearest and nearest.is_rule else None
        bar = (
            bar_style(nearest) if nearest and not line else Style(marker.style.colour) if marker and not line else None
        )
        yield Key(label.text, sample, line, marker.style if marker else None, bar)
