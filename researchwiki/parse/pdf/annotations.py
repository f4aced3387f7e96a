"""The highlights and comments that a reader has left in a PDF."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pymupdf

from researchwiki.domain.document import Block, Box, Highlight
from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.opening import open_pdf
from researchwiki.parse.pdf.spelling import Speller

_MARKING = (pymupdf.PDF_ANNOT_HIGHLIGHT, pymupdf.PDF_ANNOT_UNDERLINE, pymupdf.PDF_ANNOT_SQUIGGLY)
_WRITING = (pymupdf.PDF_ANNOT_TEXT, pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_SQUARE, pymupdf.PDF_ANNOT_INK)


class Mark(NamedTuple):
    page: int
    box: Rect  # of its first marked line, or of a note
    lines: list[str]
    note: str


def read_highlights(data: bytes, blocks: Sequence[Block]) -> tuple[Highlight, ...]:
    """For a PDF whose text was read before, into `blocks`."""
    with open_pdf(data) as pdf:
        marks = [mark for source in pdf.pages() for mark in take_annotations(source)]
        lines = (tidy(printable(line)) for source in pdf.pages() if marks for line in source.get_text().splitlines())
        return highlights_from(marks, blocks, Speller(lines))


def take_annotations(source: pymupdf.Page) -> list[Mark]:
    """Removes them from the page in memory, because MuPDF would read a typed comment as the author's text."""
    found = [
        (_marked_boxes(annotation), annotation.rect, annotation.info["content"])
        for annotation in source.annots(types=(*_MARKING, *_WRITING))
    ]
    for xref in [annotation.xref for annotation in source.annots()]:  # a stamp or an arrow can bear text too
        source.delete_annot(source.load_annot(xref))
    words = source.get_text("words") if found else []
    marks = []
    for boxes, whole, note in found:
        lines = [" ".join(word[4] for word in words if box.holds(Rect(*word[:4]))) for box in boxes]
        first = Rect(*(pymupdf.Rect(boxes[0] if boxes else whole) * source.rotation_matrix))
        marks.append(Mark(source.number + 1, first, [tidy(printable(line)) for line in lines], tidy(printable(note))))
    return marks


def _marked_boxes(annotation: pymupdf.Annot) -> list[Rect]:
    """One for each marked line."""
    corners = list(annotation.vertices or ()) if annotation.type[0] in _MARKING else []
    return [Rect(*pymupdf.Quad(corners[start : start + 4]).rect) for start in range(0, len(corners) - 3, 4)]


def highlights_from(marks: list[Mark], blocks: Sequence[Block], speller: Speller) -> tuple[Highlight, ...]:
    """In reading order. A file lists them in the order in which they were made."""
    printed: dict[int, list[Box]] = {mark.page: [] for mark in marks}
    for line in (line for block in blocks for line in block.lines if line.page in printed):
        printed[line.page].append(line.box)

    def position(mark: Mark) -> tuple[float, ...]:
        x, y = mark.box.mid_x, mark.box.mid_y
        distances = [math.hypot(max(b[0] - x, x - b[2], 0), max(b[1] - y, y - b[3], 0)) for b in printed[mark.page]]
        return mark.page, distances.index(min(distances)) if distances else round(y), mark.box.left

    said = sorted((mark for mark in marks if mark.note or any(mark.lines)), key=position)
    return tuple(Highlight(text=speller.join(mark.lines), note=mark.note, page=mark.page) for mark in said)
