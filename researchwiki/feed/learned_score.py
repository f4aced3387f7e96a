"""The learned score: how much more a paper is like what the reader liked than the other papers of its day are.

It is a kernel ridge regression over words and, where there is a model, embeddings. The reader's examples are the
positives, and the day's own papers are the negatives. Each paper is scored with its own label left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from researchwiki.domain.source import Metadata
from researchwiki.domain.vectors import Embeds, Vectors
from researchwiki.feed.word_vectors import Matrix, TermSpace, terms_of
from researchwiki.reports import Progress, no_progress
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import count
from researchwiki.text.words import content_words

Mask = NDArray[np.bool_]

MOST_POINTS = 50
LEAST_PAPERS = 150  # a smaller day is judged beside earlier papers

_MOST_AT_ONCE = 600  # papers in one regression, whose cost is cubic
_MOST_EMBEDDED = 5000  # a longer list would take many minutes, and is judged by its words

_RIDGE = 10.0
_EXAMPLE_WEIGHT = 10.0  # against a paper of the day
_ALL_EXAMPLES_WEIGHT = 100.0
_PSEUDO_SHARE = 0.035  # about this share of the day, its best, is taken as liked in a second round
_ORDINARY = 0.5  # standard deviations above the day's mean, up to which a paper gets no points
_SPREAD = 2.5

# Below these cosines two texts have nothing to do with each other, however poor the rest of the day is.
_RELATED_WORDS = 0.02
_RELATED_MEANING = 0.3
_NEARLY_AS_CLOSE = 0.85
_PHRASES_SHOWN = 3

_INTERESTS_STRENGTH = 3.0
_MOST_INTERESTS = 20
_LONGEST_INTERESTS = 10_000  # characters


@dataclass(frozen=True)
class Example:
    title: str
    abstract: str
    strength: float  # above zero for a like, and below for a dislike; 1 is one paper that the reader loved
    kind: Literal["rated", "chosen", "removed", "interests"]


@dataclass(frozen=True)
class LearnedMatch:
    liking: float = 0.0  # points
    dislike: float = 0.0
    reason: str = ""  # for the liking
    vector: Vectors | None = None


def interest_examples(paragraph: str) -> list[Example]:
    """The whole paragraph, and each sentence too, since they may name interests that lie far apart."""
    lines = [line for line in paragraph[:_LONGEST_INTERESTS].splitlines() if content_words(line)]
    sentences = [line[start:end] for line in lines for start, end in sentence_ranges(line)]
    texts = list(dict.fromkeys(filter(content_words, [" ".join(lines), *sentences])))[:_MOST_INTERESTS]
    return [Example("", text, _INTERESTS_STRENGTH / len(texts), "interests") for text in texts]


class LearnedScore:
    def __init__(self, examples: Sequence[Example], embedder: Embeds | None, progress: Progress = no_progress) -> None:
        self._examples = examples
        self._strengths = np.array([example.strength for example in examples])
        self._terms = [terms_of(example.title, example.abstract) for example in examples]
        self._embedder = embedder
        self._progress = progress

    def judge(self, papers: Sequence[Metadata], earlier: Sequence[Metadata] = ()) -> list[LearnedMatch]:
        """An opinion on each paper. `earlier` papers, the latest first, show what is ordinary when these are few."""
        if not papers:
            return []
        pool = [*papers, *earlier[: max(0, LEAST_PAPERS - len(papers))]]
        vectors = self._embed(pool) if len(pool) <= _MOST_EMBEDDED else None
        opinions = [LearnedMatch()] * len(pool)
        parts = -(-len(pool) // _MOST_AT_ONCE)
        for part in (slice(first, None, parts) for first in range(parts)):
            opinions[part] = self._judge(pool[part], None if vectors is None else vectors[part])
        return opinions[: len(papers)]

    def _embed(self, works: Sequence[Metadata | Example]) -> Vectors | None:
        texts = [f"{work.title}. {work.abstract}".removeprefix(". ") for work in works]
        return self._embedder.embed(texts, self._progress) if self._embedder else None

    @cached_property
    def _example_vectors(self) -> Vectors | None:
        return self._embed(self._examples)

    def _judge(self, papers: Sequence[Metadata], vectors: Vectors | None) -> list[LearnedMatch]:
        known = len(self._examples)
        space = TermSpace([*self._terms, *(terms_of(paper.title, paper.abstract) for paper in papers)])
        kernel, closeness = 3 * space.kernel, space.cosines[known:, :known] / _RELATED_WORDS
        if vectors is not None and self._example_vectors is not None:
            rows = np.vstack([self._example_vectors, vectors])
            meaning = rows @ rows.T
            kernel, closeness = 2 * space.kernel + 1.3 * meaning, meaning[known:, :known] / _RELATED_MEANING
        inverse = np.linalg.inv(kernel + 0.02 + np.diag(_RIDGE / self._weights(len(papers)))).astype(np.float64)

        liked = self._strengths > 0
        to_liked, to_disliked = (closeness[:, side].max(axis=1, initial=0) for side in (liked, ~liked))
        liking = self._points(inverse, liked, to_liked >= 1)
        dislike = self._points(inverse, ~liked, to_disliked >= np.maximum(to_liked, 1))
        return [
            LearnedMatch(
                float(liking[row]),
                float(dislike[row]),
                self._reason(space, known + row, paper, closeness[row] * liked) if liking[row] else "",
                None if vectors is None else vectors[row],
            )
            for row, paper in enumerate(papers)
        ]

    def _weights(self, papers: int) -> Matrix:
        """Many likes together weigh no more than ten, or all of a day would seem liked."""
        weights = _EXAMPLE_WEIGHT * np.abs(self._strengths)
        for side in (self._strengths > 0, self._strengths < 0):
            weights[side] /= max(1.0, weights[side].sum() / _ALL_EXAMPLES_WEIGHT)
        return np.concatenate([weights, np.ones(papers)])

    def _points(self, inverse: Matrix, side: Mask, is_related: Mask) -> Matrix:
        """For likeness to the examples on one side."""
        known, papers = len(side), len(is_related)
        labels = np.zeros(known + papers)
        labels[:known] = side
        ranks = np.argsort(np.argsort(-_left_out(inverse, labels)[known:]))
        labels[known:] = is_related * np.exp(-ranks / (_PSEUDO_SHARE * papers))
        scores = _left_out(inverse, labels)[known:]
        ordinary = np.append(scores, [0, 0, 0])  # lets one paper alone stand out
        standing = (scores - ordinary.mean()) / (ordinary.std() or 1.0)
        evidence = np.abs(self._strengths) @ side
        points: Matrix = MOST_POINTS * evidence / (evidence + 1) * np.tanh((standing - _ORDINARY) / _SPREAD)
        return np.where(is_related, points.clip(0), 0.0)

    def _reason(self, space: TermSpace, row: int, paper: Metadata, closeness: Matrix) -> str:
        """It names no other paper, which the reader may later remove or make private."""
        kind = self._examples[int(closeness.argmax())].kind
        near = np.flatnonzero(closeness >= max(1.0, _NEARLY_AS_CLOSE * closeness.max()))
        alike = [int(other) for other in near if self._examples[int(other)].kind == kind]
        papers = f"{count(len(alike), 'paper')} you {'rated highly' if kind == 'rated' else 'chose'}"
        phrases = space.shared_phrases(row, f"{paper.title}. {paper.abstract}", alike, _PHRASES_SHOWN)
        shared = f" ({', '.join(phrases)})" if phrases else ""
        return f"its likeness to {'your interests' if kind == 'interests' else papers}{shared}"


def _left_out(inverse: Matrix, labels: Matrix) -> Matrix:
    """What the regression would predict for each row, had it not seen that row."""
    return np.asarray(labels - inverse @ labels / inverse.diagonal())
