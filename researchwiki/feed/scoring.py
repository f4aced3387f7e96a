"""A paper's whole score, the watchlist's and the learned one, and the order that keeps near-copies back."""

import math
from collections.abc import Sequence

from researchwiki.domain.source import Metadata
from researchwiki.domain.updates import says_withdrawn
from researchwiki.domain.vectors import Vectors
from researchwiki.feed.arxiv_queries import query_terms
from researchwiki.feed.feed_files import RankedPaper
from researchwiki.feed.learned_score import LearnedMatch, LearnedScore
from researchwiki.feed.paper_fields import id_of
from researchwiki.feed.watchlist_score import KEYWORD_POINTS, Match, Ranker
from researchwiki.feed.word_vectors import terms_of
from researchwiki.settings.schema import Watchlist

_MOST_LOST = 0.75  # a dislike moves a paper down; only an exclusion takes it out
_SAME_WORDS = 0.7
_SAME_MEANING = 0.87
_LEAST_TERMS = 40  # a shorter text is too little to tell a copy by
_MOST_COMPARED = 200


class Scorer:
    def __init__(self, watchlist: Watchlist, learned: LearnedScore | None, query: str | None = None) -> None:
        self._ranker = Ranker(watchlist, query_terms(query or ""))
        self._learned = learned
        self._hit = Match(0, ()) if query is None else Match(KEYWORD_POINTS, (f"your search for {query.strip()}",))
        self._vectors: dict[str, Vectors] = {}
        self._watched: set[str] = set()
        self.excluded: set[str] = set()

    def matches(self, papers: Sequence[Metadata], earlier: Sequence[Metadata] = ()) -> list[tuple[Metadata, Match]]:
        """The papers that score anything. `earlier` ones show the learned score what is ordinary."""
        self.excluded |= {id_of(paper) for paper in papers if self._ranker.excludes(paper)}
        papers = [
            paper
            for paper in papers
            if id_of(paper) not in self.excluded and not says_withdrawn(paper.comment, paper.abstract)
        ]
        opinions = self._learned.judge(papers, earlier) if self._learned else [LearnedMatch()] * len(papers)
        matches = ((paper, self._match(paper, opinion)) for paper, opinion in zip(papers, opinions, strict=True))
        return [(paper, match) for paper, match in matches if match.points]

    def distinct_first(self, ranked: Sequence[RankedPaper], enough: int) -> list[RankedPaper]:
        """Near-copies of a better paper go behind all the others, unless the reader watches an author or lab."""
        leaders: list[tuple[frozenset[str], Vectors | None]] = []
        distinct: list[RankedPaper] = []
        copies: list[RankedPaper] = []
        for position, candidate in enumerate(ranked):
            if len(distinct) >= enough:
                return [*distinct, *ranked[position:], *copies]
            paper = candidate.metadata
            terms, vector = frozenset(terms_of(paper.title, paper.abstract)), self._vectors.get(id_of(paper))
            can_be_copy = len(terms) >= _LEAST_TERMS and id_of(paper) not in self._watched
            if can_be_copy and any(_is_near_copy(terms, vector, *leader) for leader in leaders[:_MOST_COMPARED]):
                copies.append(candidate.replace(near_copy=True))
            else:
                distinct.append(candidate)
                leaders.append((terms, vector))
        return [*distinct, *copies]

    def _match(self, paper: Metadata, opinion: LearnedMatch) -> Match:
        match = self._ranker.match(paper)
        if match.is_watched:
            self._watched.add(id_of(paper))
        if opinion.vector is not None:
            self._vectors[id_of(paper)] = opinion.vector
        points = self._hit.points + match.points
        points += opinion.liking - min(opinion.dislike, opinion.liking + _MOST_LOST * points)
        learned = (opinion.reason,) if opinion.liking > opinion.dislike else ()
        return Match(points, (*self._hit.reasons, *match.reasons, *learned))


def _is_near_copy(
    terms: frozenset[str], vector: Vectors | None, other_terms: frozenset[str], other_vector: Vectors | None
) -> bool:
    if vector is not None and other_vector is not None and vector @ other_vector >= _SAME_MEANING:
        return True
    return len(terms & other_terms) > _SAME_WORDS * math.sqrt(len(terms) * len(other_terms))
