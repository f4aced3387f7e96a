"""Puts the regions of a page in reading order."""

from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.regions import Body, Region

_MOST_REGIONS = 400  # a page with more is a map or a chart, and keeps the order of its file


def reading_order(regions: list[Region], body: Body) -> list[Region]:
    """Reads, at each step, the leftmost region that has nothing unread above it in its column."""
    if len(regions) > _MOST_REGIONS:
        return regions
    columns = [region.box for region in regions if region.kind == "paragraph" and region.is_prose(body)]
    boxes = [region.box for region in regions]
    reaches = [_reach(box, columns) for box in boxes]
    heights = [(round(box.top), box.left, n) for n, box in enumerate(boxes)]
    unread_above = {
        n: {m for m, other in enumerate(reaches) if _share_column(reach, other) and heights[m] < heights[n]}
        for n, reach in enumerate(reaches)
    }
    ordered = []
    while unread_above:
        chosen = min(unread_above, key=lambda n: (bool(unread_above[n]), reaches[n].left, n))
        ordered.append(regions[chosen])
        del unread_above[chosen]
        for waiting in unread_above.values():
            waiting.discard(chosen)
    return ordered


def _column_of(box: Rect, columns: list[Rect]) -> Rect | None:
    """The nearest running text above or below."""
    under = [column for column in columns if column.shared_width(box) > 0.3 * min(box.width, column.width)]
    return max(under, key=box.shared_height, default=None)


def _reach(box: Rect, columns: list[Rect]) -> Rect:
    """The box, widened to its column, so that a centred formula comes before the short line under it."""
    column = _column_of(box, columns)
    return around([box, column]) if column else box


def _share_column(one: Rect, other: Rect) -> bool:
    # A line that overflows a little into the next column does not span both.
    return one.shared_width(other) > 0.2 * min(one.width, other.width)
