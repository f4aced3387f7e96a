"""Lists the figures, chooses the main one, and crops them out of their pages."""

import re
from collections.abc import Sequence

import pymupdf

from researchwiki.domain.document import Figure
from researchwiki.parse.pdf.floats import Picture
from researchwiki.parse.pdf.opening import open_pdf
from researchwiki.parse.pdf.pages import Page, turn_upright
from researchwiki.parse.pdf.spelling import Speller

_LONGEST_SIDE = 1100  # pixels
_SIDES_FOR_A_MODEL = (1000, 700, 500, 350)  # the first at which the file is small enough
_MOST_BYTES = 200_000  # so that a batch of 200 papers stays within its 256 MB
_LARGEST_ZOOM = 3.0
_OVERVIEW = re.compile(
    r"\b(overview|architecture|framework|pipeline|workflow|schematic|(our|proposed) (method|approach|system))\b",
    re.IGNORECASE,
)
_OPENING = 80  # characters of a caption, in which it says what the figure is
_CANDIDATES = 4  # a later overview is of a detail


def figures_of(pictures: list[Picture], pages: list[Page], speller: Speller) -> tuple[Figure, ...]:
    return tuple(
        Figure(
            page=picture.caption.page,
            box=picture.box.grown(2).rounded(),
            caption=speller.join(line.text for line in picture.caption.lines),
        )
        for picture in pictures
        if picture.box.width > 40
        and any(picture.box.is_near(drawing, 0) for drawing in pages[picture.caption.page - 1].drawings)
    )


def main_figure(figures: Sequence[Figure]) -> Figure | None:
    """The early figure that gives an overview, or else the first."""
    overviews = [figure for figure in figures[:_CANDIDATES] if _OVERVIEW.search(figure.caption[:_OPENING])]
    return next(iter(overviews or figures), None)


def crop_figure(data: bytes, figure: Figure, longest_side: int = _LONGEST_SIDE) -> bytes:
    """The figure as a PNG, vector drawings included."""
    with open_pdf(data) as pdf:
        clip = pymupdf.Rect(figure.box)
        zoom = min(_LARGEST_ZOOM, longest_side / max(clip.width, clip.height))
        page = pdf[figure.page - 1]
        turn_upright(page)
        picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip, annots=False)
        return bytes(picture.tobytes("png"))


def crop_for_model(data: bytes, figures: Sequence[Figure]) -> list[bytes]:
    crops = []
    for figure in figures:
        for side in _SIDES_FOR_A_MODEL:
            if len(png := crop_figure(data, figure, side)) <= _MOST_BYTES:
                break
        crops.append(png)
    return crops
