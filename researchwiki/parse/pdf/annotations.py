"""The highlights and comments that a reader has left in a PDF."""

import pymupdf

from researchwiki.domain.document import Highlight
from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.spelling import Speller

_MARKING = (pymupdf.PDF_ANNOT_HIGHLIGHT, pymupdf.PDF_ANNOT_UNDERLINE, pymupdf.PDF_ANNOT_SQUIGGLY)
_WRITING = (pymupdf.PDF_ANNOT_TEXT, pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_SQUARE, pymupdf.PDF_ANNOT_INK)


def take_annotations(source: pymupdf.Page) -> list[tuple[list[str], str]]:
    """The marked lines and the note of each annotation.

    Removes them from the page in memory, because MuPDF would read a typed comment as the author's text.
    """
    found = [
        (annotation.xref, _marked_corners(annotation), annotation.info["content"])
        for annotation in source.annots(types=(*_MARKING, *_WRITING))
    ]
    for xref in [annotation.xref for annotation in source.annots()]:  # a stamp or an arrow can bear text too
        source.delete_annot(source.load_annot(xref))
    words = source.get_text("words") if found else []
    marks = []
    for _, corners, note in found:
        quads = [corners[start : start + 4] for start in range(0, len(corners) - 3, 4)]
        boxes = [Rect(*pymupdf.Quad(quad).rect) for quad in quads]
        lines = [" ".join(word[4] for word in words if box.holds(Rect(*word[:4]))) for box in boxes]
        marks.append(([tidy(printable(line)) for line in lines], tidy(printable(note))))
    return marks


def _marked_corners(annotation: pymupdf.Annot) -> list[tuple[float, float]]:
    """Four for each marked line."""
    return list(annotation.vertices or ()) if annotation.type[0] in _MARKING else []


def highlights_from(marks: list[tuple[list[str], str]], page: int, speller: Speller) -> list[Highlight]:
    return [Highlight(text=speller.join(lines), note=note, page=page) for lines, note in marks if note or any(lines)]
