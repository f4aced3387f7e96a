"""Separates figures and listings, with the text inside them, from the running text of a page."""

import re
from dataclasses import dataclass, field

from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.headings import NUMBER
from researchwiki.parse.pdf.pages import Page
from researchwiki.parse.pdf.regions import LABEL, Body, Region

_WIDEST_GAP = 4.0  # between the parts of a figure, in ems


@dataclass
class Picture:
    caption: Region
    box: Rect


@dataclass
class FloatFinder:
    """Works through one page. `regions` ends up with one region for each table, figure and framed listing."""

    page: Page
    regions: list[Region]
    body: Body
    pictures: list[Picture] = field(default_factory=list)
    taken: list[Rect] = field(default_factory=list)

    def take_figures(self) -> None:
        for caption in self.captions("figure"):
            if area := self._figure_area(caption, above=True) or self._beside(caption):
                self.take(area)
                self.pictures.append(Picture(caption, area))
        drawn = {picture.caption for picture in self.pictures}
        for caption in self.captions("figure"):
            if caption not in drawn and (area := self._figure_area(caption, above=False)):
                self.take(area)
                self.pictures.append(Picture(caption, area))

    def take_listings(self) -> None:
        """Algorithms between rules, and text in a frame or a drawing that has no caption."""
        for caption in self.captions(None):
            self._take_algorithm(caption)
        for drawing in self.page.drawings:
            if min(drawing.width, drawing.height) < 2.5 * self.body.style.size:
                continue
            inside = [region for region in self.regions if region.kind == "paragraph" and drawing.holds(region.box)]
            # The first page often has its abstract in a frame.
            if inside and not self.page.is_opening and not self._is_framed_text(drawing, inside):
                self.take(drawing)

    def _is_framed_text(self, drawing: Rect, inside: list[Region]) -> bool:
        """A highlighted finding or theorem, or a page whose whole text is framed, is still running text."""
        prose = sum(len(region.lines) for region in inside if region.is_prose(self.body))
        is_short = sum(len(region.lines) for region in inside) <= 8
        return prose > 0 and (is_short or drawing.area > 0.7 * self.page.box.area)

    def _take_algorithm(self, caption: Region) -> None:
        box = caption.box
        rules = [rule for rule in self.page.rules if rule.top > box.top and abs(rule.left - box.left) < 8]
        rules = [rule for rule in rules if rule.width >= box.width - 2]
        if len(rules) > 1 and rules[0].top - box.bottom < self.body.style.size:
            self.take(around(rules[:2]))

    def captions(self, sort: str | None) -> list[Region]:
        labelled = ((region, LABEL.match(region.text)) for region in self.regions if region.kind == "caption")
        found = [region for region, label in labelled if label and label.lastgroup == sort]
        return sorted(found, key=lambda region: region.box.top)

    def take(self, area: Rect) -> Region | None:
        """Moves the lines in the area into one listing."""
        self.taken.append(area)
        frame, lines = area.grown(1), []
        for region in self.regions:
            if region.kind == "paragraph":
                lines += [line for line in region.lines if frame.holds(line.box)]
                region.lines = [line for line in region.lines if not frame.holds(line.box)]
        self.regions = [region for region in self.regions if region.lines]
        if not lines:
            return None
        self.regions.append(Region(lines, "listing"))
        return self.regions[-1]

    def _figure_area(self, caption: Region, *, above: bool) -> Rect | None:
        """The drawings and stray text from the caption up, or down, to the next running text or caption."""
        start, em = caption.box, self.body.style.size

        def distance(box: Rect) -> float:
            return start.top - box.bottom if above else box.top - start.bottom

        walls, scraps = self._walls_and_scraps(caption)
        lane = self._lane(start, walls)
        limit = min(
            (distance(wall) for wall in walls if distance(wall) > -2 and wall.shared_width(lane) > 2 * em),
            default=self.page.box.height,
        )
        parts = [
            box
            for box in (*self._drawings(start, above), *scraps)
            if -em < distance(box) < limit - 2 and box.shared_width(lane) > 0.4 * min(box.width, lane.width)
        ]
        area: Rect | None = None
        for box in sorted(parts, key=distance):
            is_stray = box in scraps
            if (area or start).shared_height(box) < -(1.4 if area and is_stray else _WIDEST_GAP) * em:
                continue
            area = around([area, box]) if area else box
        if not area or area.height < 2 * em:
            return None
        return around([area, *(label for label in self.page.sideways if label.is_near(area, 1.5 * em))])

    def _drawings(self, caption: Rect, above: bool) -> list[Rect]:
        """The free drawings. One that frames the caption too is cut off at it."""
        free = [box for box in self.page.drawings if not any(taken.grown(2).holds(box) for taken in self.taken)]
        # The rule under a running head is no part of the figure below it.
        free = [box for box in free if box.height > 3 or box.top > 0.12 * self.page.box.height]
        edge = {"bottom": caption.top - 1} if above else {"top": caption.bottom + 1}
        return [box._replace(**edge) if box.holds(caption) else box for box in free]

    def _walls_and_scraps(self, caption: Region) -> tuple[list[Rect], list[Rect]]:
        walls, scraps = list(self.taken), []
        for region in self.regions:
            box = region.box
            if region is caption:
                continue
            is_drawn_over = any(drawing.holds(box) and drawing.height > box.height for drawing in self.page.drawings)
            is_text = self._is_running_text(region)
            if region.kind != "paragraph" or (is_text and not is_drawn_over):
                walls.append(box)
            else:
                scraps.append(box)
        return walls, scraps

    def _is_running_text(self, region: Region) -> bool:
        style, text = region.style, region.text
        if re.match(r"\([a-h]\) ", text) and len(region.lines) < 4:  # the caption of a panel
            return False
        if region.is_prose(self.body) or (self.body.is_font_of(style) and region.box.width > 0.9 * self.body.width):
            return True
        is_heading = NUMBER.match(text) and (style.bold or text.isupper()) and len(text) > 8
        is_byline = self.page.is_opening and len(text) > 40
        return style.size >= 0.97 * self.body.style.size and bool(is_heading or is_byline)

    def _lane(self, caption: Rect, walls: list[Rect]) -> Rect:
        """How far to the left and right the caption's figure can reach."""
        beside = [wall for wall in walls if wall.shared_height(caption.grown(12)) > 0 > wall.shared_width(caption)]
        page = self.page.box
        if self.body.width < 0.5 * page.width and not caption.left < page.mid_x < caption.right:
            return page._replace(right=page.mid_x) if caption.right <= page.mid_x else page._replace(left=page.mid_x)
        left = max((wall.right for wall in beside if wall.right <= caption.left), default=self.page.box.left)
        right = min((wall.left for wall in beside if wall.left >= caption.right), default=self.page.box.right)
        return self.page.box._replace(left=left, right=right)

    def _beside(self, caption: Region) -> Rect | None:
        level = [box for box in self._drawings(caption.box, True) if box.shared_height(caption.box) > 0]
        return around(level) if level and around(level).height > 4 * self.body.style.size else None
