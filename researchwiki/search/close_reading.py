"""Reads the best sources closely for a question of detail, and finds the few sentences or table rows that answer."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import TYPE_CHECKING

from researchwiki.search.cache import READERS_OWN, Field, SearchCache
from researchwiki.search.excerpts import ANSWER_LENGTH, figures_in, joined, parts_of
from researchwiki.search.index_terms import terms_of
from researchwiki.search.passage_choice import PassagePicker, ScoredPassage, scaled
from researchwiki.search.source_order import Ranking

if TYPE_CHECKING:
    from researchwiki.search.embedding.reranker import Reranker
    from researchwiki.search.semantic import Meaning

_PASSAGES = 20  # of each source, that are cut into quotes
_QUOTES = 2  # of one passage
_RERANKED = 14
_MOST_EMBEDDED = 120

_K1, _B, _USUAL_LENGTH = 0.3, 0.2, 40
_FULL_LENGTH = 15  # terms; what is shorter is a fragment
_NAMES_THE_SOURCE = 0.5  # a term of the title or an author's name says which paper, and not where in it
_PAIR = 0.3
_ELSEWHERE = 0.3  # what a term counts for that is in the passage and not in the quote

# What is added to a quote's share of the question's words. A source's own score is added whole.
_LOGIT = 0.12
_COSINE = 0.8
_FIGURE = 0.12  # for each of two: a question of detail is most often answered by a number
_TABLE = 0.2  # the reranker learnt from prose, and underrates rows
_READERS = 0.2
_CAPTION = -0.3  # it names what its table holds, and holds none of it

_TABLE_CAPTION = re.compile(r"Table [\dA-Z.]+[:.]", re.IGNORECASE)
_LONGEST_TITLE, _LONGEST_HEADING = 100, 200


@dataclass(frozen=True)
class CloseReader:
    cache: SearchCache
    ranking: Ranking
    picker: PassagePicker
    reranker: Callable[[], Reranker | None]  # it is loaded only if it is needed
    meaning: Meaning | None  # given when the sources are so few that their passages can be embedded

    def read(
        self, owners: Sequence[int], fields: Sequence[Field], seen: Sequence[ScoredPassage]
    ) -> list[ScoredPassage]:
        """Quotes from the full texts and from what the layers above have `seen`, best first."""
        found = [quote for owner in owners for quote in self._of_source(owner, fields, seen)]
        found.sort(key=lambda quote: -quote.score)
        distinct: dict[tuple[int, str], ScoredPassage] = {}
        for quote in found:
            distinct.setdefault((quote.owner, quote.quote), quote)
        found = list(distinct.values())
        return [*sorted(self.reranked(found[:_RERANKED]), key=lambda quote: -_final(quote)), *found[_RERANKED:]]

    def reranked(self, quotes: Sequence[ScoredPassage]) -> list[ScoredPassage]:
        if not (reranker := quotes and self.reranker()):
            return list(quotes)
        logits = reranker.relevance(self.ranking.question.text, list(map(self._in_context, quotes)))
        return [replace(quote, relevance=logit) for quote, logit in zip(quotes, logits, strict=True)]

    def _in_context(self, quote: ScoredPassage) -> str:
        title = self.cache.text("SELECT json_extract(entry, '$.title') FROM sources WHERE owner = ?", quote.owner)
        heading = "" if quote.field == "summary" else quote.passage.section.rpartition(" > ")[2]
        parts = [str(title or "")[:_LONGEST_TITLE], heading[:_LONGEST_HEADING], quote.quote or quote.passage.text]
        return ". ".join(filter(None, parts))

    def _of_source(self, owner: int, fields: Sequence[Field], seen: Sequence[ScoredPassage]) -> Iterator[ScoredPassage]:
        field = next((field for field in fields if self.cache.edition(field, owner)), fields[0])
        lines, passages = self.cache.terms(field, owner), self.cache.passages(field, owner)
        question, naming = self.ranking.question, self.picker.naming(owner)
        held = {key: self.picker.counts(lines, key) for key in (*question.terms, *question.pairs)}
        weights = self._weights(held, naming)
        shares = [sum(weights[key] for key in held if held[key][at]) for at in range(len(lines))]
        order = sorted(range(len(lines)), key=lambda at: -shares[at])
        taken, cosines = [at for at in order[:_PASSAGES] if shares[at]], {}
        if self.meaning and lines:
            embedded = order[:_MOST_EMBEDDED]
            cosines = dict(zip(embedded, self.meaning.of_passages([passages[at] for at in embedded]), strict=True))
            taken = list(dict.fromkeys([*taken, *nlargest(_PASSAGES // 2, cosines, key=cosines.__getitem__)]))
        self.picker.chars_read += sum(len(passages[at].text) for at in taken)
        likeness, best = scaled(cosines), self.ranking.scores[self.ranking.order[0]] or 1
        texts = [ScoredPassage(owner, field, passages[at], 0, 0, cosines.get(at)) for at in taken]
        # An extracted statement is a sentence of the text over again.
        others = [c for c in seen if c.owner == owner and (c.field in READERS_OWN or not _is_among(c, texts))]
        near = [likeness.get(at, 0) for at in taken] + [c.coverage if cosines else 0 for c in others]
        for candidate, like in zip([*texts, *others], near, strict=True):
            prior = self.ranking.scores[owner] / best + _COSINE * like + _READERS * (candidate.field in READERS_OWN)
            for quote, share, terms in self._quotes(candidate, weights):
                coverage = self.picker.coverage(terms, naming)
                yield replace(candidate, score=prior + share + _of_its_kind(quote), coverage=coverage, quote=quote)

    def _weights(self, held: dict[str, list[float]], naming: str) -> dict[str, float]:
        """Of each term and pair, as a share of all terms. A word that the paper uses throughout says little."""
        question, weights = self.ranking.question, {}
        for key, counts in held.items():
            holders = sum(map(bool, counts))
            weight = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
            weight *= _NAMES_THE_SOURCE if all(f" {term} " in naming for term in key.split()) else 1
            is_term = key in question.terms
            weight *= question.terms[key] * (0.5 + self.ranking.matches.rarity[key]) ** 0.3 if is_term else _PAIR
            weights[key] = weight
        total = sum(weights[term] for term in question.terms) or 1
        return {key: weight / total for key, weight in weights.items()}

    def _quotes(self, candidate: ScoredPassage, weights: dict[str, float]) -> Iterator[tuple[str, float, set[str]]]:
        """The best runs of sentences or rows that do not overlap, each with its share and its terms."""
        header, parts = parts_of(candidate.passage.text)
        terms = [terms_of(part) for part in parts]
        lines = [f" \t {' '.join(own)} " for own in (*terms, terms_of(f"{_section(candidate)} {header}"))]
        counted = {key: self.picker.counts(lines, key) for key in weights}
        counted = {key: counts for key, counts in counted.items() if any(counts)}
        runs = []
        for first in range(len(parts)):
            end, room = first + 1, ANSWER_LENGTH - len(parts[first])
            while end < len(parts) and (room := room - len(parts[end])) >= 0:
                end += 1
            length = sum(map(len, terms[first:end]))
            found = {key: sum(counts[first:end]) + counts[-1] for key, counts in counted.items()}
            usual = _K1 * (1 - _B + _B * length / _USUAL_LENGTH)
            share = sum(weights[key] * (n * (1 + _K1) / (n + usual) if n else _ELSEWHERE) for key, n in found.items())
            share += 0.01 * sum(weights[key] for key in found if counted[key][first])  # it had better open with them
            share *= min(1, 0.5 + 0.5 * length / _FULL_LENGTH)
            runs.append((share, first, end, {key for key, n in found.items() if n}))
        kept: list[range] = []
        for share, first, end, held in sorted(runs, key=lambda run: -run[0]):
            if len(kept) < _QUOTES and all(end <= run.start or first >= run.stop for run in kept):
                kept.append(range(first, end))
                yield joined(header, parts[first:end]), share, held


def _section(candidate: ScoredPassage) -> str:
    return "" if candidate.field == "summary" else candidate.passage.section


def _is_among(candidate: ScoredPassage, texts: Sequence[ScoredPassage]) -> bool:
    said = candidate.passage.text
    return any(said[:40] in other.passage.text or said[-40:] in other.passage.text for other in texts)


def _of_its_kind(quote: str) -> float:
    return _FIGURE * min(figures_in(quote), 2) + _CAPTION * bool(_TABLE_CAPTION.match(quote))


def _final(quote: ScoredPassage) -> float:
    if quote.relevance is None:
        return quote.score
    return quote.score + _LOGIT * quote.relevance + _TABLE * ("\n" in quote.quote)
