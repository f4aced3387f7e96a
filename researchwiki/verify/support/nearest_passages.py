"""Finds the passages of one paper that are nearest to a statement."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from researchwiki.domain.draft import Paper, Passage
from researchwiki.text.numbers import find_numbers
from researchwiki.text.words import content_words, words
from researchwiki.verify.rules.lexicon import DIRECTIONS, REPORTING
from researchwiki.verify.rules.vocabulary import Vocabulary

_STEM_START = 6  # letters by which `summary` and `summarization` count as one word
_LENGTH_WEIGHT = 0.3
_AIM = re.compile(
    r"\b(?:whether|unknown|unclear|(?:poorly|not (?:\w+ )?(?:been )?)\s?(?:understood|known|established)"
    r"|(?:aim|goal|objective|purpose)s? (?:of .{0,40})?(?:is|was|were) to|(?:aim(?:ed)?|sought|set out) to"
    r"|we (?:\w+ )?(?:investigated?|examined?|asked|assessed))\b"
    r"|^(?:[A-Z ]{4,30}:? )?To (?:determine|assess|evaluate|examine|investigate|compare|test|estimate)\b[^,]*$|\?$",
    re.IGNORECASE,
)
_FINDING = re.compile(
    r"\b(?:we (?:\w+ )?(?:show|find|found|demonstrate|report|conclude|observe|identif)\w*|conclusions?"
    r"|(?:results|findings|data) (?:\w+ )?(?:show|suggest|indicate|demonstrate|reveal)|significant(?:ly)?|thus)\b",
    re.IGNORECASE,
)


def states_an_aim(text: str) -> bool:
    """Whether a sentence asks what a paper set out to learn, in words that its answer would also use."""
    return bool(_AIM.search(text))


class PassageIndex:
    def __init__(self, paper: Paper, vocabulary: Vocabulary) -> None:
        self._passages = paper.passages
        self._long_forms = {short.lower(): long for short, long in vocabulary.abbreviations.items()}
        self._own_names = " ".join(vocabulary.own_names)
        self._terms = [self._terms_of(passage) for passage in paper.passages]
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for place, terms in enumerate(self._terms):
            for term in terms:
                self._holders[term].append(place)
        self._usual_length = sum(map(len, self._terms)) / max(1, len(self._terms))

    def scores(self, statement: str) -> dict[int, float]:
        """By their place, the passages that share anything with the statement, best first. BM25, each term once."""
        shared: defaultdict[int, float] = defaultdict(float)
        for term in sorted(self._read(statement)):
            for place in self._holders.get(term, ()):
                shared[place] += self._rarity(term)
        scores = {place: weight * self._prior(place) for place, weight in shared.items()}
        return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))

    def complement(self, statement: str, first: int, others: Sequence[int]) -> int | None:
        """The passage that holds most of what `first` lacks."""
        lacking = self._read(statement) - self._terms[first]
        gains = {other: sum(map(self._rarity, sorted(lacking & self._terms[other]))) for other in others}
        return max(filter(gains.get, others), key=gains.__getitem__, default=None)

    def _rarity(self, term: str) -> float:
        return math.log(1 + (len(self._terms) + 1) / (len(self._holders[term]) + 0.5))

    def _prior(self, place: int) -> float:
        text = self._passages[place].text
        length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(self._terms[place]) / self._usual_length
        return (0.5 if states_an_aim(text) else 1.3 if _FINDING.search(text) else 1) / math.sqrt(length)

    def _terms_of(self, passage: Passage) -> set[str]:
        table = passage.block.table
        text = " ; ".join([passage.text, *table.header, table.caption]) if table else passage.text
        return self._read(f"{text} {self._own_names}" if re.search(r"\b(?:[Ww]e|[Oo]urs?)\b", text) else text)

    def _read(self, text: str) -> set[str]:
        spelt_out = " ".join(self._long_forms.get(word.lower().removesuffix("s"), "") for word in words(text))
        stems = set(content_words(f"{text} {spelt_out}")) - REPORTING
        # A passage that says the opposite is as much to the point as one that agrees.
        terms = {stem[:_STEM_START] if stem.isalpha() else stem for stem in stems - DIRECTIONS.keys()}
        terms |= {"<direction>" for stem in stems if stem in DIRECTIONS}
        return terms | {f"{number.value.normalize():f}" for number in find_numbers(text) if not number.pointer}
