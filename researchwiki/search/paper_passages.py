"""The sentences and table rows of one paper that bear most on a text, such as a question or a citing sentence."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import TYPE_CHECKING

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.search.index_terms import terms_of

if TYPE_CHECKING:
    from researchwiki.search.embedding.reranker import Reranker

_RERANKED = 24
_IN_HEADINGS = 0.7  # what a term counts for in a passage's section, caption or table header
_BESIDE = 0.35  # and in the sentence before or after it
_B = 0.25
_WORDS = 6  # what the best match of words adds to the reranker's logit
_LONGEST_CAPTION = 200


@dataclass(frozen=True)
class RankedPassage:
    passage: Passage
    evidence: Evidence
    relevance: float | None  # the reranker's logit, if there is one: above 0 is likely to the point


class PaperPassages:
    """Indexes a paper once, for any number of texts."""

    def __init__(self, paper: Paper, reranker: Reranker | None = None) -> None:
        self._paper = paper
        self._reranker = reranker
        self._weights: dict[str, dict[int, float]] = defaultdict(dict)
        own = [set(terms_of(passage.text)) for passage in paper.passages]
        self._lengths = [len(terms) for terms in own]
        self._holders: dict[str, int] = defaultdict(int)
        for at, passage in enumerate(paper.passages):
            near = () if passage.cells else (n for n in (at - 1, at + 1) if 0 <= n < len(own))
            beside = {term for n in near if paper.passages[n].block is passage.block for term in own[n]}
            above = terms_of(" ".join([*passage.block.section, _table_heading(passage)]))
            weighted: Sequence[tuple[Collection[str], float]] = ((beside, _BESIDE), (above, _IN_HEADINGS), (own[at], 1))
            for terms, weight in weighted:
                for term in terms:
                    self._weights[term][at] = weight
            for term in own[at]:
                self._holders[term] += 1

    def best(self, text: str, limit: int = 3) -> list[RankedPassage]:
        """Best first. None is given that shares no word with the text."""
        scores, passages = self._by_words(text), self._paper.passages
        order = nlargest(max(limit, _RERANKED), sorted(scores), key=scores.__getitem__)
        relevance: dict[int, float] = {}
        if self._reranker and order:
            logits = self._reranker.relevance(text, [self._in_context(passages[at]) for at in order])
            relevance, top = dict(zip(order, logits, strict=True)), scores[order[0]]
            order.sort(key=lambda at: -relevance[at] - _WORDS * scores[at] / top)
        return [RankedPassage(passages[at], Evidence.of(passages[at]), relevance.get(at)) for at in order[:limit]]

    def _by_words(self, text: str) -> dict[int, float]:
        size, scores = len(self._lengths), defaultdict[int, float](float)
        usual = sum(self._lengths) / max(size, 1) or 1
        for term in dict.fromkeys(terms_of(text)):
            rarity = math.log(1 + size / (self._holders.get(term, 0) + 0.5))
            for at, weight in self._weights.get(term, {}).items():
                scores[at] += rarity * weight / (1 - _B + _B * max(self._lengths[at] / usual, 1))
        return scores

    def _in_context(self, passage: Passage) -> str:
        parts = [self._paper.title.partition(":")[0], *passage.block.section[-1:], _table_heading(passage)]
        return ". ".join([*filter(None, parts), passage.text])


def _table_heading(passage: Passage) -> str:
    table = passage.block.table
    return f"{table.caption[:_LONGEST_CAPTION]} {CELL_SEPARATOR.join(table.header)}" if table else ""
