"""Pictures of the blocks whose text is not to be trusted, small enough for a vault that is synced."""

from collections import defaultdict
from collections.abc import Iterable

import pymupdf

from researchwiki.domain.document import Block
from researchwiki.domain.placement import Piece
from researchwiki.parse.pdf.opening import open_pdf
from researchwiki.parse.pdf.pages import turn_upright

_ZOOM = 2.5
_LONGEST_SIDE = 1400  # pixels
_MARGIN = 2  # points
_FOUR_GREYS = bytes(round(level / 85) * 85 for level in range(256))  # halves the file, and print still looks smooth


def crop_blocks(data: bytes, blocks: Iterable[Block]) -> dict[Piece, bytes]:
    """A PNG for the place of each block."""
    places: defaultdict[int, list[Piece]] = defaultdict(list)
    for block in blocks:
        if block.place:
            places[block.place.page].append(block.place)
    crops = {}
    with open_pdf(data) as pdf:
        for number, on_page in places.items():
            page = pdf[number - 1]
            turn_upright(page)
            drawn = page.get_displaylist(annots=False)
            for place in on_page:
                clip = (pymupdf.Rect(place.box) + pymupdf.Rect(-1, -1, 1, 1) * _MARGIN) & page.rect
                if not clip.is_empty:
                    crops[place] = _png(drawn, clip)
    return crops


def _png(drawn: pymupdf.DisplayList, clip: pymupdf.Rect) -> bytes:
    zoom = min(_ZOOM, _LONGEST_SIDE / max(clip.width, clip.height))
    grey = drawn.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, clip=clip)
    levels = grey.samples.translate(_FOUR_GREYS)
    return bytes(pymupdf.Pixmap(pymupdf.csGRAY, grey.width, grey.height, levels, False).tobytes("png"))
