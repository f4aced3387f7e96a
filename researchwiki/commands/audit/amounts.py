"""The numbers of a citing sentence, which unlike a page's may be rounded or worked out."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import combinations

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.text.numbers import Number, measured_numbers, possible_numbers
from researchwiki.text.words import fold

_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|close to|over|under|above|below|than|up to"
    r"|at least|at most|within|exceed\w*) |[~<>≤≥] ?)$",
    re.IGNORECASE,
)
_NEAR = Decimal("0.25")  # how far a number that is said to be rough may be from the paper's
_PAIRED = 5  # of the best passages, between whose numbers a difference may have been taken
_MOST_PAIRED = 60
_DIGITS = re.compile(r"\d+(?:\.\d+)?|\.\d+")


def without_reckoned(statement: str, evidence: Sequence[Evidence]) -> str:
    """Without the numbers that round one of the evidence's, or are a difference of two. A critic judges those."""
    text = fold(statement)
    values = {value for item in evidence for value in _printed_values(item.quote)}
    best = (number for item in evidence[:_PAIRED] for number in possible_numbers(item.quote))
    paired = list(dict.fromkeys(number.value for number in best if "." in number.text and not number.pointer))
    differences = {abs(first - second) for first, second in combinations(paired[:_MOST_PAIRED], 2)}
    for said in reversed(measured_numbers(text)):
        value = abs(said.value)
        margin = _NEAR * value if _is_rough(said, text) else _half_step(said)
        if value not in values and (value in differences or any(abs(value - other) <= margin for other in values)):
            text = f"{text[: said.start]}some{text[said.end :]}"
    return text


class PaperNumbers:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper

    def lacking(self, statement: str) -> Iterator[str]:
        """The exact numbers that stand nowhere in the paper, in any unit."""
        text = fold(statement)
        for said in measured_numbers(text):
            if not (said.spelled or _is_rough(said, text)) and self._values.isdisjoint(_readings(said)):
                yield said.text

    def holders(self, statement: str) -> Iterator[list[Passage]]:
        """For each of its numbers, the passages that have it, or one that rounds to it."""
        for said in measured_numbers(statement):
            value, margin = abs(said.value), _half_step(said)
            yield [one for one, values in self._by_passage if any(abs(value - other) <= margin for other in values)]

    @cached_property
    def _by_passage(self) -> list[tuple[Passage, set[Decimal]]]:
        numbered = (passage for passage in self._paper.passages if _DIGITS.search(passage.text))
        return [(passage, _printed_values(passage.text)) for passage in numbered]

    @cached_property
    def _values(self) -> set[Decimal]:
        blocks = (block.text for block in self._paper.document.blocks if block.kind != "reference")
        text = fold(" ; ".join([self._paper.title, self._paper.abstract, *blocks]))
        return {*map(Decimal, _DIGITS.findall(text)), *(abs(number.value) for number in possible_numbers(text))}


def _printed_values(text: str) -> set[Decimal]:
    return {value for number in possible_numbers(text) if not number.pointer for value in _readings(number)}


def _readings(number: Number) -> set[Decimal]:
    """`91.2%` may be printed as 0.912, and `110M` as 110 in a column of millions."""
    value, digits = abs(number.value), _DIGITS.findall(number.text)
    shares = [value / 100] if number.unit in ("%", "points") else [value * 100] if value < 1 else []
    return {value, *shares, *map(Decimal, digits if len(digits) == 1 else ())}


def _is_rough(number: Number, text: str) -> bool:
    return bool(_ROUGHLY.search(text, max(0, number.start - 20), number.start))


def _half_step(number: Number) -> Decimal:
    return Decimal("0.5").scaleb(int(number.value.as_tuple().exponent))
