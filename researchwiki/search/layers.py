"""Goes down the layers for the best few sources, and stops at the first layer that answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from researchwiki.search.cache import READERS_OWN, Field, SearchCache
from researchwiki.search.close_reading import CloseReader
from researchwiki.search.excerpts import figures_in
from researchwiki.search.filters import is_filtered
from researchwiki.search.passage_choice import PER_SOURCE, PassagePicker, ScoredPassage
from researchwiki.search.request import Request
from researchwiki.search.source_order import Ranking

if TYPE_CHECKING:
    from researchwiki.search.embedding.reranker import Reranker
    from researchwiki.search.semantic import Meaning

LAYERS: dict[str, tuple[Field, ...]] = {
    "summary": ("summary", "concept"),
    "wiki": ("statement", "note"),
    "highlights": ("highlight",),
    "full": ("text", "raw_note"),
}
# Concept pages and the synthesis are made from all sources, the private ones too.
_NOT_PUBLIC: tuple[Field, ...] = (*READERS_OWN, "raw_note", "concept")

_BEST_FEW = 5
_NEARLY_AS_GOOD = 0.7  # the share of the best score that a source needs to be read closely
_FOR_A_MODEL = 16  # passages of one source
_FEW_IN_SCOPE = 2  # with no more sources than this, the question is about them, and their passages are embedded
_COMPLETE = 0.9  # the coverage at which a passage ends the reading
_ENOUGH = 0.5  # and at which it is an answer, when there is no better
_ENOUGH_IF_ASKED = 0.35  # a question has words of its own, which no answer needs
_ENOUGH_IN_SCOPE = 0.3  # the reader has said which paper holds the answer, in whose words it need not be asked
_SAME_SUBJECT = 0.35  # a cosine
_SURE, _LIKELY, _UNLIKELY = 5, 0, -5  # the reranker's logits
_RARE = 2  # sources that hold a name
_SOME = 0.2  # the coverage that a passage needs however likely it is


@dataclass(frozen=True)
class LayersRead:
    layers: list[str]
    chars_read: int
    passages: dict[int, list[ScoredPassage]]  # by owner, best first
    answer: ScoredPassage | None
    is_near: bool
    unnamed: list[str]  # the question's rare names that the best passage's source lacks


def fields_for(request: Request) -> list[Field]:
    layers = LAYERS.values() if request.depth == "auto" else [LAYERS[request.depth]]
    return [field for fields in layers for field in fields if not (request.public and field in _NOT_PUBLIC)]


class LayerReader:
    def __init__(
        self,
        cache: SearchCache,
        request: Request,
        ranking: Ranking,
        meaning: Meaning | None,
        reranker: Callable[[], Reranker | None],
    ) -> None:
        self._cache = cache
        self._request = request
        self._ranking = ranking
        self._question = ranking.question
        self._fields = fields_for(request)
        self._is_narrow = ranking.sources_in_scope <= _FEW_IN_SCOPE
        self._is_chosen = self._is_narrow and is_filtered(request.filters)
        self._is_close = not ranking.named and (self._is_narrow or not ranking.question.is_topic)
        self._picker = PassagePicker(cache, ranking.question, ranking.matches)
        self._close = CloseReader(cache, ranking, self._picker, reranker, meaning if self._is_narrow else None)
        self._owners = ranking.order[: request.limit]

    def read(self) -> LayersRead:
        layers, found, quotes = [], list[ScoredPassage](), list[ScoredPassage]()
        for layer, fields in LAYERS.items():
            if not (wanted := [field for field in fields if field in self._fields]):
                continue
            if layer == "highlights" and self._request.depth == "auto" and not self._any_has("highlight"):
                continue
            layers.append(layer)
            closely = self._nearly_best() if layer == "full" and self._is_close else []
            quotes = self._close.read(closely, wanted, [c for c in found if c.coverage >= _ENOUGH]) if closely else []
            picked = [candidate for field in wanted for candidate in self._pick(field, closely)]
            found += picked
            if layer != "full" and not self._request.every_word and self._settles(picked):
                break
        # A page of the reader's has no summary, so its words are read wherever the reading stopped.
        for owner in {*self._owners} - {candidate.owner for candidate in found} if "note" in self._fields else ():
            if notes := self._picker.pick("note", owner):
                found += notes
                layers += [] if "wiki" in layers else ["wiki"]
        passages = self._arranged(found) | self._quoted(quotes)
        unnamed = self._unnamed(quotes[0].owner) if quotes and not self._is_chosen else []
        answer = next(filter(self._answers, quotes[:1]), None) if quotes else self._answer(passages)
        is_near = any(quote.coverage >= _SOME for quote in quotes[:PER_SOURCE]) or bool(quotes and self._is_chosen)
        answer = None if unnamed else answer
        return LayersRead(layers, self._picker.chars_read, passages, answer, is_near and not answer, unnamed)

    def _unnamed(self, owner: int) -> list[str]:
        """A paper that never names Whisper has no batch size of Whisper's, whatever else its passage holds."""
        holders = self._ranking.matches.holders
        rare = {name: term for name, term in self._question.names.items() if len(holders[term]) <= _RARE}
        return [name for name, term in rare.items() if owner not in holders[term]]

    def _nearly_best(self) -> list[int]:
        scores, owners = self._ranking.scores, self._owners[:_BEST_FEW]
        return [owner for owner in owners if self._is_narrow or scores[owner] >= _NEARLY_AS_GOOD * scores[owners[0]]]

    def _any_has(self, field: Field) -> bool:
        return any(self._cache.edition(field, owner) for owner in self._owners[:_BEST_FEW])

    def _pick(self, field: Field, skipped: list[int]) -> Iterable[ScoredPassage]:
        if field == "concept":
            return self._from_concept_pages()
        is_cheap = field == "summary" or field in READERS_OWN or self._request.depth != "auto"
        owners = self._owners if is_cheap or self._request.every_word else self._owners[:_BEST_FEW]
        return [found for owner in owners if owner not in skipped for found in self._picker.pick(field, owner)]

    def _from_concept_pages(self) -> Iterable[ScoredPassage]:
        """A statement there counts for the source that it cites."""
        for page in self._ranking.concept_pages:
            for candidate in self._picker.pick("concept", page):
                owner = self._cache.value("SELECT owner FROM sources WHERE snapshot = ?", candidate.passage.snapshot)
                if owner in self._owners:
                    yield replace(candidate, owner=owner)

    def _settles(self, picked: list[ScoredPassage]) -> bool:
        if self._ranking.named:
            return True
        complete = [candidate for candidate in picked if candidate.coverage >= _COMPLETE]
        if self._request.thorough and self._is_close:
            return False
        if self._question.is_topic:
            return bool(complete)
        complete = [candidate for candidate in complete if candidate.owner in self._owners[:1]]
        # "We beat two baselines" holds all the words of "what are the baselines?". So words alone settle nothing.
        stated = [candidate for candidate in complete if figures_in(candidate.passage.text) and not self._is_narrow]
        return any(candidate.field in READERS_OWN for candidate in complete) or any(
            candidate.relevance is None or candidate.relevance >= _SURE for candidate in self._close.reranked(stated)
        )

    def _quoted(self, quotes: list[ScoredPassage]) -> dict[int, list[ScoredPassage]]:
        """Each source's passages in the order of their best quotes."""
        by_owner: dict[int, dict[str, ScoredPassage]] = defaultdict(dict)
        for quote in quotes:
            by_owner[quote.owner].setdefault(quote.passage.text, quote)
        most = _FOR_A_MODEL if self._request.thorough else PER_SOURCE
        return {owner: list(best.values())[:most] for owner, best in by_owner.items()}

    def _answers(self, quote: ScoredPassage) -> bool:
        if self._is_chosen:
            is_likely = quote.relevance is not None and quote.relevance >= _LIKELY
            return is_likely or quote.coverage >= _ENOUGH_IN_SCOPE or (quote.cosine or 0) >= _SAME_SUBJECT
        if quote.relevance is None:
            return quote.coverage >= (_ENOUGH_IF_ASKED if self._question.asks else _ENOUGH)
        return quote.relevance >= _UNLIKELY and quote.coverage >= (_SOME if quote.relevance >= _LIKELY else _ENOUGH)

    def _arranged(self, found: list[ScoredPassage]) -> dict[int, list[ScoredPassage]]:
        by_owner: dict[int, list[ScoredPassage]] = defaultdict(list)
        for candidate in found:
            by_owner[candidate.owner].append(candidate)
        return {owner: self._best_of(candidates) for owner, candidates in by_owner.items()}

    def _best_of(self, candidates: list[ScoredPassage]) -> list[ScoredPassage]:
        """Texts by their best coverage, the deeper first, and each text's passages in their own order."""
        best: dict[Field, float] = defaultdict(float)
        for candidate in candidates:
            best[candidate.field] = max(best[candidate.field], candidate.coverage)
        order = ("note", "highlight", "text", "raw_note", "summary", "statement", "concept")
        kept: list[ScoredPassage] = []
        for candidate in sorted(candidates, key=lambda c: (-best[c.field], order.index(c.field), -c.score)):
            text = candidate.passage.text.partition(": ")[2] if candidate.field == "statement" else ""
            is_repeat = any((text or candidate.passage.text) in other.passage.text for other in kept)
            if not is_repeat and (candidate.coverage or not kept):
                kept.append(candidate)
        return kept[:PER_SOURCE]

    def _answer(self, passages: dict[int, list[ScoredPassage]]) -> ScoredPassage | None:
        ranked = [candidate for owner in self._owners for candidate in passages.get(owner, ())]
        if self._ranking.named:
            return next(iter(ranked), None)
        if self._is_chosen:
            return next((c for c in ranked if c.coverage >= _ENOUGH_IN_SCOPE), None)
        enough = [candidate for candidate in ranked if candidate.coverage >= _ENOUGH]
        best = max((candidate.coverage for candidate in enough), default=0)
        return next((candidate for candidate in enough if candidate.coverage >= best - 0.15), None)
