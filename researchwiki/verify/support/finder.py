"""Looks for a statement's support in one paper, by the verifier's rules and with no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.text.hedges import negations
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.doubts import turns_against
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.support.nearest_passages import PassageIndex
from researchwiki.verify.support.standing import Reading, Standing, evidence_of, read
from researchwiki.verify.verifier import MAX_STATEMENT, Verifier

SHOWN = 3

_CANDIDATES = 6
_NEAR_THE_BEST = 0.7  # of the best passage's score
_COMPLEMENTS = 30
_FAR_COMPLEMENT = 0.4  # of the first passage's score, for a second one that does not stand beside it
_MAIN_SHARE = 0.7  # of the words that the first of two sentences must hold
_OBJECTIONS = frozenset(("direction", "negation", "subject", "evidence"))


@dataclass(frozen=True)
class Support:
    standing: Standing
    evidence: tuple[Evidence, ...] = ()  # what decided it first, then the nearest passages
    reasons: tuple[str, ...] = ()
    decisive: int = 0  # how many of them decided it


class SupportFinder:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.vocabulary = Vocabulary.of(paper)
        self._index = PassageIndex(paper, self.vocabulary)

    def nearest(self, statement: str, count: int) -> list[Passage]:
        return [self.paper.passages[place] for place in list(self._index.scores(statement))[:count]]

    def nearest_evidence(self, statement: str, count: int) -> tuple[Evidence, ...]:
        is_readable = len(statement) <= MAX_STATEMENT
        return self._evidence(sorted(list(self._index.scores(statement))[:count])) if is_readable else ()

    def confirm(self, statement: str, is_supported: bool, evidence: tuple[Evidence, ...]) -> Support | None:
        """A judge may see through other words. It may not pass a number, name, direction or hedge that is off."""
        if not is_supported:
            return Support("INVALID", evidence, ("the passage says otherwise",), len(evidence))
        # The verifier finds a negation by the words that it governs, which a paraphrase changes.
        denies_alike = bool(negations(statement)) == any(negations(item.quote) for item in evidence)
        allowed = ("words", "negation") if denies_alike else ("words",)
        faults = [f for f in Verifier(self.vocabulary).check(statement, evidence).findings if f.kind not in allowed]
        if not faults:
            return Support("VALID", evidence, (), len(evidence))
        if {fault.kind for fault in faults} <= {"number", "hedge"}:
            return Support("ADJUST", evidence, tuple(fault.reason for fault in faults), len(evidence))
        return None

    def find(self, statement: str, blocks: Sequence[str] = ()) -> Support:
        """`blocks` are those that the citation itself points at."""
        if len(statement) > MAX_STATEMENT:
            return Support("UNVERIFIABLE", reasons=(f"it is longer than {MAX_STATEMENT:,} characters",))
        scores = self._index.scores(statement)
        if not scores:
            return Support("UNVERIFIABLE", reasons=("no passage has any of its words",))
        reading = self._decide(statement, scores, [n for n in scores if self.paper.passages[n].block.id in blocks])
        decisive = reading.evidence if reading.standing != "UNVERIFIABLE" else ()
        nearest = self._evidence(list(scores)[:SHOWN])
        shown = tuple(dict.fromkeys((*decisive, *nearest)))[: max(SHOWN, len(decisive))]
        return Support(reading.standing, shown, reading.reasons, len(decisive))

    def _evidence(self, places: Sequence[int]) -> tuple[Evidence, ...]:
        return tuple(evidence_of(self.paper.passages[place], self.paper.title) for place in places)

    def _read(self, statement: str, places: Sequence[int]) -> Reading:
        return read(statement, self._evidence(places), self.vocabulary)

    def _turns_against(self, statement: str, place: int) -> bool:
        is_prose = not self.paper.passages[place].cells
        return is_prose and turns_against(Case.read(statement, self._evidence([place]), self.vocabulary))

    def _decide(self, statement: str, scores: dict[int, float], pointed: list[int]) -> Reading:
        best = list(scores)[:_CANDIDATES]
        best = [place for place in best if scores[place] >= _NEAR_THE_BEST * scores[best[0]]]
        singles = {place: self._read(statement, [place]) for place in dict.fromkeys((*pointed[:SHOWN], *best))}
        failed = []
        for main, reading in self._readings(statement, singles, scores, pointed):
            # A passage that is nearer and objects outweighs a looser one that would pass.
            nearer = list(singles.values())[: list(singles).index(main)]
            objections = [other.found for other in nearer if other.standing == "INVALID" or "direction" in other.kinds]
            if reading.standing == "VALID" and singles[main].found > max(objections, default=0):
                return reading
            # Two rows can show a wrong number where one lacks a name. Two sentences would only blur a fault.
            if reading.findings and (len(reading.evidence) == 1 or all(item.header for item in reading.evidence)):
                failed.append(reading)
        return max(failed, key=lambda reading: (reading.share, -len(reading.findings)))

    def _readings(
        self, statement: str, singles: dict[int, Reading], scores: dict[int, float], pointed: list[int]
    ) -> Iterator[tuple[int, Reading]]:
        """Each passage alone, and then with others. They may supply what it leaves out, but not undo what it says."""
        passages = self.paper.passages
        yield from singles.items()
        for count in range(2, min(len(pointed), SHOWN + 1) + 1):
            yield pointed[0], self._read(statement, pointed[:count])
        for first, alone in list(singles.items())[:SHOWN]:
            is_contested = alone.kinds & _OBJECTIONS or alone.standing == "INVALID"
            if not passages[first].cells and (is_contested or alone.share < _MAIN_SHARE):
                continue
            near = [other for other in scores if _stand_together(passages[first], passages[other])]
            far = [] if alone.has_numbers else list(scores)[:_COMPLEMENTS]
            far = [
                other for other in far if not passages[other].cells and scores[other] >= _FAR_COMPLEMENT * scores[first]
            ]
            for second in dict.fromkeys(self._index.complement(statement, first, group) for group in (near, far)):
                if second is not None and not self._turns_against(statement, second):
                    yield first, self._read(statement, [first, second])


def _stand_together(first: Passage, second: Passage) -> bool:
    """Two rows of a table, or two sentences in a row."""
    return first.block is second.block and (bool(first.cells) or abs(first.number - second.number) == 1)
