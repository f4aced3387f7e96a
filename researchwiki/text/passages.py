"""Cuts a Document into the sentences and table rows that can be cited."""

from collections.abc import Iterator

import sentencex

from researchwiki.domain.document import CELL_SEPARATOR, Block, Document
from researchwiki.domain.draft import Passage

PROSE = ("paragraph", "caption", "footnote")


def sentence_ranges(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    for sentence in sentencex.segment("en", text):
        if sentence := sentence.strip():
            start = text.index(sentence, position)
            position = start + len(sentence)
            yield start, position


def passages(document: Document) -> tuple[Passage, ...]:
    units = ((block, *unit) for block in document.blocks for unit in _units(block))
    return tuple(Passage(number, *unit) for number, unit in enumerate(units, 1))


def _units(block: Block) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    if block.table:
        end = len(CELL_SEPARATOR.join(block.table.header))
        for cells in block.table.rows:
            start = end + 1
            end = start + len(CELL_SEPARATOR.join(cells))
            yield start, end, cells
    elif block.kind in PROSE:
        for start, end in sentence_ranges(block.text):
            yield start, end, ()
