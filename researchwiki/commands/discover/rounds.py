"""Each round searches arXiv, and then follows the citations of the best papers so far."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from researchwiki.commands.discover.citation_trail import Citations, Links
from researchwiki.commands.discover.leads import Holdings, Lead
from researchwiki.commands.discover.model_searches import Adviser
from researchwiki.commands.discover.phrase_searches import looser_queries, phrase_queries
from researchwiki.commands.discover.relevance import Relevance, topic_words
from researchwiki.domain.identifiers import ArxivId
from researchwiki.domain.source import Metadata
from researchwiki.errors import InvalidRequest, ModelError
from researchwiki.feed.arxiv_client import ArxivClient
from researchwiki.feed.arxiv_queries import text_query
from researchwiki.feed.paper_fields import id_of
from researchwiki.reports import Progress
from researchwiki.text.words import content_words

Depth = Literal["fast", "light", "deep"]

QUERIES: dict[Depth, tuple[int, ...]] = {"fast": (3,), "light": (3, 2), "deep": (3, 3, 3)}
FOLLOWED = 3  # papers in each round
HITS = 40  # of each query, and of each round's citations

_FEW = 5
_OWN_SYNTAX = re.compile(r"[\"“]|\w:\S|\b(?:AND|OR|ANDNOT|NOT)\b")


class Rounds:
    def __init__(
        self,
        relevance: Relevance,
        arxiv: ArxivClient,
        citations: Citations,
        holdings: Holdings,
        adviser: Adviser | None,
    ) -> None:
        self.leads: dict[str, Lead] = {}
        self.asked: list[str] = []
        self.notes: list[str] = []
        self._relevance = relevance
        self._arxiv = arxiv
        self._citations = citations
        self._holdings = holdings
        self._adviser = adviser
        self._followed: dict[Lead, Links] = {}
        self._looked_up: set[str] = set()

    def run(self, depth: Depth, progress: Progress) -> None:
        """If arXiv fails, what was found until then is kept."""
        total = sum(QUERIES[depth])
        for count in QUERIES[depth]:
            for query in self._queries(count):
                progress(f"Searching for {query}", len(self.asked), total)
                self._search(query)
            progress("Following citations", len(self.asked), total)
            self._follow()

    def best(self) -> list[Lead]:
        for arxiv_id, lead in self.leads.items():
            lead.cited_by = [seed.paper.title for seed, links in self._followed.items() if arxiv_id in links.references]
            lead.cites = [seed.paper.title for seed, links in self._followed.items() if arxiv_id in links.citers]
        return self._relevance.ranked(list(self.leads.values()))

    def _guides(self) -> list[Lead]:
        return [lead for lead in self.best() if lead.may_guide]

    def _queries(self, count: int) -> Iterator[str]:
        """Each is chosen only once the one before it has been answered."""
        topic, goal = self._relevance.topic, len(self.asked) + count
        if not self.asked:
            yield topic
        advised = self._advised(goal - len(self.asked))
        while len(self.asked) < goal:
            guides, looser = self._guides(), looser_queries(topic)
            from_papers = phrase_queries(self._relevance, guides, self.asked)
            options = chain(advised, looser[:1] if len(guides) < _FEW else (), from_papers, looser)
            done = set(map(self._gist, self.asked))
            if (query := next((query for query in options if self._gist(query) not in done), None)) is None:
                return
            yield query

    def _advised(self, count: int) -> list[str]:
        try:
            if self._adviser:
                return self._adviser.queries(self._relevance.topic, self._guides(), self.asked, count)
        except ModelError as error:
            self._adviser = None
            self.notes.append(f"{error.message} So the searches come from key phrases.")
        return []

    def _search(self, query: str) -> None:
        # Every word is required, so those of a question such as "how do agents forget?" must go.
        sent = query if _OWN_SYNTAX.search(query) else " ".join(topic_words(query)) or query
        try:
            hits = self._arxiv.most_relevant(text_query(sent), HITS)
        except InvalidRequest as error:  # such as a model's "NOT survey"
            hits = []
            self.notes.append(f"The search for {query} was left out. {error.message}")
        self.asked.append(query)
        for paper in hits:
            self._lead(paper).queries.append(query)

    def _follow(self) -> None:
        for seed in [lead for lead in self._guides() if lead not in self._followed][:FOLLOWED]:
            self._followed[seed] = self._citations.of(seed)
        wanted = self._most_promising(self._followed.values())
        self._looked_up.update(wanted)
        for paper in self._arxiv.lookup([ArxivId(arxiv_id) for arxiv_id in wanted]).values():
            self._lead(paper)

    def _most_promising(self, links: Iterable[Links]) -> list[str]:
        """Those that several of the papers link to, and those with the topic's words in their titles."""
        points: Counter[str] = Counter()
        for arxiv_id, text in (pair for link in links for pair in (link.references | link.citers).items()):
            if arxiv_id not in self.leads and arxiv_id not in self._looked_up:
                points[arxiv_id] += 1 + len(set(self._relevance.stems) & set(content_words(text)))
        return [arxiv_id for arxiv_id, _ in points.most_common(HITS)]

    def _lead(self, paper: Metadata) -> Lead:
        if id_of(paper) not in self.leads:
            self.leads[id_of(paper)] = Lead(paper, self._holdings.standing(paper))
        return self.leads[id_of(paper)]

    @staticmethod
    def _gist(query: str) -> tuple[frozenset[str], bool]:
        return frozenset(content_words(query)), " OR " in query
