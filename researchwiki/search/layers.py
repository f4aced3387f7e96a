"""Goes down the layers for the best few sources, and stops at the first layer that answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from researchwiki.search.cache import Field, SearchCache
from researchwiki.search.filters import is_filtered
from researchwiki.search.passage_choice import PER_SOURCE, PassagePicker, ScoredPassage
from researchwiki.search.request import Request
from researchwiki.search.source_order import Ranking

if TYPE_CHECKING:
    from researchwiki.search.semantic import Meaning

LAYERS: dict[str, tuple[Field, ...]] = {
    "summary": ("summary", "concept"),
    "wiki": ("statement", "note"),
    "highlights": ("highlight",),
    "full": ("text", "raw_note"),
}
READERS_OWN: tuple[Field, ...] = ("note", "highlight")
# Concept pages and the synthesis are made from all sources, the private ones too.
_NOT_PUBLIC: tuple[Field, ...] = (*READERS_OWN, "raw_note", "concept")

_BEST_FEW = 5
_FEW_IN_SCOPE = 2  # with no more sources than this, the question is about them, and their passages are embedded
_COMPLETE = 0.9  # the coverage at which a passage ends the reading
_ENOUGH = 0.5  # and at which it is an answer, when there is no better
_ENOUGH_IN_SCOPE = 0.3  # the reader has said which paper holds the answer, in whose words it need not be asked
_SAME_SUBJECT = 0.35  # a cosine


@dataclass(frozen=True)
class LayersRead:
    layers: list[str]
    chars_read: int
    passages: dict[int, list[ScoredPassage]]  # by owner, best first
    answer: ScoredPassage | None


def fields_for(request: Request) -> list[Field]:
    layers = LAYERS.values() if request.depth == "auto" else [LAYERS[request.depth]]
    return [field for fields in layers for field in fields if not (request.public and field in _NOT_PUBLIC)]


class LayerReader:
    def __init__(self, cache: SearchCache, request: Request, ranking: Ranking, meaning: Meaning | None) -> None:
        self._cache = cache
        self._request = request
        self._ranking = ranking
        self._question = ranking.question
        self._fields = fields_for(request)
        self._is_narrow = ranking.sources_in_scope <= _FEW_IN_SCOPE
        self._meaning = meaning
        self._picker = PassagePicker(cache, ranking.question, ranking.matches)
        self._owners = ranking.order[: request.limit]

    def read(self) -> LayersRead:
        layers, found = [], []
        for layer, fields in LAYERS.items():
            if not (wanted := [field for field in fields if field in self._fields]):
                continue
            if layer == "highlights" and self._request.depth == "auto" and not self._any_has("highlight"):
                continue
            layers.append(layer)
            picked = [candidate for field in wanted for candidate in self._pick(field)]
            found += picked
            if self._settles(picked):
                break
        # A page of the reader's has no summary, so its words are read wherever the reading stopped.
        for owner in {*self._owners} - {candidate.owner for candidate in found} if "note" in self._fields else ():
            if notes := self._picker.pick("note", owner):
                found += notes
                layers += [] if "wiki" in layers else ["wiki"]
        passages = self._arranged(found)
        return LayersRead(layers, self._picker.chars_read, passages, self._answer(passages))

    def _any_has(self, field: Field) -> bool:
        return any(self._cache.edition(field, owner) for owner in self._owners[:_BEST_FEW])

    def _pick(self, field: Field) -> Iterable[ScoredPassage]:
        if field == "concept":
            return self._from_concept_pages()
        is_cheap = field == "summary" or field in READERS_OWN or self._request.depth != "auto"
        owners = self._owners if is_cheap else self._owners[:_BEST_FEW]
        meaning = self._meaning if field == "text" and self._is_narrow else None
        return [candidate for owner in owners for candidate in self._picker.pick(field, owner, meaning)]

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
        if self._is_narrow and not self._question.is_topic:
            # A summary that says "we beat two baselines" holds all of "what are the baselines?".
            return any(c.coverage >= _COMPLETE and c.field in READERS_OWN for c in picked)
        leaders = self._owners if self._question.is_topic else self._owners[:2]
        return any(candidate.coverage >= _COMPLETE and candidate.owner in leaders for candidate in picked)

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
        if self._is_narrow and "text" in best and not self._question.is_topic:
            best["text"] = max(best["text"], *(best[field] for field in best if field not in READERS_OWN))
        order = ("note", "highlight", "text", "raw_note", "summary", "statement", "concept")
        kept: list[ScoredPassage] = []
        for candidate in sorted(candidates, key=lambda c: (-best[c.field], order.index(c.field), -c.score)):
            text = candidate.passage.text.partition(": ")[2] if candidate.field == "statement" else ""
            is_repeat = any((text or candidate.passage.text) in other.passage.text for other in kept)
            if not is_repeat and (candidate.coverage or candidate.cosine or not kept):
                kept.append(candidate)
        return kept[:PER_SOURCE]

    def _answer(self, passages: dict[int, list[ScoredPassage]]) -> ScoredPassage | None:
        ranked = [candidate for owner in self._owners for candidate in passages.get(owner, ())]
        if self._ranking.named:
            return next(iter(ranked), None)
        if self._is_narrow and is_filtered(self._request.filters):
            return next((c for c in ranked if c.coverage >= _ENOUGH_IN_SCOPE or (c.cosine or 0) >= _SAME_SUBJECT), None)
        enough = [candidate for candidate in ranked if candidate.coverage >= _ENOUGH]
        best = max((candidate.coverage for candidate in enough), default=0)
        return next((candidate for candidate in enough if candidate.coverage >= best - 0.15), None)
