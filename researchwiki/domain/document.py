"""One version of a source's text, as blocks that evidence can point at."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

from researchwiki.domain.base import Value
from researchwiki.domain.bundle import InPart
from researchwiki.domain.placement import Box as Box
from researchwiki.domain.placement import Line as Line
from researchwiki.domain.placement import Piece, Word, first_column, pieces_of
from researchwiki.domain.source import Highlight as Highlight
from researchwiki.domain.source import Metadata
from researchwiki.domain.table import CELL_SEPARATOR as CELL_SEPARATOR
from researchwiki.domain.table import Table as Table
from researchwiki.hashing import digest, sha256

# `front` is the title, authors and publisher's small print. `listing` is code, a prompt or the text inside a figure.
BlockKind = Literal["heading", "paragraph", "table", "caption", "equation", "reference", "footnote", "front", "listing"]


class Block(Value):
    id: str = ""  # set by `Document.assemble`
    kind: BlockKind
    text: str  # plain text; only tables and listings hold line breaks
    section: tuple[str, ...] = ()  # the headings above it, outermost first; a heading's path ends with itself
    page: int | None = None  # from 1
    box: Box | None = None
    lines: tuple[Line, ...] = ()
    seconds: float | None = None  # in place of a page, in a transcript
    cues: tuple[tuple[int, float], ...] = ()  # where in the text each subtitle begins, and at which second
    confidence: float = 1.0
    pictured: bool = False  # its text is not to be trusted, so the snapshot shows `box` as a crop of the PDF
    table: Table | None = None
    part: InPart | None = None  # in place of a page, in a supplement

    @property
    def place(self) -> Piece | None:
        return Piece(self.page, self.box) if self.page and self.box else None

    def second_at(self, position: int) -> float | None:
        return next((second for start, second in reversed(self.cues) if start <= position), self.seconds)

    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words()]

    def pieces(self, start: int, end: int) -> tuple[Piece, ...]:
        """Where a range of the text is printed, line by line. With no lines, that is the whole block."""
        return pieces_of(self.lines, start, end) or ((self.place,) if self.place else ())

    def locate(self, start: int, end: int) -> tuple[int | None, Box | None]:
        """The page on which a range of the text begins, and the box around its words in that column."""
        pieces = self.pieces(start, end)
        return first_column(pieces) if pieces else (self.page, None)


class Figure(Value):
    page: int
    box: Box
    caption: str

    @property
    def number(self) -> str:
        """As its caption gives it, such as `3`, `S2` or `4.1`."""
        found = re.search(r"(?:\b[A-Z]\.?)?\d+(?:\.\d+)?", self.caption[:30])
        return found[0] if found else ""


def text_hash(blocks: Iterable[Block]) -> str:
    return sha256("\n".join(" ".join(block.text.split()) for block in blocks))


class Document(Value):
    blocks: tuple[Block, ...]
    original_sha256: str
    text_sha256: str
    parser: str  # name and revision, such as `pdf/1`
    page_count: int | None = None
    metadata: Metadata = Metadata()  # what the text says about itself
    figure: Figure | None = None  # the main one
    figures: tuple[Figure, ...] = ()  # all, in reading order
    highlights: tuple[Highlight, ...] = ()
    abstract_only: bool = False

    @classmethod
    def assemble(cls, blocks: Iterable[Block], *, original: bytes, parser: str, **fields: Any) -> "Document":
        """Gives each block an id that lasts as long as its text does, wherever it moves."""
        seen: Counter[str] = Counter()
        named = []
        for block in blocks:
            text = " ".join(block.text.split())
            if not text:
                continue
            name = digest(text, length=6)
            seen[name] += 1
            named.append(block.replace(id=name if seen[name] == 1 else f"{name}-{seen[name]}"))
        return cls(
            blocks=tuple(named),
            original_sha256=sha256(original),
            text_sha256=text_hash(named),
            parser=parser,
            **fields,
        )
