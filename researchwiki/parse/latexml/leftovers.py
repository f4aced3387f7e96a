"""What the PDF has and the HTML lacks."""

from collections.abc import Iterator
from itertools import groupby

from researchwiki.domain.document import Block
from researchwiki.domain.placement import lines_of
from researchwiki.parse.latexml.printed import Print, letters_of
from researchwiki.text.passages import PROSE, sentence_ranges

_LEAST_HAD = 0.4
_LEAST_OF_A_TABLE = 0.75
_SHORTEST = 20  # letters; less is a stray label, or a piece of a formula
_SHORTEST_EQUATION = 4


class Leftovers:
    def __init__(self, pdf: Print, html_letters: str) -> None:
        self._pdf = pdf
        self._html_letters = html_letters

    def of(self, block: Block) -> Iterator[tuple[int, Block]]:
        """The block, or runs of its sentences, each with the number of its first word in the PDF."""
        ranges = list(sentence_ranges(block.text)) if block.kind in PROSE else [(0, len(block.text))]
        shortest = _SHORTEST_EQUATION if block.kind == "equation" else _SHORTEST
        for is_lacking, group in groupby(ranges, key=lambda part: self._lacks(block, *part)):
            run = list(group)
            start, end = run[0][0], run[-1][1]
            is_enough = block.kind == "heading" or block.table or len(letters_of(block.text[start:end])) >= shortest
            if is_lacking and is_enough:
                first = min(self._words(block, start, end), default=-1)
                yield first, block if len(run) == len(ranges) else _part_of(block, start, end)

    def _lacks(self, block: Block, start: int, end: int) -> bool:
        pdf, words = self._pdf, self._words(block, start, end)
        had = sum(len(pdf.words[word].text) for word in words if pdf.claimed[word])
        least = _LEAST_OF_A_TABLE if block.table else _LEAST_HAD
        if words and had >= least * sum(len(pdf.words[word].text) for word in words):
            return False
        return block.pictured or letters_of(block.text[start:end]) not in self._html_letters

    def _words(self, block: Block, start: int, end: int) -> set[int]:
        return {word for piece in block.pieces(start, end) for word in self._pdf.within(piece)}


def _part_of(block: Block, start: int, end: int) -> Block:
    words = (word._replace(start=word.start - start) for word in block.words() if start <= word.start < end)
    page, box = block.locate(start, end)
    return block.replace(text=block.text[start:end], page=page, box=box, lines=lines_of(words))
