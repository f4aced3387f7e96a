"""Puts the sources in order: a named one first, then by words and meaning together."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from researchwiki.search.cache import Field, SearchCache
from researchwiki.search.candidates import scaled
from researchwiki.search.filters import named_sources
from researchwiki.search.lexical import Matches, Postings, match
from researchwiki.search.question import Question

_SEMANTIC = 0.5
_RELATED = 0.35  # the cosine at which a source is a result with none of the query's words
_MOST_CONCEPT_PAGES = 2


@dataclass(frozen=True)
class Ranking:
    question: Question
    matches: Matches
    cosines: Mapping[int, float]
    scores: dict[int, float]
    order: list[int]
    named: list[int]
    concept_pages: list[int]
    sources_in_scope: int


def rank(
    cache: SearchCache,
    postings: Postings,
    question: Question,
    fields: Collection[Field],
    scope: Collection[int],
    cosines: Mapping[int, float],
) -> Ranking:
    """Terms are weighed among all that `postings` sees, and those in `scope` are ranked."""
    matches = match(postings, question, [field for field in fields if field != "concept"])
    lexical = {owner: score for owner, score in matches.scores.items() if owner in scope}
    top = max(lexical.values(), default=0) or 1
    scores = {owner: score / top for owner, score in lexical.items()}
    if semantic := scaled({owner: cosine for owner, cosine in cosines.items() if owner in scope}):
        related = {owner for owner in semantic if cosines[owner] >= _RELATED}
        scores = {
            # What has no vector is judged by its words alone.
            owner: (1 - _SEMANTIC) * scores.get(owner, 0) + _SEMANTIC * semantic.get(owner, scores.get(owner, 0))
            for owner in scores.keys() | related
        }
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
    return Ranking(question, matches, cosines, scores, order, named or short, pages, len(scope))
