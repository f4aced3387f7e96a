"""Ranks sources by meaning. Each has a vector of its title and its opening, made when it is ingested."""

import json
from collections.abc import Collection, Sequence

import numpy as np

from researchwiki.report_parts import Progress
from researchwiki.search.cache import CachedPassage, SearchCache
from researchwiki.search.embedding.embedder import MAX_CHARACTERS, Embedder

QUIET = 16  # this many vectors take about a second

_BATCH = 256
_LEAN = 0.3
_SHORTEST_PARAGRAPH = 200  # characters; what is shorter at the top of a paper is its authors and small print


def fill_vectors(cache: SearchCache, embedder: Embedder, progress: Progress, most: int | None = None) -> int:
    """Embeds the sources that have no vector of this model, and returns how many still have none."""
    missing = cache.unembedded(embedder.name)
    due = missing[:most]
    step = f"Embedding {len(due):,} sources for search"
    for start in range(0, len(due), _BATCH):
        if len(due) > QUIET:
            progress(step, start, len(due))
        texts = {owner: _gist(cache, owner) for owner in due[start : start + _BATCH]}
        vectors = embedder.embed(list(texts.values())).astype(np.float16)
        with cache.transaction():
            for (owner, text), vector in zip(texts.items(), vectors, strict=True):
                if text and text == _gist(cache, owner):  # an ingest may have changed it meanwhile
                    cache.put("vectors", owner=owner, model=embedder.name, vector=vector.tobytes())
    return len(missing) - len(due)


class Meaning:
    """One query's vector, beside those of the sources in its scope."""

    def __init__(
        self, embedder: Embedder, text: str, cache: SearchCache, scope: Collection[int], progress: Progress
    ) -> None:
        self._embedder = embedder
        self._vector = embedder.embed_once(text)
        self._progress = progress
        rows = cache.rows("SELECT owner, vector FROM vectors WHERE +model = ?", embedder.name)
        rows = [row for row in rows if row[0] in scope]
        self._owners = [owner for owner, _ in rows]
        stored = np.frombuffer(b"".join(vector for _, vector in rows), np.float16)
        self._matrix = stored.reshape(-1, len(self._vector)).astype(np.float32)

    def of_sources(self, leaders: Collection[int] = ()) -> dict[int, float]:
        """Cosines or, with the best sources so far, likeness to a query that leans towards them."""
        rows = [self._owners.index(owner) for owner in leaders if owner in self._owners]
        vector = self._vector + _LEAN * self._matrix[rows].mean(axis=0) if rows else self._vector
        return dict(zip(self._owners, (self._matrix @ vector).tolist(), strict=True))

    def of_passages(self, passages: Sequence[CachedPassage]) -> list[float]:
        def announce(_step: str, finished: int, total: int) -> None:
            if total > QUIET:
                self._progress("Embedding the passages of this source, once", finished, total)

        texts = [f"{passage.section}. {passage.text}" if passage.section else passage.text for passage in passages]
        return list((self._embedder.embed(texts, announce) @ self._vector).tolist())


def _gist(cache: SearchCache, owner: int) -> str:
    entry = json.loads(cache.value("SELECT entry FROM sources WHERE owner = ?", owner) or "{}")
    passages = cache.passages("text", owner) or cache.passages("raw_note", owner)
    opening = [p for p in passages[:40] if p.section.lower().endswith("abstract")]
    opening = opening or [p for p in passages[:40] if len(p.text) >= _SHORTEST_PARAGRAPH] or passages[:40]
    text, summary = " ".join(p.text for p in opening)[:MAX_CHARACTERS], str(entry.get("summary") or "")
    # A summary in other words than the text's, such as a model's or the reader's, leads.
    lead = "" if summary[:40] in text else summary
    return " ".join(filter(None, [str(entry.get("title") or entry.get("id", "")), lead, text]))
