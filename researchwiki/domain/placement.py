"""Where the words of a text are printed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

Box = tuple[float, float, float, float]  # left, top, right, bottom, in points from the page's top left corner


class Piece(NamedTuple):
    """The part of a quote that is on one printed line, or in one cell."""

    page: int
    box: Box


class Word(NamedTuple):
    """A word starts at `start` in its block's text. Its box reaches to the next word of its line."""

    start: int
    page: int
    box: Box


class Line(NamedTuple):
    """Where a block's text from `start` up to the next line's start is printed."""

    start: int
    page: int
    box: Box
    # From each word to the next, the characters and the whole points: "4 21 9 40". One string is quick to load.
    steps: str = ""

    @classmethod
    def of(cls, start: int, page: int, box: Box, later_words: Iterable[tuple[int, float]]) -> "Line":
        """Each word after the first is given by its start in the block's text and its left edge."""
        steps, offset, edge = [], start, box[0]
        for word_start, left in later_words:
            if word_start > offset and edge + 1 <= left < box[2]:
                steps.append(f"{word_start - offset} {int(left - edge)}")
                offset, edge = word_start, edge + int(left - edge)
        return cls(start, page, box, " ".join(steps))

    def words(self) -> Iterator[Word]:
        """A line with no steps is one word."""
        start, (left, top, right, bottom) = self.start, self.box
        steps = map(int, self.steps.split())
        for characters, points in zip(steps, steps, strict=True):
            yield Word(start, self.page, (left, top, round(left + points, 1), bottom))
            start, left = start + characters, round(left + points, 1)
        yield Word(start, self.page, (left, top, right, bottom))


_Part = TypeVar("_Part", Line, Word)


def lines_of(words: Iterable[Word]) -> tuple[Line, ...]:
    """Packs words, in the order of their text. This carries the boxes of one text over to another."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _is_next_on_line(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return tuple(
        Line.of(run[0].start, run[0].page, around(word.box for word in run), ((w.start, w.box[0]) for w in run[1:]))
        for run in runs
    )


def pieces_of(lines: Sequence[Line], start: int, end: int) -> tuple[Piece, ...]:
    """The boxes of the words that a range of the text touches, one for each line."""
    pieces = []
    for line in _touched(lines, start, end):
        pieces.append(Piece(line.page, around(word.box for word in _touched(list(line.words()), start, end))))
    return tuple(pieces)


def first_column(pieces: Sequence[Piece]) -> Piece:
    """One box around the pieces before the first column or page break."""
    page, box = pieces[0]
    for above, piece in pairwise(pieces):
        if piece.page != page or piece.box[3] < above.box[1]:
            break
        box = around([box, piece.box])
    return Piece(page, box)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _is_next_on_line(last: Word, word: Word) -> bool:
    return (last.page, last.box[1], last.box[3]) == (word.page, word.box[1], word.box[3]) and last.box[0] <= word.box[0]


def _touched(parts: Sequence[_Part], start: int, end: int) -> list[_Part]:
    """Each part runs up to the start of the next."""
    first = max((n for n, part in enumerate(parts) if part.start <= start), default=0)
    return [part for part in parts[first:] if part.start < max(end, start + 1)]
