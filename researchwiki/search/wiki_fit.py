"""How well a question fits each of several wikis, on one scale. It calls no model."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from statistics import fmean

from researchwiki.report_parts import Progress
from researchwiki.search.filters import is_filtered, named_sources, passing
from researchwiki.search.index_terms import terms_of
from researchwiki.search.layers import fields_for
from researchwiki.search.lexical import Hits, Postings, match
from researchwiki.search.query import embedder_for
from researchwiki.search.question import read_question
from researchwiki.search.refresh import Searchable
from researchwiki.search.request import Request
from researchwiki.text.plain import one_line

_TOPIC = 0  # the wiki's topic counts as one more source, under a number that none has
_STRONGEST = 2.2  # the bound of BM25's factor
_BEST_FEW = 2
_COMMON = 0.2
_MEANING = 0.5  # its share of a fit
_DWELLING = 4  # a long paper has most words once, which this power makes count for little
_RELATED = 0.25  # the cosine at which a wiki is about the question
_MOSTLY_KNOWN = 0.5  # or else the share of its words that the wiki must have
_LEAD, _GAP = 1.1, 0.03  # a wiki must fit so many times better than the next, and by so much more


@dataclass(frozen=True)
class Signs:
    """What one wiki has of a question."""

    sources: int  # that the request may see, and that pass its filters
    is_named: bool = False  # the question is a source's title or id
    weights: Mapping[str, float] = field(default_factory=dict)  # by term
    holders: Mapping[str, Hits] = field(default_factory=dict)
    embedder: str | None = None
    cosine: float = 0.0


def signs_in(wiki: Searchable, topic: str, request: Request, progress: Progress) -> Signs | None:
    """None if no source passes the filters. In a public request, private sources leave no sign."""
    cache, text = wiki.cache, one_line(request.text)
    scope = set(passing(cache, request.filters, public=request.public))
    if not scope and is_filtered(request.filters):
        return None
    question = read_question(text, cache, lambda _name: False)  # aliases differ from wiki to wiki
    holders = match(Postings(cache, scope), question, [f for f in fields_for(request) if f != "concept"]).holders
    for term in holders.keys() & terms_of(topic):
        holders[term][_TOPIC] = _STRONGEST
    is_named = any(scope.intersection(named_sources(cache, text, kind)) for kind in ("source", "short"))
    if not (text and (embedder := embedder_for(wiki, request, [], progress))):
        return Signs(len(scope), is_named, question.terms, holders)
    from researchwiki.search.semantic import Meaning

    cosines = list(Meaning(embedder, question.text, cache, scope, progress).of_sources().values())
    cosines += [float(embedder.embed([topic])[0] @ embedder.embed_once(question.text))] if topic else []
    cosine = fmean(nlargest(_BEST_FEW, cosines or [0.0]))
    return Signs(len(scope), is_named, question.terms, holders, embedder.name, cosine)


def ranked(wikis: Mapping[str, Signs]) -> tuple[list[str], bool]:
    """The wikis, best first, and whether the first is clearly the one."""
    weights = _weights(wikis.values())
    embedders = {signs.embedder for signs in wikis.values()}
    meaning = _MEANING if len(embedders) == 1 and all(embedders) else 0  # two models' cosines do not compare
    fits = {
        name: signs.is_named + (1 - meaning) * _by_words(signs, weights) + meaning * signs.cosine
        for name, signs in wikis.items()
    }
    order = sorted(fits, key=lambda name: -fits[name])
    if len(order) == 1:
        return order, True
    best = wikis[order[0]]
    is_about = best.is_named or best.cosine >= _RELATED or _known(best, weights) >= _MOSTLY_KNOWN
    return order, is_about and fits[order[0]] > _LEAD * fits[order[1]] + _GAP


def _weights(wikis: Collection[Signs]) -> dict[str, float]:
    """Each wiki has an equal say in a word's rarity, or a small one's words would be rare because another is large."""
    terms = {term: weight for signs in wikis for term, weight in signs.weights.items()}
    return {
        term: -weight * math.log(fmean((len(signs.holders[term]) + 0.5) / (signs.sources + 2) for signs in wikis))
        for term, weight in terms.items()
    }


def _known(signs: Signs, weights: Mapping[str, float]) -> float:
    return sum(weight for term, weight in weights.items() if signs.holders[term]) / (sum(weights.values()) or 1)


def _by_words(signs: Signs, weights: Mapping[str, float]) -> float:
    """Mostly by the best source. How common the words are counts too, which a wiki's size does not help."""
    scores: Hits = defaultdict(float)
    common = 0.0
    for term, weight in weights.items():
        uses = {owner: min(strength / _STRONGEST, 1) ** _DWELLING for owner, strength in signs.holders[term].items()}
        common += weight * math.sqrt(sum(uses.values()) / (signs.sources + 1))
        for owner, use in uses.items():
            scores[owner] += weight * use
    return ((1 - _COMMON) * max(scores.values(), default=0) + _COMMON * common) / (sum(weights.values()) or 1)
