"""How near each paper is to the topic: by its words and, with an embedding model, by its meaning."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from researchwiki.commands.discover.leads import Lead
from researchwiki.search.embedding.embedder import Embedder
from researchwiki.text.words import STOP_WORDS, content_words, word_set, words

Scores = NDArray[np.float64]

_CORE = 10  # the papers nearest to the topic's own words say what else the topic is called
_CORE_SHARE = 0.35
_MEANING_SHARE = 0.7
_CITATION_BONUS = 0.06
_MOST_CITATIONS = 3
_LEAST_SHARE_OF_BEST = 0.5
_SYNTAX = re.compile(r"\bANDNOT\b.*|\b(?:cat|submittedDate):(?:\[.*?\]|\S+)|\b(?:ti|au|abs|co|jr|rn|all):")
_ASKING = word_set("find paper papers recent latest work works research")


def topic_words(topic: str) -> list[str]:
    """Without arXiv's syntax, and without the words of a question."""
    plain = [word for word in words(_SYNTAX.sub(" ", topic)) if word.lower() not in STOP_WORDS]
    return [word for word in plain if word.lower() not in _ASKING] or plain


class Relevance:
    def __init__(self, topic: str, embedder: Embedder | None) -> None:
        self.topic = topic
        self.stems = content_words(" ".join(topic_words(topic)))
        self._embedder = embedder
        self._meaning = embedder.embed_once(" ".join(_SYNTAX.sub(" ", topic).split())) if embedder else None

    def ranked(self, leads: Sequence[Lead]) -> list[Lead]:
        """Scores the leads. Returns those on the topic, best first: a hit of the topic's own search always is."""
        if not leads:
            return []
        stems = [content_words(lead.text) for lead in leads]
        direct = np.array([self._wording(lead, text) for lead, text in zip(leads, stems, strict=True)])
        if self._embedder is None or self._meaning is None:
            like_core = _shared_words(stems, _core(leads, direct))
        else:
            vectors = self._embedder.embed([lead.text for lead in leads]).astype(np.float64)
            direct = (1 - _MEANING_SHARE) * _scaled(direct) + _MEANING_SHARE * _scaled(vectors @ self._meaning)
            like_core = vectors @ vectors[_core(leads, direct)].sum(axis=0)
        scores = (1 - _CORE_SHARE) * _scaled(direct) + _CORE_SHARE * _scaled(like_core)
        for lead, score in zip(leads, scores.tolist(), strict=True):
            lead.score = score + _CITATION_BONUS * min(len(lead.cited_by) + len(lead.cites), _MOST_CITATIONS)
        near = (lead for lead in leads if lead.score >= _LEAST_SHARE_OF_BEST or self.topic in lead.queries)
        return sorted(near, key=lambda lead: (-lead.score, lead.paper.arxiv_id))

    def of_phrases(self, phrases: Sequence[str]) -> list[float]:
        """From 0 to 1. With no model, all are alike."""
        if self._embedder is None or self._meaning is None or not phrases:
            return [1.0] * len(phrases)
        return list(np.maximum(self._embedder.embed(phrases) @ self._meaning, 0).tolist())

    def _wording(self, lead: Lead, text: list[str]) -> float:
        """Each of the topic's words and pairs of words counts less the more often it comes. A title counts thrice."""
        found = Counter(_terms(text) + 2 * _terms(content_words(lead.paper.title)))
        wanted = set(_terms(self.stems))
        return sum(found[term] / (found[term] + 1.5) for term in wanted) / max(len(wanted), 1)


def _terms(stems: list[str]) -> list[str]:
    return [*stems, *map(" ".join, pairwise(stems))]


def _core(leads: Sequence[Lead], scores: Scores) -> list[int]:
    near = _scaled(scores) >= _LEAST_SHARE_OF_BEST
    return [row for row in np.argsort(-scores, kind="stable").tolist() if near[row] and leads[row].may_guide][:_CORE]


def _shared_words(texts: list[list[str]], core: list[int]) -> Scores:
    """Each text's TF-IDF cosine with the other texts of the core, up to a common factor."""
    spread = Counter(stem for text in texts for stem in set(text))
    vectors = []
    for text in texts:
        weights = {stem: math.sqrt(n) * math.log(1 + len(texts) / spread[stem]) for stem, n in Counter(text).items()}
        length = math.hypot(*weights.values())
        vectors.append({stem: weight / length for stem, weight in weights.items()})
    centre: Counter[str] = Counter()
    for row in core:
        centre.update(vectors[row])
    sums = [sum(weight * centre[stem] for stem, weight in vector.items()) for vector in vectors]
    return np.array(
        [max(total - (row in core), 0) / max(len(core) - (row in core), 1) for row, total in enumerate(sums)]
    )


def _scaled(scores: Scores) -> Scores:
    return np.maximum(scores, 0) / max(float(scores.max()), 1e-6)
