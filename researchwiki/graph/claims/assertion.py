"""What a claim asserts, in a form that two papers' claims can be compared in."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

from researchwiki.hashing import digest
from researchwiki.text.hedges import negations
from researchwiki.text.numbers import measured_numbers
from researchwiki.text.words import STOP_WORDS, content_words, fold, stem, word_set, words
from researchwiki.verify.flags import FIRST_PERSON, is_null_result

_FRAME = re.compile(
    r"^.{0,80}?\b(?:find|found|show(?:s|ed)?|observed?|demonstrate[sd]?|reveal(?:s|ed)?|suggests?|indicates?|confirms?"
    r"|concluded?|prove|report) that,? ",
    re.IGNORECASE,
)
_CITATION = re.compile(r"\[[\d,; -]+\]|\([^()]*(?:19|20)\d\d[a-z]?\)")
# "It" and "the proposed method" are another thing in each paper.
_POINTS_BACK = re.compile(
    r"^(?:it|its|this|these|they|such)\b|\bproposed\b|^(?:the|all) (?:\w+ )?(?:code|data(?:set)?|model|method|approach"
    r"|system|framework|results?|study|experiments?|evaluation)s?\b|https?://|\b(?:Table|Figure|Section) \d",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<![\w.-])(?:[^\W\d_]\w*(?:[-.]\w+)*)")
_KEPT = word_set("above after against before below over under than with")
_DROPPED = STOP_WORDS - _KEPT
_PADDING = frozenset(content_words("significantly substantially consistently considerably greatly clearly markedly"))
_UP = frozenset(
    content_words("improve increase raise boost enhance help gain better higher outperform benefit faster more rise")
)
_DOWN = frozenset(
    content_words(
        "degrade drop decrease reduce reduction lower hurt harm worsen worse impair underperform slower less fewer"
    )
)
_LIGHT = frozenset(
    content_words(
        "give gave yield bring lead provide show significant statistically measurable fail effect never doesn t"
    )
)
_NO_SUBJECT = _UP | _DOWN | _LIGHT | _KEPT
_FEWEST_WORDS = 3
_OPENING_WORDS = 3
_MOST_WORDS = 30
_SHARED_SUBJECT = 0.5


@dataclass(frozen=True)
class ClaimAssertion:
    text: str  # without "we find that"
    terms: tuple[str, ...]
    names: tuple[str, ...]  # in order, since "A beats B" is not "B beats A"
    direction: int  # 1 for more or better, -1 for less or worse, 0 for neither or both

    # These two are slow to find, and most pairs of claims differ in their subjects already.
    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(f"{number.value.normalize():f}{number.unit}" for number in measured_numbers(self.text))

    @cached_property
    def negated(self) -> bool:
        return len(negations(self.text)) % 2 == 1 or is_null_result(self.text)

    @cached_property
    def wording(self) -> str:
        return digest(*self.terms, *sorted(self.numbers), str(self.negated), length=12)

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """What it speaks of, whichever way it comes out."""
        return tuple(term for term in self.terms if term not in _NO_SUBJECT and not term.isdigit())

    @property
    def topic(self) -> str:
        return digest(*self.subject, *self.names, length=12)

    @property
    def filing_keys(self) -> list[str]:
        """Two claims are compared only if each has two of the other's opening words."""
        return _pairs(self.subject[:_OPENING_WORDS])

    @property
    def search_keys(self) -> list[str]:
        return _pairs(self.subject[:_MOST_WORDS])

    @property
    def stance(self) -> int:
        return 0 if self.negated else self.direction or 2

    def may_merge(self, other: "ClaimAssertion") -> bool:
        """Different numbers, subjects or polarity never merge, however alike two sentences read."""
        if not self._has_subject_of(other) or self._swaps_a_word_of(other):
            return False
        return (self.numbers, self.stance, self.direction) == (other.numbers, other.stance, other.direction)

    def opposes(self, other: "ClaimAssertion") -> bool:
        return self._has_subject_of(other) and are_opposed(self.stance, other.stance)

    def overlap(self, other: "ClaimAssertion") -> float:
        """Likeness by shared words, for when there is no embedding model."""
        ours, theirs = set(self.subject), set(other.subject)
        return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)

    def _has_subject_of(self, other: "ClaimAssertion") -> bool:
        ours, theirs = self.subject, other.subject
        if not ours or not theirs or self.overlap(other) < _SHARED_SUBJECT:
            return False
        if not (self._names_occur_in(other) and other._names_occur_in(self)):
            return False
        is_reversed = self.names != other.names and sorted(self.names) == sorted(other.names) and len(self.names) > 1
        agents = [self._agent(), other._agent()]
        is_same_agent = not all(agents) or not agents[0].isdisjoint(agents[1])
        opens_alike = all(
            a.subject[0] in b.subject and not set(a.filing_keys).isdisjoint(b.search_keys)
            for a, b in ((self, other), (other, self))
        )
        return opens_alike and is_same_agent and not is_reversed

    def _names_occur_in(self, other: "ClaimAssertion") -> bool:
        spelled = {name.replace("-", "").lower().removesuffix("s") for name in _NAME.findall(other.text)}
        return spelled.issuperset(self.names)

    def _agent(self) -> set[str]:
        """The words before "improves" or "reduces"."""
        verb = next((place for place, term in enumerate(self.terms) if term in _UP | _DOWN), 0)
        return set(self.terms[:verb]) - _LIGHT - _KEPT

    def _swaps_a_word_of(self, other: "ClaimAssertion") -> bool:
        """Embeddings find "accuracy" and "latency" alike in one frame. A true paraphrase changes the frame too."""
        ours, theirs = self.subject, other.subject
        return len(ours) == len(theirs) and 0 < sum(a != b for a, b in zip(ours, theirs, strict=True)) <= 2


def _pairs(terms: tuple[str, ...]) -> list[str]:
    return [" ".join(pair) for pair in combinations(sorted(set(terms)), 2)]


def are_opposed(stance: int, other: int) -> bool:
    return stance != other and (0 in (stance, other) or stance == -other)


@lru_cache(maxsize=4096)
def assertion(claim: str) -> ClaimAssertion | None:
    """None for a claim that is only about its own paper, such as "we release the code"."""
    text = " ".join(_FRAME.sub("", _CITATION.sub("", fold(claim))).split())
    if FIRST_PERSON.search(text) or _POINTS_BACK.search(text):
        return None
    kept = (word for word in words(text) if word.lower() not in _DROPPED)
    terms = tuple(term for word in kept if (term := stem(word)) not in _PADDING)
    if len(terms) < _FEWEST_WORDS:
        return None
    names = (
        match[0].replace("-", "").lower().removesuffix("s")
        for match in _NAME.finditer(text)
        if not (match[0][1:] if match.start() == 0 else match[0]).islower() and match[0].lower() not in STOP_WORDS
    )
    return ClaimAssertion(
        text=text,
        terms=terms,
        names=tuple(dict.fromkeys(names)),
        direction=(not _UP.isdisjoint(terms)) - (not _DOWN.isdisjoint(terms)),
    )
