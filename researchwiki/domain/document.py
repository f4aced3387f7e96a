"""One version of a source's text, as blocks that evidence can point at."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from researchwiki.domain.base import Value
from researchwiki.domain.source import Highlight as Highlight
from researchwiki.domain.source import Metadata
from researchwiki.domain.table import CELL_SEPARATOR as CELL_SEPARATOR
from researchwiki.domain.table import Table as Table
from researchwiki.hashing import digest, sha256

# `front` is the title, authors and publisher's small print. `listing` is code, a prompt or the text inside a figure.
BlockKind = Literal["heading", "paragraph", "table", "caption", "equation", "reference", "footnote", "front", "listing"]
Box = tuple[float, float, float, float]  # left, top, right, bottom, in points from the page's top left corner


class Line(NamedTuple):
    """Where a block's text from `start` up to the next line's start is printed."""

    start: int
    page: int
    box: Box


class Block(Value):
    id: str = ""  # set by `Document.assemble`
    kind: BlockKind
    text: str  # plain text; only tables and listings hold line breaks
    section: tuple[str, ...] = ()  # the headings above it, outermost first; a heading's path ends with itself
    page: int | None = None  # from 1
    box: Box | None = None
    lines: tuple[Line, ...] = ()
    seconds: float | None = None  # in place of a page, in a transcript
    confidence: float = 1.0
    table: Table | None = None

    def locate(self, start: int, end: int) -> tuple[int | None, Box | None]:
        """The page on which a range of the text begins, and the box around its lines there."""
        first = max((n for n, line in enumerate(self.lines) if line.start <= start), default=None)
        if first is None:
            return self.page, self.box
        page, (left, top, right, bottom) = self.lines[first].page, self.lines[first].box
        for line in self.lines[first + 1 :]:
            # A line above the first one is in the next column.
            if line.start >= end or line.page != page or line.box[3] < top:
                break
            left, right, bottom = min(left, line.box[0]), max(right, line.box[2]), max(bottom, line.box[3])
        return page, (left, top, right, bottom)


class Figure(Value):
    page: int
    box: Box
    caption: str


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
