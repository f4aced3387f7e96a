"""Tells which sign a glyph shows, by its likeness to those of the fonts that come with PyMuPDF."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray

EM = 48  # pixels
CELL = 3 * EM  # the side of the square in which a glyph is drawn
ORIGIN = (EM // 2, 3 * EM // 2)

_SIGNS = "=±×−+<>≤≥~≈≠≡÷°′·•∞∝→←↔↑↓∈∑∏∫√∂∇()[]/%©®†‡✓✗αβγδεζηθκλμνξπρστφχψωΓΔΘΛΞΦΨΩ"
_FONTS = ("tiro", "tiit", "tibo", "helv", "symb", "zadb")
_GRID = 14
_ALIKE = 0.8  # a sign must be so like the glyph
_CLEARLY = 0.2  # and by so much more than the character that the PDF names


class Shape(NamedTuple):
    ink: NDArray[np.float64]  # stretched to a square, with a mean of 0 and a length of 1
    width: float  # in ems
    height: float
    middle: float  # from the top of the cell

    def likeness(self, other: "Shape") -> float:
        """1 for the same shape, place and size. A comma is much like a prime, and a dot like a bullet."""
        stretch = sum(abs(math.log((a + 0.1) / (b + 0.1))) for a, b in zip(self[1:3], other[1:3], strict=True))
        return float(self.ink @ other.ink) - 0.2 * stretch - 0.4 * abs(self.middle - other.middle)


def shapes_in_row(page: pymupdf.Page) -> list[Shape | None]:
    """Of a page that is one row of cells."""
    ink = _ink(page.get_pixmap(colorspace=pymupdf.csGRAY))
    return [_shape(ink[:, left : left + CELL]) for left in range(0, ink.shape[1], CELL)]


def true_sign(shape: Shape, named: str) -> str | None:
    """The sign that a glyph shows, if that is clearly not the character that its font names."""
    own = max((shape.likeness(model) for model in _models(named)), default=0.0)
    if own > 1 - _CLEARLY:
        return None
    best, sign = max((shape.likeness(model), sign) for sign in _SIGNS for model in _models(sign))
    return sign if best > max(_ALIKE, own + _CLEARLY) else None


@cache
def _models(character: str) -> list[Shape]:
    glyphs = [(font, font.has_glyph(ord(character))) for font in _fonts()] if character else []
    shapes = (_shape(_drawn(font, glyph)) for font, glyph in glyphs if glyph)
    return [shape for shape in shapes if shape]


def _drawn(font: pymupdf.Font, glyph: int) -> NDArray[np.float64]:
    mupdf = pymupdf.mupdf
    picture = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, CELL, CELL), False)
    picture.clear_with(255)
    text = mupdf.FzText()
    mupdf.fz_show_glyph(text, font.this, mupdf.FzMatrix(EM, 0, 0, -EM, *ORIGIN), glyph, 0, 0, 0, 0, 0)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), picture.this)
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), mupdf.fz_device_gray(), [0.0], 1, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    return _ink(picture)


def _ink(picture: pymupdf.Pixmap) -> NDArray[np.float64]:
    return 1 - np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width) / 255


@cache
def _fonts() -> list[pymupdf.Font]:
    return [pymupdf.Font(name) for name in _FONTS]


def _shape(ink: NDArray[np.float64]) -> Shape | None:
    rows, columns = (np.flatnonzero(ink.max(axis=axis) > 0.3) for axis in (1, 0))
    if not len(rows):
        return None
    # The margin gives a bar a shape, where it would otherwise be an even square.
    cut = np.pad(ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 2)
    small = (_shrinker(cut.shape[0]) @ cut @ _shrinker(cut.shape[1]).T).ravel()
    small -= small.mean()
    width, height = (columns[-1] - columns[0] + 1) / EM, (rows[-1] - rows[0] + 1) / EM
    return Shape(small / np.linalg.norm(small), width, height, (rows[0] + rows[-1]) / 2 / EM)


@cache
def _shrinker(size: int) -> NDArray[np.float64]:
    """Blurs as it shrinks, so that the weight of a stroke matters little."""
    distances = np.linspace(0, _GRID - 1, size)[None, :] - np.arange(_GRID)[:, None]
    weights = np.exp(-(distances**2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
