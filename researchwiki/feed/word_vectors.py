"""Titles and abstracts as words and pairs of words, and how alike they are by those."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from researchwiki.text.words import STOP_WORDS, content_words, stem, words

Matrix = NDArray[np.float64]

_LONGEST_TEXT = 3000  # characters; arXiv allows an abstract 1,920
_TERMS_AT_ONCE = 4000  # bounds the memory of a dense product
_LEAST_SHARED = 0.5
_CLAUSE_END = re.compile(r"[.,;:!?()\[\]]")


def terms_of(title: str, abstract: str) -> Counter[str]:
    """The title counts double."""
    terms: Counter[str] = Counter()
    for text in (title, title, abstract):
        stems = content_words(text[:_LONGEST_TEXT])
        terms.update([*stems, *map(" ".join, pairwise(stems))])
    return terms


class TermSpace:
    """TF-IDF over one set of texts."""

    def __init__(self, texts: Sequence[Counter[str]]) -> None:
        frequency = Counter(term for terms in texts for term in terms)
        rarity = {term: 1 + math.log((1 + len(texts)) / (1 + found)) for term, found in frequency.items()}
        self._weights = [{term: (1 + math.log(n)) * rarity[term] for term, n in terms.items()} for terms in texts]
        products = self._products([term for term, found in frequency.items() if found > 1])
        lengths = np.array([math.hypot(*weights.values()) or 1.0 for weights in self._weights])
        self.cosines: Matrix = products / np.outer(lengths, lengths)
        # A term that only one text has says nothing of likeness, so it does not count towards that text's length.
        lengths = np.maximum(np.sqrt(products.diagonal()), _LEAST_SHARED * lengths)
        self.kernel: Matrix = products / np.outer(lengths, lengths)

    def shared_phrases(self, row: int, text: str, others: Sequence[int], most: int) -> list[str]:
        """What ties a text most to the `others`, spelt as that text spells it."""
        own, spellings = self._weights[row], dict(reversed(list(_spellings(text))))
        ties = {
            term: own[term] * sum(self._weights[other].get(term, 0) for other in others) * len(term.split())
            for term in spellings
            if term in own
        }
        chosen: list[str] = []
        for term in sorted(ties, key=lambda term: (-ties[term], term)):
            if ties[term] and len(chosen) < most and set(term.split()).isdisjoint(" ".join(chosen).split()):
                chosen.append(term)
        return [spellings[term] for term in chosen]

    def _products(self, shared: list[str]) -> Matrix:
        columns = {term: column for column, term in enumerate(shared)}
        cells = np.array(
            [
                (row, columns[term], weight)
                for row, weights in enumerate(self._weights)
                for term, weight in weights.items()
                if term in columns
            ]
        ).reshape(-1, 3)
        products = np.zeros((len(self._weights),) * 2)
        for start in range(0, len(shared), _TERMS_AT_ONCE):
            rows, places, weights = cells[(cells[:, 1] >= start) & (cells[:, 1] < start + _TERMS_AT_ONCE)].T
            dense = np.zeros((len(self._weights), min(_TERMS_AT_ONCE, len(shared) - start)), np.float32)
            dense[rows.astype(int), places.astype(int) - start] = weights
            products += dense @ dense.T
        return products


def _spellings(text: str) -> Iterator[tuple[str, str]]:
    """Each word, and each pair of words with nothing between them, beside its term."""
    for clause in _CLAUSE_END.split(text[:_LONGEST_TEXT]):
        shown = [word.lower() if word.istitle() else word for word in words(clause)]
        for phrase in (*zip(shown), *pairwise(shown)):
            if all(len(word) > 1 and word.lower() not in STOP_WORDS and not word.isdigit() for word in phrase):
                yield " ".join(map(stem, phrase)), " ".join(phrase)
