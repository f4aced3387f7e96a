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
_REACH = 14  # points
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
                if not (clip := pymupdf.Rect(place.box) & page.rect).is_empty:
                    crops[place] = _png(drawn, clip)
    return crops


def _png(drawn: pymupdf.DisplayList, clip: pymupdf.Rect) -> bytes:
    """A tall bracket reaches out of its box, so the picture goes on up and down to the next blank row."""
    zoom = min(_ZOOM, _LONGEST_SIDE / max(clip.width, clip.height))
    wider = clip + pymupdf.Rect(-_MARGIN, -_REACH, _MARGIN, _REACH)
    grey = drawn.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, clip=wider)
    levels, blank = grey.samples.translate(_FOUR_GREYS), b"\xff" * grey.width
    blanks = [row for row in range(grey.height) if levels.startswith(blank, row * grey.width)]
    top, bottom = (min(max(0, round(edge * zoom) - grey.y), grey.height - 1) for edge in (clip.y0, clip.y1))
    top = max((row for row in blanks if row <= top), default=top)
    bottom = min((row for row in blanks if row >= bottom), default=bottom)
    margin = blank * round(_MARGIN * zoom)
    kept = margin + levels[top * grey.width : (bottom + 1) * grey.width] + margin
    return bytes(pymupdf.Pixmap(pymupdf.csGRAY, grey.width, len(kept) // grey.width, kept, False).tobytes("png"))
