"""What a judge of meaning is shown, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence

CRITIC_SAYS = "the critic: "


class Quote(NamedTuple):
    title: str
    place: int  # in reading order; 0 where that is not known
    evidence: Evidence
    before: str = ""  # the sentence before it, or for a table row the row that heads its group
    after: str = ""


@dataclass(frozen=True)
class Assertion:
    text: str
    quotes: tuple[Quote, ...]
    objections: tuple[str, ...] = ()  # code's, which only a correction can meet


@dataclass(frozen=True)
class Opinion:
    supported: bool
    reason: str = ""
    correction: str = ""
    named: tuple[Quote, ...] = ()  # the quotes that its reason names

    @property
    def objection(self) -> str:
        return f"{CRITIC_SAYS}{self.reason or 'its quotes do not say this'}"


class Opinions(NamedTuple):
    opinions: list[Opinion]  # one for each assertion
    by: str


class Judge(Protocol):
    def read(self, assertions: Sequence[Assertion]) -> Opinions: ...


class Surroundings:
    """Puts a quote back among its neighbours."""

    def __init__(self, paper: Paper) -> None:
        self._paper = paper

    def quote(self, evidence: Evidence) -> Quote:
        text = " ".join(evidence.quote.split())
        passage = self._by_text.get((evidence.block, text)) or self._by_text.get(("", text))
        if passage is None:
            return Quote(self._paper.title, 0, evidence)
        before, after = (
            (self._group(passage), "") if passage.cells else (self._beside(passage, step) for step in (-1, 1))
        )
        return Quote(self._paper.title, passage.number, Evidence.of(passage), before, after)

    @cached_property
    def _by_text(self) -> dict[tuple[str, str], Passage]:
        passages = reversed(self._paper.passages)
        return {(block, " ".join(p.text.split())): p for p in passages for block in (p.block.id, "")}

    def _beside(self, passage: Passage, step: int) -> str:
        place = passage.number - 1 + step
        other = self._paper.passages[place] if 0 <= place < len(self._paper.passages) else None
        # What comes before a paragraph may be what its first sentence speaks of. What comes after its last is new.
        is_near = other and other.block.section == passage.block.section and other.block.kind == passage.block.kind
        return other.text if other and is_near and (step < 0 or other.block is passage.block) else ""

    def _group(self, row: Passage) -> str:
        """The nearest row above that has words and no values or, for a row with no name, the one that has its name."""
        for place in range(row.number - 2, -1, -1):
            above = self._paper.passages[place]
            if above.block is not row.block:
                break
            if sum(map(bool, above.cells)) == 1 or (above.cells[0] and not row.cells[0]):
                return above.text
        return ""
