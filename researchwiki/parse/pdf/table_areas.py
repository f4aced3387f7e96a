"""Finds the part of a page that a table's caption describes."""

from typing import NamedTuple

from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.pages import Page
from researchwiki.parse.pdf.regions import Body, Region

_FARTHEST_RULE = 4.5  # from the caption, in ems
_WIDEST_ROW_GAP = 2.2  # in ems
_PANEL_GAP = 36  # points


class TableArea(NamedTuple):
    distance: float
    box: Rect
    is_ruled: bool


def table_areas(caption: Region, page: Page, regions: list[Region], body: Body, taken: list[Rect]) -> list[TableArea]:
    """The areas next to the caption that could hold its table, the likelier one first."""
    others = [region for region in regions if region is not caption]
    box, em = caption.box, body.style.size
    found = []
    for downward in (True, False):
        side = _Side(box, downward, others, body, taken)
        if ruled := side.ruled(page.rules):
            found.append(TableArea(side.distance(ruled), side.with_loose_rows(ruled), is_ruled=True))
        elif loose := side.unruled():
            found.append(TableArea(side.distance(loose) + 3 * em, loose, is_ruled=False))
    if not any(area.is_ruled for area in found):
        # A caption can also stand beside its table.
        for rule in page.rules:
            is_level = box.top - 0.6 * em < rule.top < box.bottom and -6 * em < rule.shared_width(box) < 0
            if is_level and rule.width > 0.6 * box.width and not any(area.grown(2).holds(rule) for area in taken):
                side = _Side(rule._replace(top=rule.top - 2 * em, bottom=rule.top - 2 * em), True, others, body, taken)
                if ruled := side.ruled(page.rules):
                    return [TableArea(0, side.with_loose_rows(ruled), is_ruled=True)]
    return sorted(found)


def continued_area(earlier: Rect, page: Page, regions: list[Region], body: Body, taken: list[Rect]) -> Rect | None:
    """What opens a page, where a table of the page before would go on."""
    if not regions:
        return None
    top = min(region.box.top for region in regions) - body.style.size
    side = _Side(earlier._replace(top=top, bottom=top), True, regions, body, taken)
    ruled = side.ruled(page.rules)
    return side.with_loose_rows(ruled) if ruled else side.unruled()


def image_area(caption: Region, page: Page, regions: list[Region], body: Body) -> Rect | None:
    """The image next to a table's caption, unless a figure's caption is as near to it."""

    def gap(image: Rect, region: Region) -> float:
        return -image.shared_height(region.box) if image.shared_width(region.box) > 0 else page.box.height

    captions, em = [region for region in regions if region.kind == "caption"], body.style.size
    for image in sorted(page.images, key=lambda image: gap(image, caption)):
        is_ours = min(captions, key=lambda other: gap(image, other)) is caption
        if is_ours and gap(image, caption) < _FARTHEST_RULE * em and image.height > 2 * em:
            return image
    return None


def other_panels(area: Rect, caption: Rect, page: Page, regions: list[Region], taken: list[Rect]) -> list[Rect]:
    """Ruled text beside, above or below a table, that has no caption but the table's."""
    free = [rule for rule in page.rules if rule.width > 60 and not any(box.grown(3).holds(rule) for box in taken)]
    edges = {(round(rule.left), round(rule.right)) for rule in free}
    others = [region.box for region in regions if region.kind == "caption" and region.box != caption]
    panels = []
    for left, right in sorted(edges):
        rules = [rule for rule in free if abs(rule.left - left) < 1 and abs(rule.right - right) < 1]
        panel, reach = around(rules), around([area, caption])
        is_ours = panel.shared_width(reach) > 0.5 * panel.width and panel.shared_height(area) > -_PANEL_GAP
        is_drawn = any(drawing.grown(2).holds(panel) and drawing.width > panel.width + 8 for drawing in page.drawings)
        has_text = any(region.kind == "paragraph" and panel.holds(region.box) for region in regions)
        is_claimed = any(panel.is_near(other, _PANEL_GAP) and panel.shared_width(other) > 0 for other in others)
        if len(rules) > 1 and is_ours and has_text and not (is_drawn or is_claimed or panel.is_near(caption, 0)):
            panels.append(panel)
    return panels


class _Side:
    """What lies above, or below, a caption."""

    def __init__(self, caption: Rect, downward: bool, regions: list[Region], body: Body, taken: list[Rect]) -> None:
        self.caption, self.downward, self.body, self.em = caption, downward, body, body.style.size
        placed = [(region.box, region) for region in regions]
        self.regions = sorted(
            (pair for pair in placed if self.distance(pair[0]) > -3), key=lambda pair: self.distance(pair[0])
        )
        captions = [box for box, region in self.regions if region.kind == "caption"]
        self.walls = [box for box in (*taken, *captions) if self.distance(box) > -3]
        self.neighbours = [
            box
            for box, region in placed
            if box.shared_height(caption) > 0
            and box.shared_width(caption) < 0
            and (region.kind == "caption" or region.is_prose(body))
        ]

    def distance(self, box: Rect) -> float:
        return box.top - self.caption.bottom if self.downward else self.caption.top - box.bottom

    def ruled(self, rules: list[Rect]) -> Rect | None:
        """From the nearest rule to the last one of the same width."""
        facing = [
            rule
            for rule in sorted(rules, key=self.distance)
            if self.distance(rule) > -3
            and rule.width > 6 * self.em
            and rule.shared_width(self.caption) > 0.5 * min(rule.width, self.caption.width)
        ]
        near = [rule for rule in facing if self.distance(rule) < _FARTHEST_RULE * self.em]
        if not near:
            return None
        widest = max(rule.width for rule in near)
        area = last = next(rule for rule in near if rule.width > 0.8 * widest)
        if self._is_blocked(self.caption, area):
            return None
        for rule in facing[facing.index(area) + 1 :]:
            if abs(rule.left - area.left) > self.em or abs(rule.right - area.right) > self.em:
                continue
            if self._is_blocked(last, rule):
                break
            area, last = around([area, rule]), rule
        return area if area.height > self.em else None

    def with_loose_rows(self, ruled: Rect) -> Rect:
        """The ruled area, with a header above its first rule and rows past its last."""
        frame = ruled.grown(3)
        inside = [box for box, _ in self.regions if frame.holds(box)]
        if not inside:
            return ruled
        loose = [
            (box, region.lines[0].has_wide_gaps)
            for box, region in self.regions
            if frame.left <= box.left
            and box.right <= frame.right
            and (box.top < frame.top or box.bottom > frame.bottom)
            if region.kind == "paragraph" and not region.is_prose(self.body)
            if box.width < 0.6 * frame.width or region.lines[0].has_wide_gaps
            if not any(wall.holds(box) for wall in self.walls)
        ]
        area = ruled
        for box, has_gaps in sorted(loose, key=lambda pair: -pair[0].shared_height(ruled)):
            is_between = self.distance(box) < self.distance(ruled)
            is_row = has_gaps or any(other.shared_height(box) > 0 > other.shared_width(box) for other, _ in loose)
            if is_between or (is_row and area.shared_height(box) > -0.7 * self.em):
                area = around([area, box])
        return area

    def unruled(self) -> Rect | None:
        """The rows that follow each other closely, up to the next running text."""
        area: Rect | None = None
        for box, region in self.regions:
            if any(neighbour.shared_width(box) > 0.5 * box.width for neighbour in self.neighbours):
                continue
            is_wall = region.is_prose(self.body) or any(wall.holds(box) for wall in self.walls)
            if is_wall and box.shared_width(area or self.caption) <= 0:
                continue
            reach = _WIDEST_ROW_GAP if area else _FARTHEST_RULE
            if is_wall or (area or self.caption).shared_height(box) < -reach * self.em:
                break
            area = around([area, box]) if area else box
        return area

    def _is_blocked(self, near: Rect, rule: Rect) -> bool:
        """Whether what lies between two rules shows that they belong to different things."""
        top, bottom = (near.bottom, rule.top) if self.downward else (rule.bottom, near.top)
        band = Rect(rule.left, top, rule.right, bottom)
        if any(wall.shared_height(band) > 0 and wall.shared_width(band) > self.em for wall in self.walls):
            return True
        inside = [
            (box, region)
            for box, region in self.regions
            if box.shared_height(band) > 1 and box.shared_width(band) > 0.3 * box.width
        ]
        if not inside:
            return near is not self.caption and band.height > 1.8 * self.em
        filled = around(box for box, _ in inside)
        is_padded = max(filled.top - band.top, band.bottom - filled.bottom) > 1.3 * self.em
        return any(
            region.is_prose(self.body) and (box.width > rule.width + 4 or (is_padded and box.width > 0.65 * rule.width))
            for box, region in inside
        ) or (near is self.caption and any(region.is_prose(self.body) for _, region in inside))
