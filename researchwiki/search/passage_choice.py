"""Picks the passages of a text that bear on a question. It looks at their terms, and takes out only the best."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from researchwiki.search.cache import CachedPassage, Field, SearchCache
from researchwiki.search.index_terms import is_cjk_character
from researchwiki.search.lexical import ALIAS, Matches
from researchwiki.search.question import ParsedQuestion

PER_SOURCE = 3

_K1, _B = 1.2, 0.4
_IN_SECTION = 1.5  # a term in a heading counts as this many in the passage
_PAIR = 0.3
_FULL_LENGTH = 15  # terms; a shorter block of full text is a fragment, and seldom the evidence
# These sections retell what a summary has said already, or other people's work.
_RETELLS = re.compile(r" (?:abstract|conclus|relat work|acknowledg) ")
_SECOND_HAND = 0.75


@dataclass(frozen=True)
class ScoredPassage:
    owner: int
    field: Field
    passage: CachedPassage
    score: float  # compares the passages of one text
    coverage: float  # the share of the question that it holds, by the rarity of the terms
    cosine: float | None = None
    quote: str = ""  # its best sentences or rows, where it was read closely
    relevance: float | None = None  # the reranker's logit for the quote


class PassagePicker:
    def __init__(self, cache: SearchCache, question: ParsedQuestion, matches: Matches) -> None:
        self._cache = cache
        self._question = question
        self._weights = {term: weight * matches.rarity[term] for term, weight in question.terms.items()}
        self.chars_read = 0

    def pick(self, field: Field, owner: int) -> list[ScoredPassage]:
        lines = self._cache.terms(field, owner)
        counts = {term: self.counts(lines, term) for term in self._question.terms}
        scores = self._scores(lines, counts, field)
        order = sorted(range(len(lines)), key=lambda at: -scores[at])
        taken = [at for at in order[:PER_SOURCE] if scores[at] > 0 or field == "summary"]
        if not taken:
            return []
        passages = self._cache.passages(field, owner)
        self.chars_read += sum(len(passages[at].text) for at in taken)
        naming = "" if field in ("summary", "concept") else self.naming(owner)
        coverages = [self.coverage([term for term in counts if counts[term][at]], naming) for at in taken]
        return [
            ScoredPassage(owner, field, passages[at], scores[at], coverage)
            for at, coverage in zip(taken, coverages, strict=True)
        ]

    def naming(self, owner: int) -> str:
        """The terms of a source's title and authors, each between spaces. A passage says "we" for what these name."""
        return "".join(self._cache.terms("summary", owner)).split("\t")[0]

    def counts(self, lines: Sequence[str], term: str) -> list[float]:
        counts = _occurrences(lines, term)
        for alias in self._question.aliases.get(term, ()):
            counts = [own + ALIAS * other for own, other in zip(counts, _occurrences(lines, alias), strict=True)]
        return counts

    def _scores(self, lines: Sequence[str], counts: dict[str, list[float]], field: Field) -> list[float]:
        """BM25 among the passages of one text, where a word that the paper uses throughout says little."""
        lengths = [line.count(" ") for line in lines]
        mean = sum(lengths) / max(len(lines), 1)
        scores = [0.0] * len(lines)
        weighted = [(self._question.terms[term], found) for term, found in counts.items()]
        for weight, found in [*weighted, *((_PAIR, _occurrences(lines, pair)) for pair in self._question.pairs)]:
            holders = [at for at, count in enumerate(found) if count]
            weight *= math.log(1 + (len(lines) - len(holders) + 0.5) / (len(holders) + 0.5))
            for at in holders:
                scores[at] += weight * found[at] / (found[at] + _K1 * (1 - _B + _B * lengths[at] / mean))
        if field != "text":
            return scores
        return [score and score * _substance(line) for score, line in zip(scores, lines, strict=True)]

    def coverage(self, held: Iterable[str], naming: str) -> float:
        covered = set(held)
        if covered:
            covered |= {term for term in self._weights if f" {term} " in naming}
        return sum(weight for term, weight in self._weights.items() if term in covered) / (
            sum(self._weights.values()) or 1
        )


def scaled(scores: dict[int, float]) -> dict[int, float]:
    low, high = min(scores.values(), default=0), max(scores.values(), default=0)
    return {key: (score - low) / (high - low) if high > low else float(high > 0) for key, score in scores.items()}


def _substance(line: str) -> float:
    section, _, own = line.partition("\t")
    return min(1, 0.5 + 0.5 * own.count(" ") / _FULL_LENGTH) * (_SECOND_HAND if _RETELLS.search(section) else 1)


def _occurrences(lines: Sequence[str], phrase: str) -> list[float]:
    needle = f" {phrase}" if is_cjk_character(phrase) else f" {phrase} "
    return [
        line.count(needle) + (_IN_SECTION - 1) * line.count(needle, 0, line.index("\t")) if needle in line else 0
        for line in lines
    ]
