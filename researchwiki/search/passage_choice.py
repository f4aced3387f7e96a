"""Picks the passages of a text that bear on a question. It looks at their terms, and takes out only the best."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from researchwiki.search.cache import CachedPassage, Field, SearchCache
from researchwiki.search.index_terms import is_cjk_character
from researchwiki.search.lexical import ALIAS, Matches
from researchwiki.search.question import ParsedQuestion

if TYPE_CHECKING:
    from researchwiki.search.semantic import Meaning

PER_SOURCE = 3

_MOST_EMBEDDED = 120
_K1, _B = 1.2, 0.4
_IN_SECTION = 1.5  # a term in a heading counts as this many in the passage
_PAIR = 0.3
_SEMANTIC = 0.5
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


class PassagePicker:
    def __init__(self, cache: SearchCache, question: ParsedQuestion, matches: Matches) -> None:
        self._cache = cache
        self._question = question
        self._weights = {term: weight * matches.rarity[term] for term, weight in question.terms.items()}
        self.chars_read = 0

    def pick(self, field: Field, owner: int, meaning: Meaning | None = None) -> list[ScoredPassage]:
        lines = self._cache.terms(field, owner)
        counts = {term: self._counts(lines, term) for term in self._question.terms}
        scores = self._scores(lines, counts, field)
        order = sorted(range(len(lines)), key=lambda at: -scores[at])
        taken = order[:_MOST_EMBEDDED] if meaning else [at for at in order[:PER_SOURCE] if scores[at] > 0]
        if field == "summary":
            taken = order
        if not taken:
            return []
        passages = self._cache.passages(field, owner)
        self.chars_read += sum(len(passages[at].text) for at in taken)
        cosines: dict[int, float] = {}
        if meaning:
            cosines = dict(zip(taken, meaning.of_passages([passages[at] for at in taken]), strict=True))
            lexical, semantic = scaled({at: scores[at] for at in taken}), scaled(cosines)
            for at in taken:
                scores[at] = (1 - _SEMANTIC) * lexical[at] + _SEMANTIC * semantic[at] * _substance(lines[at])
            taken.sort(key=lambda at: -scores[at])
        # A passage says "we" for what its source's title names.
        title = "" if field in ("summary", "concept") else "".join(self._cache.terms("summary", owner)).split("\t")[0]
        return [
            ScoredPassage(
                owner,
                field,
                passages[at],
                scores[at],
                self._coverage([term for term in counts if counts[term][at]], title),
                cosines.get(at),
            )
            for at in taken[:PER_SOURCE]
        ]

    def _counts(self, lines: Sequence[str], term: str) -> list[float]:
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

    def _coverage(self, held: Iterable[str], title: str) -> float:
        covered = set(held)
        if covered:
            covered |= {term for term in self._weights if f" {term} " in title}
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
