"""Mends fonts of signs that name the wrong characters, such as one whose `=` is copied as `5`.

Nothing in such a file tells the truth but the glyph, so the glyph is looked at.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import pymupdf

from researchwiki.parse.pdf.characters import folded, printable
from researchwiki.parse.pdf.pages import Page

_WORD = re.compile(r"[A-Za-z]{3}|\d{3}")
_TEX_FONT = re.compile(r"CM[A-Z]+\d|MS[AB]M\d|EU[A-Z]{2}\d|RSFS\d|LM[A-Z]|SF[A-Z]{2}\d", re.IGNORECASE)  # named rightly
_MOST_SIGNS = 40  # of one font
_MOST_CODES = 256
_MOST_FONTS = 30
_LONGEST_NAME = 18  # MuPDF cuts a font's name short
_CODES = re.compile(rb"beginbf(char|range)(.*?)endbf", re.DOTALL)
_HEX = re.compile(rb"\[[^\]]*\]|<[0-9A-Fa-f]+>")


@dataclass
class _Use:
    pages: set[int] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)


def mend_sign_fonts(pdf: pymupdf.Document, pages: list[Page]) -> set[int]:
    """Corrects the fonts in memory, and returns the numbers of the pages to read again."""
    suspects = _suspects(pages)
    uses: dict[int, _Use] = {}
    for number in sorted({number for use in suspects.values() for number in use.pages}):
        for xref, file_type, _, name, *_ in pdf.get_page_fonts(number - 1):
            if file_type != "n/a" and (use := suspects.get(_key(name))):
                uses[xref] = use
    mended = [use for xref, use in list(uses.items())[:_MOST_FONTS] if _mend(pdf, xref, set("".join(use.texts)))]
    if mended:
        pymupdf.TOOLS.store_shrink(100)  # where the fonts are kept as they were first read
    return {number for use in mended for number in use.pages}


def _suspects(pages: list[Page]) -> dict[str, _Use]:
    """Fonts that spell no word, and that name a character of the keyboard or none."""
    uses: defaultdict[str, _Use] = defaultdict(_Use)
    for page in pages:
        for font, text in page.font_texts:
            uses[_key(font)].texts.add(text)
            uses[_key(font)].pages.add(page.number)
    return {
        font: use
        for font, use in uses.items()
        if not (_TEX_FONT.match(font) or any(map(_WORD.search, use.texts)))
        and any(map(_is_doubtful, "".join(use.texts)))
    }


def _key(font: str) -> str:
    """The same for a font's name in the file, which may begin with the tag of a subset, and for MuPDF's."""
    return folded(font.rpartition("+")[2])[:_LONGEST_NAME]


def _is_doubtful(character: str) -> bool:
    """A font that names `≤` or `α` knows what it holds."""
    return character != " " and (ord(character) < 0x100 or not printable(character).strip())


def _mend(pdf: pymupdf.Document, xref: int, used: set[str]) -> bool:
    from researchwiki.parse.pdf.glyph_shapes import shapes_in_row, true_sign

    codes = _codes(pdf, xref)
    if not 0 < len(codes) <= _MOST_CODES:
        return False
    with pymupdf.open() as scratch:
        mupdf = pymupdf.mupdf
        original = mupdf.pdf_new_indirect(mupdf.pdf_specifics(pdf.this), xref, 0)
        font = mupdf.pdf_graft_object(mupdf.pdf_specifics(scratch.this), original).pdf_to_num()
        names = dict(zip(codes, _named(_row_of(scratch, font, codes), len(codes)), strict=True))
        doubted = [code for code, name in names.items() if name in used and _is_doubtful(name)][:_MOST_SIGNS]
        shapes = zip(doubted, shapes_in_row(_row_of(scratch, font, doubted)), strict=True) if doubted else ()
    signs = {
        code: sign for code, shape in shapes if shape and (sign := true_sign(shape, printable(names[code]).strip()))
    }
    if signs:
        _name_anew(pdf, xref, (names | signs).items(), digits=len(codes[0]))
    return bool(signs)


def _codes(pdf: pymupdf.Document, xref: int) -> list[str]:
    """In hexadecimal, the codes for which the font has a glyph."""
    mupdf = pymupdf.mupdf
    font = mupdf.pdf_load_object(mupdf.pdf_specifics(pdf.this), xref)
    widths, first = font.pdf_dict_gets("Widths"), font.pdf_dict_gets("FirstChar").pdf_to_int()
    kind, table = pdf.xref_get_key(xref, "ToUnicode")
    if kind != "xref":
        return [f"{first + n:02x}" for n in range(min(widths.pdf_array_len(), 256)) if widths.pdf_array_get_real(n)]
    codes: list[int] = []
    digits = 2 if widths.pdf_is_array() else 4
    for form, listed in _CODES.findall(pdf.xref_stream(int(table.split()[0])) or b""):
        fields = _HEX.findall(listed)
        firsts, lasts = (fields[::2], fields[::2]) if form == b"char" else (fields[::3], fields[1::3])
        for low, high in zip(firsts, lasts, strict=False):
            if low.startswith(b"<") and high.startswith(b"<"):
                codes += range(int(low[1:-1], 16), int(high[1:-1], 16) + 1)[:256]
    used = (
        code for code in codes if digits == 4 or (0 <= code - first < 256 and widths.pdf_array_get_real(code - first))
    )
    return [f"{code:0{digits}x}" for code in used]


def _row_of(scratch: pymupdf.Document, font: int, codes: list[str]) -> pymupdf.Page:
    """A page with each glyph alone in a cell."""
    from researchwiki.parse.pdf.glyph_shapes import CELL, EM, ORIGIN

    page = scratch.new_page(width=CELL * len(codes), height=CELL)
    shown = (
        f"BT /F {EM} Tf {n * CELL + ORIGIN[0]} {CELL - ORIGIN[1]} Td <{code}> Tj ET" for n, code in enumerate(codes)
    )
    scratch.xref_set_key(page.xref, "Resources", f"<</Font<</F {font} 0 R>>>>")
    scratch.xref_set_key(page.xref, "Contents", _stream(scratch, "\n".join(shown)))
    return page


def _named(row: pymupdf.Page, count: int) -> list[str]:
    named = [""] * count
    for block in row.get_text("rawdict", flags=pymupdf.TEXT_INHIBIT_SPACES | pymupdf.TEXT_CLIP)["blocks"]:
        for line in block["lines"]:
            for character in (character for span in line["spans"] for character in span["chars"]):
                named[min(count - 1, max(0, int(character["origin"][0] * count / row.rect.width)))] += character["c"]
    return named


def _name_anew(pdf: pymupdf.Document, xref: int, signs: Iterable[tuple[str, str]], digits: int) -> None:
    pairs = [f"<{code}> <{sign.encode('utf-16-be', 'replace').hex()}>" for code, sign in signs if sign]
    table = (
        f"begincmap 1 begincodespacerange <{'0' * digits}> <{'f' * digits}> endcodespacerange "
        f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap"
    )
    pdf.xref_set_key(xref, "ToUnicode", _stream(pdf, table))


def _stream(pdf: pymupdf.Document, content: str) -> str:
    xref = pdf.get_new_xref()
    pdf.update_object(xref, "<<>>")
    pdf.update_stream(xref, content.encode())
    return f"{xref} 0 R"
