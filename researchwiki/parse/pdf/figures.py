"""Crops a figure out of its page."""

import pymupdf

from researchwiki.domain.document import Figure
from researchwiki.parse.pdf.opening import open_pdf

_LONGEST_SIDE = 1100  # pixels
_LARGEST_ZOOM = 3.0


def crop_figure(data: bytes, figure: Figure) -> bytes:
    """The figure as a PNG, vector drawings included."""
    with open_pdf(data) as pdf:
        clip = pymupdf.Rect(figure.box)
        zoom = min(_LARGEST_ZOOM, _LONGEST_SIDE / max(clip.width, clip.height))
        picture = pdf[figure.page - 1].get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip, annots=False)
        return bytes(picture.tobytes("png"))
