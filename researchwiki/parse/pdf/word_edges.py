"""Where each word of a printed line begins."""

import re
from array import array
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher

import pymupdf

from researchwiki.domain.placement import Line
from researchwiki.parse.pdf.characters import folded
from researchwiki.parse.pdf.lines import PrintedLine

_STOPS = "。．！？；，、"  # after which a sentence or clause begins with no space
_WORD = re.compile(rf"[^\s{_STOPS}]+")


class WordEdges:
    """The words of one page. They are kept for every page at once, so in arrays."""

    def __init__(self, textpage: pymupdf.TextPage | None = None) -> None:
        words = sorted(textpage.extractWORDS(_STOPS) if textpage else (), key=lambda word: word[1] + word[3])
        self._middles = array("f", ((word[1] + word[3]) / 2 for word in words))
        self._lefts = array("f", (word[0] for word in words))
        self._texts = [word[4] for word in words]

    def place(self, line: PrintedLine, text: str, start: int) -> Line:
        """`text` is the line as its block spells it, from `start` on."""
        spelled = list(_WORD.finditer(text))
        lefts = _paired([word[0] for word in spelled], self._on(line))
        box = line.box._replace(left=max(line.box.left, lefts.pop(0, 0))).rounded()
        return Line.of(start, line.page, box, ((start + spelled[n].start(), left) for n, left in lefts.items()))

    def _on(self, line: PrintedLine) -> list[tuple[float, str]]:
        left, top, right, bottom = line.box
        level = range(bisect_left(self._middles, top), bisect_right(self._middles, bottom))
        return sorted((self._lefts[n], self._texts[n]) for n in level if left - 1 <= self._lefts[n] < right)


def _paired(spelled: list[str], printed: list[tuple[float, str]]) -> dict[int, float]:
    """The left edge of each word that is found. One that is not shares the box of the word before it."""
    texts = [text for _, text in printed]
    if spelled == texts:
        return {number: left for number, (left, _) in enumerate(printed)}
    matcher = SequenceMatcher(None, list(map(folded, spelled)), list(map(folded, texts)), autojunk=False)
    lefts: dict[int, float] = {}
    for change, first, last, first_printed, _ in matcher.get_opcodes():
        found = {"equal": last - first, "replace": first > 0}.get(change, 0)
        lefts |= {first + step: printed[first_printed + step][0] for step in range(found)}
    return lefts
