"""Sets a manuscript in the manner of a conference paper."""

import pymupdf

from researchwiki.commands.demo.manuscript import Manuscript, SampleFigure, SampleTable
from researchwiki.commands.demo.sheet import Sheet, TextStyle

NOTICE = "This is an invented sample paper. Its authors, systems, data and results are not real."

TITLE = TextStyle(17, "Times-Bold")
HEADING = TextStyle(12, "Times-Bold")
AUTHORS = TextStyle(11.5)
BODY = TextStyle(10.5)
SMALL = TextStyle(9.5)
SMALL_BOLD = TextStyle(9.5, "Times-Bold")
NOTE = TextStyle(9, "Times-Italic")
LABEL = TextStyle(7.5, "Helvetica")

GAP = 7
ROW_HEIGHT = 14
BOX_HEIGHT = 40
ARROW_LENGTH = 14
LOOP_DEPTH = 16
INK = (0.16, 0.27, 0.45)
FILL = (0.89, 0.93, 0.98)


def typeset(manuscript: Manuscript) -> bytes:
    sheet = Sheet(margin=90 if manuscript.columns == 1 else 60)
    sheet.document.set_metadata({"title": manuscript.title, "author": ", ".join(manuscript.authors)})
    _front_matter(sheet, manuscript)
    for number, section in enumerate(manuscript.sections, 1):
        _heading(sheet, f"{number} {section.heading}")
        for item in section.body:
            if isinstance(item, SampleTable):
                _table(sheet, item)
            elif isinstance(item, SampleFigure):
                _figure(sheet, item)
            else:
                sheet.paragraph(item, BODY)
            sheet.y += GAP
    _heading(sheet, "References")
    for number, reference in enumerate(manuscript.references, 1):
        sheet.reserve(3 * SMALL.line_height)
        sheet.paragraph(f"[{number}] {reference}", SMALL, hanging=14)
        sheet.y += GAP / 2
    return sheet.to_bytes()


def _front_matter(sheet: Sheet, manuscript: Manuscript) -> None:
    sheet.centred(manuscript.title, TITLE)
    sheet.y += 2 * GAP
    sheet.centred(", ".join(manuscript.authors), AUTHORS)
    for line, style in ((manuscript.affiliation, SMALL), (manuscript.date, SMALL), (NOTICE, NOTE)):
        sheet.y += GAP
        sheet.centred(line, style)
    sheet.y += 3 * GAP
    sheet.split_into(manuscript.columns)
    sheet.centred("Abstract", HEADING)
    sheet.y += GAP
    sheet.paragraph(manuscript.abstract, BODY, inset=28 if manuscript.columns == 1 else 10)
    sheet.y += GAP


def _heading(sheet: Sheet, text: str) -> None:
    sheet.y += GAP
    sheet.reserve(HEADING.line_height + GAP + 2 * BODY.line_height)
    sheet.paragraph(text, HEADING)
    sheet.y += GAP


def _table(sheet: Sheet, table: SampleTable) -> None:
    sheet.y += GAP
    sheet.reserve(_caption_height(sheet, table.caption) + len(table.rows) * ROW_HEIGHT + 3 * GAP)
    sheet.paragraph(table.caption, SMALL)
    sheet.y += GAP
    widths = [max(map(SMALL_BOLD.width, column)) for column in zip(*table.rows, strict=True)]
    space = (sheet.width - sum(widths)) / len(widths)
    sheet.rule(0.9)
    for number, row in enumerate(table.rows):
        style = SMALL if number else SMALL_BOLD
        sheet.y += 3 if number < 2 else 0
        x = sheet.left + space / 2
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            sheet.put(cell, style, x + width - style.width(cell) if column else x, sheet.y)
            x += width + space
        sheet.y += ROW_HEIGHT
        if number == 0:
            sheet.rule(0.4)
    sheet.rule(0.9)
    sheet.y += GAP


def _figure(sheet: Sheet, figure: SampleFigure) -> None:
    drawing_height = BOX_HEIGHT + LOOP_DEPTH + LABEL.line_height + 2 * GAP
    sheet.y += GAP
    sheet.reserve(drawing_height + _caption_height(sheet, figure.caption))
    pitch = (sheet.width + ARROW_LENGTH) / len(figure.steps)
    top, middle, bottom = sheet.y, sheet.y + BOX_HEIGHT / 2, sheet.y + BOX_HEIGHT
    centres = []
    for number, step in enumerate(figure.steps):
        left = sheet.left + number * pitch
        box = pymupdf.Rect(left, top, left + pitch - ARROW_LENGTH, bottom)
        centres.append(left + box.width / 2)
        sheet.page.draw_rect(box, color=INK, fill=FILL, width=0.8, radius=0.12)
        lines = LABEL.wrap(step, box.width - 6)
        for row, line in enumerate(lines):
            sheet.put_centred(line, LABEL, centres[-1], middle + (row - len(lines) / 2) * LABEL.line_height)
        if number:
            _arrow(sheet, [(left - ARROW_LENGTH, middle), (left, middle)])
    first, last, low = centres[0], centres[-1], bottom + LOOP_DEPTH
    _arrow(sheet, [(last, bottom), (last, low), (first, low), (first, bottom)])
    sheet.put_centred(figure.feedback, LABEL, (first + last) / 2, low - LABEL.line_height - 2)
    sheet.y = low + 2 * GAP
    sheet.paragraph(figure.caption, SMALL)
    sheet.y += GAP


def _arrow(sheet: Sheet, corners: list[tuple[float, float]]) -> None:
    sheet.page.draw_polyline(corners, color=INK, width=0.8)
    tip = pymupdf.Point(corners[-1])
    back = (pymupdf.Point(corners[-2]) - tip).unit * 5
    side = pymupdf.Point(back.y, -back.x) / 2
    sheet.page.draw_polyline([tip, tip + back + side, tip + back - side], color=INK, fill=INK, closePath=True)


def _caption_height(sheet: Sheet, caption: str) -> float:
    return len(SMALL.wrap(caption, sheet.width)) * SMALL.line_height
