"""Chooses the main figure, and crops it out of its page."""

import re

import pymupdf

from researchwiki.domain.document import Figure
from researchwiki.parse.pdf.floats import Picture
from researchwiki.parse.pdf.opening import open_pdf
from researchwiki.parse.pdf.pages import Page, turn_upright
from researchwiki.parse.pdf.spelling import Speller

_LONGEST_SIDE = 1100  # pixels
_LARGEST_ZOOM = 3.0
_OVERVIEW = re.compile(
    r"\b(overview|architecture|framework|pipeline|workflow|schematic|(our|proposed) (method|approach|system))\b",
    re.IGNORECASE,
)
_OPENING = 80  # characters of a caption, in which it says what the figure is
_CANDIDATES = 4  # a later overview is of a detail


def main_figure(pictures: list[Picture], pages: list[Page], speller: Speller) -> Figure | None:
    """The early figure that gives an overview, or else the first."""
    drawn = [
        picture
        for picture in pictures
        if picture.box.width > 40
        and any(picture.box.is_near(drawing, 0) for drawing in pages[picture.caption.page - 1].drawings)
    ]
    if not drawn:
        return None
    overviews = [picture for picture in drawn[:_CANDIDATES] if _OVERVIEW.search(picture.caption.text[:_OPENING])]
    chosen = (overviews or drawn)[0]
    caption = speller.join(line.text for line in chosen.caption.lines)
    return Figure(page=chosen.caption.page, box=chosen.box.grown(2).rounded(), caption=caption)


def crop_figure(data: bytes, figure: Figure) -> bytes:
    """The figure as a PNG, vector drawings included."""
    with open_pdf(data) as pdf:
        clip = pymupdf.Rect(figure.box)
        zoom = min(_LARGEST_ZOOM, _LONGEST_SIDE / max(clip.width, clip.height))
        page = pdf[figure.page - 1]
        turn_upright(page)
        picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip, annots=False)
        return bytes(picture.tobytes("png"))
