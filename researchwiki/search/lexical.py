"""Ranks sources by their words, from the FTS5 indexes alone."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from researchwiki.search.cache import Field, SearchCache
from researchwiki.search.index_terms import is_cjk_character
from researchwiki.search.question import ParsedQuestion

ALIAS = 0.9  # what a concept's other name counts for
_PAIR = 0.15
_SUMMARY = 0.3  # what the summary adds to the best of the other texts
_TOGETHER = 0.5
_NEAR = 40  # terms

Hits = dict[int, float]


@dataclass(frozen=True)
class Matches:
    scores: Hits
    rarity: dict[str, float]  # each term's inverse document frequency
    holders: dict[str, Hits]  # of each term, or of another name for it


class Postings:
    """Looks phrases up among the owners that the request may see."""

    def __init__(self, cache: SearchCache, visible: Collection[int]) -> None:
        self._cache = cache
        self.visible = visible
        self._sizes: Mapping[Field, int] = dict(cache.rows("SELECT field, count(*) FROM texts GROUP BY field"))

    def strengths(self, field: Field, phrase: str) -> Hits:
        """BM25's factor for the phrase's frequency in each text."""
        if field not in self._sizes:
            return {}
        table = f"{field}_index"
        rows = self._cache.rows(f"SELECT rowid, bm25({table}) FROM {table} WHERE {table} MATCH ?", _quoted(phrase))
        # FTS5's own rarity is taken out. It is next to nothing for a term in half of the texts, as many are in a
        # small wiki, and it differs from field to field.
        rarity = math.log((self._sizes[field] - len(rows) + 0.5) / (len(rows) + 0.5))
        scale = -1 / (rarity if rarity > 0 else 1e-6)
        return {owner: score * scale for owner, score in rows if owner in self.visible}

    def holding(self, field: Field, phrases: Iterable[str], *, near: bool = False) -> set[int]:
        """Those that hold all the phrases."""
        every = " ".join(map(_quoted, phrases))
        match = f"NEAR({every}, {_NEAR})" if near else every
        owners = self._cache.column(f"SELECT rowid FROM {field}_index WHERE {field}_index MATCH ?", match)
        return {owner for owner in owners if owner in self.visible}

    def rarity(self, holders: int) -> float:
        return math.log(1 + (len(self.visible) - holders + 0.5) / (holders + 0.5))


def match(postings: Postings, question: ParsedQuestion, fields: Collection[Field]) -> Matches:
    scores: Hits = defaultdict(float)
    rarity, holders = {}, {}
    for term, weight in question.terms.items():
        hits = holders[term] = _across(postings, fields, term)
        for alias in question.aliases.get(term, ()):
            for owner, strength in _across(postings, fields, alias).items():
                hits[owner] = max(hits.get(owner, 0), ALIAS * strength)
        rarity[term] = postings.rarity(max(len(hits), 1))
        _add(scores, hits, weight * rarity[term])
    for pair in question.pairs:
        hits = _across(postings, fields, pair)
        _add(scores, hits, _PAIR * postings.rarity(len(hits)))
    # A long paper holds most words somewhere. The one that holds them in one place may state the fact.
    if "text" in fields and not question.is_topic:
        needed = [term for term, weight in question.terms.items() if weight == 1 and holders[term]]
        if len(needed) > 2:
            together = postings.holding("text", needed, near=True)
            _add(scores, dict.fromkeys(together, 1.0), _TOGETHER * postings.rarity(len(together)))
    return Matches(dict(scores), rarity, holders)


def _across(postings: Postings, fields: Collection[Field], phrase: str) -> Hits:
    hits: Hits = {}
    for field in fields:
        if field != "summary":
            for owner, strength in postings.strengths(field, phrase).items():
                if strength > hits.get(owner, 0):
                    hits[owner] = strength
    if "summary" in fields:
        for owner, strength in postings.strengths("summary", phrase).items():
            hits[owner] = max(hits.get(owner, 0), strength) + _SUMMARY * strength
    return hits


def _add(scores: Hits, hits: Hits, weight: float) -> None:
    for owner, strength in hits.items():
        scores[owner] += weight * strength


def _quoted(phrase: str) -> str:
    return f'"{phrase}"*' if is_cjk_character(phrase) else f'"{phrase}"'
