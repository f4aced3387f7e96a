"""Takes the best sentences for each heading in turn, and never says the same thing twice."""

import re
from collections.abc import Callable, Iterable

from researchwiki.domain.draft import Passage
from researchwiki.write.extractive.readable import awkwardness, is_whole, leans
from researchwiki.write.extractive.sentences import Sentence

Scorer = Callable[[Sentence], float]

_SHORTLIST = 60
_LENIENCY = 1.5
_MIN_TOPIC = 5  # content words
_REPEAT = 0.6  # of the shorter sentence's words
_REPEAT_WITH_SAME_FIGURES = 0.2
_SAME_PARAGRAPH_PENALTY = 0.5
_OVERLAP_PENALTY = 2.0
_FIGURE = re.compile(r"(?<![\w.-])(?:\d+\.\d+(?![\d\]])|\d+(?= ?[%×]))")


class Chooser:
    def __init__(self) -> None:
        self._taken: list[Sentence] = []

    def take(self, sentence: Sentence) -> None:
        self._taken.append(sentence)

    def best(
        self, sentences: Iterable[Sentence], score: Scorer, *, floor: float, limit: int, wanted: int = 0
    ) -> list[Sentence]:
        """Up to `limit` sentences that stand alone and score at least `floor`, in the paper's order.

        The floor is a little lower until there are `wanted` sentences.
        """
        worth = _shortlist(sentences, score, floor - _LENIENCY)
        chosen: list[Sentence] = []
        while len(chosen) < limit:
            fresh = {s: value - self._staleness(s) for s, value in worth.items() if not self.repeats(s)}
            winner = max(fresh, key=fresh.__getitem__, default=None)
            if winner is None or fresh[winner] < (floor - _LENIENCY if len(chosen) < wanted else floor):
                break
            self.take(winner)
            chosen.append(winner)
        return sorted(chosen, key=lambda sentence: sentence.number)

    def has(self, passage: Passage) -> bool:
        return any(taken.number == passage.number for taken in self._taken)

    def repeats(self, sentence: Sentence) -> bool:
        figures = set(_FIGURE.findall(sentence.text))
        for taken in self._taken:
            shared = figures & set(_FIGURE.findall(taken.text))
            same_figures = bool(shared) and 2 * len(shared) >= len(figures)
            if taken.text == sentence.text or _overlap(sentence, taken) >= (
                _REPEAT_WITH_SAME_FIGURES if same_figures else _REPEAT
            ):
                return True
        return False

    def _staleness(self, sentence: Sentence) -> float:
        overlap = max((_overlap(sentence, taken) for taken in self._taken), default=0.0)
        neighbours = sum(taken.passage.block is sentence.passage.block for taken in self._taken)
        crowding = 0 if sentence.role == "abstract" else _SAME_PARAGRAPH_PENALTY * neighbours
        return _OVERLAP_PENALTY * max(0.0, overlap - 0.25) + crowding


def _shortlist(sentences: Iterable[Sentence], score: Scorer, floor: float) -> dict[Sentence, float]:
    """Only the likeliest sentences get the costlier checks of legibility."""
    likely = [(value, sentence) for sentence in sentences if (value := score(sentence)) >= floor]
    likely.sort(key=lambda pair: -pair[0])
    return {
        sentence: value - awkwardness(sentence.text) - 2 * (1 - sentence.passage.block.confidence)
        for value, sentence in likely[:_SHORTLIST]
        if is_whole(sentence.text) and not leans(sentence.text) and len(sentence.topic) >= _MIN_TOPIC
    }


def _overlap(first: Sentence, second: Sentence) -> float:
    return len(first.topic & second.topic) / max(1, min(len(first.topic), len(second.topic)))
