"""Pages that fill with lines of text, column by column."""

from dataclasses import dataclass
from functools import cache

import pymupdf

PAGE_WIDTH, PAGE_HEIGHT = 612, 792
TOP, BOTTOM = 76, 716
GUTTER = 22
LEADING = 1.25
WIDEST_STRETCH = 0.5  # of the type size: a line that needs wider gaps stays ragged


@dataclass(frozen=True)
class TextStyle:
    size: float
    font: str = "Times-Roman"

    @property
    def line_height(self) -> float:
        return self.size * LEADING

    def width(self, text: str) -> float:
        return sum(_advance(self.font, character) for character in text) * self.size

    def wrap(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines


class Sheet:
    """`left`, `width` and `y` are the current column and the top of its free space."""

    y: float
    _top: float  # of each column on this page

    def __init__(self, margin: float) -> None:
        self.document = pymupdf.open()
        self._margin = margin
        self._columns = 1
        self._new_page()

    @property
    def width(self) -> float:
        return (PAGE_WIDTH - 2 * self._margin - GUTTER * (self._columns - 1)) / self._columns

    @property
    def left(self) -> float:
        return self._margin + self._column * (self.width + GUTTER)

    def split_into(self, columns: int) -> None:
        self._columns = columns
        self._top = self.y

    def reserve(self, height: float) -> None:
        """Moves to the next column unless this much fits in the current one."""
        if self.y + height <= BOTTOM:
            return
        if self._column + 1 < self._columns:
            self._column += 1
            self.y = self._top
        else:
            self._finish_page()
            self._new_page()

    def put(self, text: str, style: TextStyle, x: float, top: float) -> None:
        self._writer.append((x, top + style.size), text, font=_font(style.font), fontsize=style.size)

    def put_centred(self, text: str, style: TextStyle, x: float, top: float) -> None:
        self.put(text, style, x - style.width(text) / 2, top)

    def centred(self, text: str, style: TextStyle) -> None:
        for line in style.wrap(text, self.width):
            self.put_centred(line, style, self.left + self.width / 2, self.y)
            self.y += style.line_height

    def paragraph(self, text: str, style: TextStyle, *, inset: float = 0, hanging: float = 0) -> None:
        width = self.width - 2 * inset - hanging
        lines = style.wrap(text, width)
        for number, line in enumerate(lines, 1):
            self.reserve(style.line_height)
            outdent = hanging if number == 1 else 0
            slack = width + outdent - style.width(line) if number < len(lines) else 0
            self._justify(line, style, self.left + inset + hanging - outdent, slack)
            self.y += style.line_height

    def rule(self, thickness: float) -> None:
        self.page.draw_line((self.left, self.y), (self.left + self.width, self.y), width=thickness)

    def to_bytes(self) -> bytes:
        self._finish_page()
        return bytes(self.document.tobytes(garbage=3, deflate=True, no_new_id=True))

    def _justify(self, line: str, style: TextStyle, x: float, slack: float) -> None:
        *words, last = line.split()
        stretch = slack / max(len(words), 1)
        if not 0 < stretch <= WIDEST_STRETCH * style.size:
            self.put(line, style, x, self.y)
            return
        for word in words:
            self.put(f"{word} ", style, x, self.y)
            x += style.width(f"{word} ") + stretch
        self.put(last, style, x, self.y)

    def _new_page(self) -> None:
        self.page = self.document.new_page(width=PAGE_WIDTH, height=PAGE_HEIGHT)
        self._writer = pymupdf.TextWriter(self.page.rect)
        self._column = 0
        self._top = self.y = TOP

    def _finish_page(self) -> None:
        self.put_centred(str(len(self.document)), TextStyle(9), PAGE_WIDTH / 2, BOTTOM + 24)
        self._writer.write_text(self.page)


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


@cache
def _advance(font: str, character: str) -> float:
    return float(_font(font).glyph_advance(ord(character)))
