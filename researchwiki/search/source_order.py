"""Puts the sources in order: a named one first, then by words and meaning together."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import TYPE_CHECKING

from researchwiki.search.cache import Field, SearchCache
from researchwiki.search.filters import named_sources
from researchwiki.search.index_terms import terms_of
from researchwiki.search.lexical import Matches, Postings, match
from researchwiki.search.passage_choice import scaled
from researchwiki.search.question import ParsedQuestion

if TYPE_CHECKING:
    from researchwiki.search.semantic import Meaning

_SEMANTIC = 0.55
_LEADERS = 2
_RELATED = 0.35  # the cosine at which a source is a result with none of the query's words
_MOST_CONCEPT_PAGES = 2
_LONGEST_IDENTIFIER = 200


@dataclass(frozen=True)
class Ranking:
    question: ParsedQuestion
    matches: Matches
    scores: dict[int, float]
    order: list[int]
    named: list[int]
    concept_pages: list[int]
    sources_in_scope: int

    def holding_every_term(self) -> Ranking:
        holders = self.matches.holders.values()
        held = [owner for owner in self.order if owner in self.named or (holders and all(owner in h for h in holders))]
        return replace(self, order=held)


def rank(
    cache: SearchCache,
    postings: Postings,
    question: ParsedQuestion,
    fields: Collection[Field],
    scope: Collection[int],
    meaning: Meaning | None,
) -> Ranking:
    """Terms are weighed among all that `postings` sees, and those in `scope` are ranked."""
    matches = match(postings, question, [field for field in fields if field != "concept"])
    lexical = {owner: score for owner, score in matches.scores.items() if owner in scope}
    top = max(lexical.values(), default=0) or 1
    scores = {owner: score / top for owner, score in lexical.items()}
    if meaning and (cosines := meaning.of_sources()):
        found = scores.keys() | {owner for owner, cosine in cosines.items() if cosine >= _RELATED}
        first = _fused(scores, cosines, found)
        scores = _fused(scores, meaning.of_sources(nlargest(_LEADERS, first, key=first.__getitem__)), found)
    if len(question.terms) > 1 and " " not in question.text.strip():
        # One word in several parts is an identifier, and who has it whole comes before who has its parts.
        whole = " ".join(terms_of(question.text[:_LONGEST_IDENTIFIER]))
        holders = {owner for field in fields for owner in postings.holding(field, [whole])}
        scores = {owner: (score + (owner in holders)) / 2 for owner, score in scores.items()} if holders else scores
    named = [owner for owner in named_sources(cache, question.text) if owner in scope]
    short = [owner for owner in named_sources(cache, question.text, "short") if owner in scope]
    scores |= dict.fromkeys(short, 1.5) | dict.fromkeys(named, 2.0)
    if len(scope) == 1:
        scores = dict.fromkeys(scope, 0.0) | scores
    order = sorted(scores, key=lambda owner: (-scores[owner], owner))
    pages = question.concepts[:_MOST_CONCEPT_PAGES] if "concept" in fields else []
    if "concept" in fields and question.terms and not question.is_topic:
        synthesis = cache.column("SELECT number FROM owners WHERE id = 'page:synthesis'")
        pages += Postings(cache, synthesis).holding("concept", question.terms, near=True)
    return Ranking(question, matches, scores, order, named or short, pages, len(scope))


def _fused(lexical: Mapping[int, float], cosines: dict[int, float], found: Collection[int]) -> dict[int, float]:
    """What has no vector is judged by its words alone."""
    semantic = scaled(cosines)
    return {
        owner: (1 - _SEMANTIC) * lexical.get(owner, 0) + _SEMANTIC * semantic.get(owner, lexical.get(owner, 0))
        for owner in found
    }
