"""Takes the tables out of a page's text: those with a caption, and one that goes on from the page before."""

from dataclasses import dataclass, field

import pymupdf

from researchwiki.domain.table import Table
from researchwiki.parse.pdf.floats import FloatFinder
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.regions import LABEL, Region
from researchwiki.parse.pdf.spelling import Speller
from researchwiki.parse.pdf.table_areas import TableArea, continued_area, image_area, other_panels, table_areas
from researchwiki.parse.pdf.table_cells import Phrase, Word, phrase_rows, read_words
from researchwiki.parse.pdf.table_pages import Unfinished
from researchwiki.parse.pdf.tables import Print, Reading, build_table

_CONFIDENCE = 0.85
_FOOT = 0.75  # of a page's height, below which a table may have been cut off
_SENTENCE = 40  # characters


@dataclass
class TableFinder:
    floats: FloatFinder
    source: pymupdf.Page
    speller: Speller
    earlier: Unfinished | None = None
    _words: list[Word] = field(default_factory=list)
    _found: list[tuple[Region, Region | None, Unfinished]] = field(default_factory=list)  # with its caption

    def take(self) -> Unfinished | None:
        """Returns the table that the next page may go on with."""
        floats, captions = self.floats, self.floats.captions("table")
        if captions or self.earlier:
            self._words = read_words(self.source)
        while captions:
            # Of stacked tables, the one at the end has rules on one side only, and settles the others.
            options = {
                caption: table_areas(caption, floats.page, floats.regions, floats.body, floats.taken)
                for caption in captions
            }
            caption = min(captions, key=lambda caption: sum(area.is_ruled for area in options[caption]) != 1)
            captions.remove(caption)
            self._take_captioned(caption, options[caption])
        if self.earlier:
            self._take_continued(self.earlier)
        for region, own, table in self._found:
            if own and (panels := other_panels(table.area, own.box, floats.page, floats.regions, floats.taken)):
                region.area = around([table.area, *panels])
                region.table = Table.read_badly("it has several panels", table.caption)
                region.lines += (floats.take(region.area) or Region([])).lines
                floats.regions = [each for each in floats.regions if each.kind != "listing"]
        return next((table for region, _, table in self._found if self._reaches_foot(region, table.area)), None)

    def _take_captioned(self, caption: Region, areas: list[TableArea]) -> None:
        text, floats = self.speller.join(line.text for line in caption.lines), self.floats
        for area in areas:
            printed, box = self._printed(area.box, caption.box)
            if self.earlier and printed.lines and _label(text) == _label(self.earlier.caption):
                printed = self.earlier.above(printed) if self.earlier.is_in_line_with(printed) else printed
                text, self.earlier = self.earlier.caption, None
            # What has a table's caption and rules, but no columns, is an example or a prompt.
            if (reading := build_table(printed, self.speller)) or area.is_ruled:
                if reading and (strays := self._strays(printed, box)):
                    reading, box = Reading(Table.read_badly("some of its words lie outside it")), around([box, *strays])
                if (region := floats.take(box)) and reading:
                    self._keep(region, caption, Unfinished(printed, reading, box, text))
                return
        if image := image_area(caption, floats.page, floats.regions, floats.body):
            floats.taken.append(image)
            floats.regions.append(Region(caption.lines[:1]))
            reading = Reading(Table.read_badly("it is printed as a picture"))
            self._keep(floats.regions[-1], None, Unfinished(self._printed(image)[0], reading, image, text))

    def _take_continued(self, earlier: Unfinished) -> None:
        floats = self.floats
        if area := continued_area(earlier.area, floats.page, floats.regions, floats.body, floats.taken):
            printed, box = self._printed(area)
            if earlier.is_repeated_in(printed) or earlier.is_in_line_with(printed):
                printed = earlier.above(printed)
                if (reading := build_table(printed, self.speller)) and (region := floats.take(box)):
                    self._keep(region, None, Unfinished(printed, reading, box, earlier.caption))

    def _keep(self, region: Region, caption: Region | None, table: Unfinished) -> None:
        region.kind, region.confidence, region.area = "table", _CONFIDENCE, table.area
        region.table, region.row_boxes = table.reading.table.replace(caption=table.caption), table.reading.row_boxes
        self._found.append((region, caption, table))

    def _printed(self, area: Rect, caption: Rect | None = None) -> tuple[Print, Rect]:
        """What is in an area, and its box, without the notes that stand outside the table's rules."""
        page, frame = self.floats.page, area.grown(1.5)
        inside = [word for word in self._words if frame.holds(word.box) and not (caption and caption.holds(word.box))]
        rules = [rule for rule in page.rules if frame.holds(rule)]
        uprights = [rule for rule in page.uprights if frame.is_near(rule, 0)]
        lines = phrase_rows(inside, uprights)
        if lines and not caption and LABEL.match(lines[0][0].text):  # "Table 1 continued"
            del lines[0]
        while rules and lines and lines[0][0].box.bottom < rules[0].top and len(lines[0][0].text) > _SENTENCE:
            area = area._replace(top=lines.pop(0)[0].box.bottom)
        notes = _notes(lines, rules)
        if notes:
            area = area._replace(bottom=lines[-notes][0].box.top)
        images = [image for image in page.images if area.holds(image) and 4 < min(image.height, image.width) < 40]
        return Print(page.number, lines[: len(lines) - notes], rules, uprights, images), area

    def _strays(self, printed: Print, area: Rect) -> list[Rect]:
        """Words next to an area that are drawn in among its own, and are no part of a text beside it."""
        own = {word.order for line in printed.lines for phrase in line for word in phrase.words}
        first, last = min(own), max(own)
        texts = [r.box.grown(1) for r in self.floats.regions if r.kind != "paragraph" or r.is_prose(self.floats.body)]
        return [
            word.box
            for word in self._words
            if first < word.order < last and word.order not in own and not area.grown(1.5).holds(word.box)
            if area.shared_height(word.box) > 0 and area.is_near(word.box, 6 * word.size)
            if not any(text.holds(word.box) for text in texts)
        ]

    def _reaches_foot(self, region: Region, area: Rect) -> bool:
        below = (other for other in self.floats.regions if other.box.top > area.bottom and other is not region)
        return area.bottom > _FOOT * self.floats.page.box.height and not any(
            other.box.shared_width(area) > 0 and (other.kind != "paragraph" or other.is_prose(self.floats.body))
            for other in below
        )


def _notes(lines: list[list[Phrase]], rules: list[Rect]) -> int:
    """How many lines at the end have one phrase each, and are set off from the last row with no rule under them."""
    last = max((n for n, line in enumerate(lines) if len(line) > 1), default=len(lines))
    for n in range(last + 1, len(lines)):
        above, box = lines[n - 1][0].box, lines[n][0].box
        is_set_off = box.top - above.bottom > 0.7 * box.height or any(rule.mid_y > above.bottom for rule in rules)
        if is_set_off and not any(rule.mid_y > box.mid_y for rule in rules):
            return len(lines) - n
    return 0


def _label(caption: str) -> str:
    label = LABEL.match(caption)
    return label[0].lower() if label else caption
