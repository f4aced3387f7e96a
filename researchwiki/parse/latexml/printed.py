"""The words of a PDF in the order in which they were set, and which of them the HTML has accounted for."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from string import digits
from typing import NamedTuple

from researchwiki.domain.placement import Box, Line, Piece, around
from researchwiki.parse.pdf.opening import open_pdf
from researchwiki.parse.pdf.pages import turn_upright

KEY = 10  # letters, by which a place in the PDF is looked up
_NO_LETTER = re.compile(r"[\W_]+")
_BAND = 4  # points


class PrintedWord(NamedTuple):
    text: str
    page: int
    box: Box


@lru_cache(maxsize=20_000)
def letters_of(text: str) -> str:
    """All that two readings of a text agree on: no spaces, signs, accents, ligatures or case."""
    return _NO_LETTER.sub("", text if text.isascii() else unicodedata.normalize("NFKD", text).replace("ı", "i")).lower()


def printed_words(pdf: bytes) -> Iterator[PrintedWord]:
    with open_pdf(pdf) as document:
        for number, page in enumerate(document.pages(), 1):
            words = page.get_text("words")
            upright = [right - left > bottom - top for left, top, right, bottom, text, *_ in words if len(text) > 4]
            if page.rotation or sum(upright) < len(upright) / 2:
                turn_upright(page)  # as the PDF's own reader does
                words = page.get_text("words")
            for left, top, right, bottom, text, *_ in words:
                yield PrintedWord(text, number, (round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)))


class Spelled:
    """Words as one string of letters."""

    def __init__(self, words: Sequence[str]) -> None:
        self.of_word = words
        self.letters = "".join(words)
        self.starts = [0, *accumulate(map(len, words))]  # of each word, and the end
        self.word_at = [number for number, word in enumerate(words) for _ in word]


class Print(Spelled):
    def __init__(self, words: Iterable[PrintedWord]) -> None:
        self.words = list(words)
        super().__init__([letters_of(word.text) for word in self.words])
        self.claimed = bytearray(len(self.words))
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        # A footnote's number is set close to its first word.
        past_digits = (end - len(word.lstrip(digits)) for word, end in zip(self.of_word, self.starts[1:], strict=True))
        for start in sorted({*self.starts, *past_digits}):
            self._places[self.letters[start : start + KEY]].append(start)

    def claim(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.claimed[number] = True

    def places(self, key: str, near: int, most: int) -> list[int]:
        """Where a word starts with these `KEY` letters."""
        found = self._places.get(key, [])
        middle = bisect_left(found, near)
        return found[max(0, middle - most // 2) : middle + most // 2]

    def follows_on_line(self, first: int, second: int) -> bool:
        (_, page, one), (_, other_page, other) = self.words[first], self.words[second]
        overlap = min(one[3], other[3]) - max(one[1], other[1])
        is_level = overlap > 0.3 * min(one[3] - one[1], other[3] - other[1])
        return page == other_page and is_level and other[0] >= one[0] - 2

    def piece(self, numbers: Iterable[int]) -> Piece:
        """Around those of the words that are on the first one's page."""
        words = [self.words[number] for number in numbers]
        return Piece(words[0].page, around(word.box for word in words if word.page == words[0].page))

    def lines(self, printed: Sequence[tuple[int, int]]) -> tuple[Line, ...]:
        """Takes offsets in a text, each with the word that is printed there."""
        runs: list[list[tuple[int, int]]] = []
        for offset, number in printed:
            if runs and self.follows_on_line(runs[-1][-1][1], number):
                runs[-1].append((offset, number))
            else:
                runs.append([(offset, number)])
        return tuple(map(self._line, runs))

    def within(self, piece: Piece) -> list[int]:
        """The words whose middle is in a box."""
        left, top, right, bottom = piece.box
        bands = range(int(max(top, 0) // _BAND), int(min(bottom, 20_000) // _BAND) + 1)
        near = ((n, self.words[n].box) for band in bands for n in self._bands.get((piece.page, band), ()))
        return [
            n for n, box in near if left <= (box[0] + box[2]) / 2 <= right and top <= (box[1] + box[3]) / 2 <= bottom
        ]

    def _line(self, run: list[tuple[int, int]]) -> Line:
        words = [self.words[number] for _, number in run]
        left, _, right, _ = around(word.box for word in words)
        _, top, _, bottom = max(words, key=lambda word: len(word.text)).box  # a large sign reaches into other lines
        later = ((offset, word.box[0]) for (offset, _), word in zip(run[1:], words[1:], strict=True))
        return Line.of(run[0][0], words[0].page, (left, top, right, bottom), later)

    @cached_property
    def _bands(self) -> dict[tuple[int, int], list[int]]:
        bands = defaultdict(list)
        for number, (_, page, box) in enumerate(self.words):
            bands[page, int((box[1] + box[3]) / 2 // _BAND)].append(number)
        return bands
