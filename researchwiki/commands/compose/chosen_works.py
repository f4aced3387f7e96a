"""Which sources a draft is made from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from researchwiki.build.pages.wanted_papers import describe_work
from researchwiki.commands.audit.cited_sources import CitedSources
from researchwiki.commands.compose.draft_outline import SurveyedWork
from researchwiki.commands.compose.readers_outline import WantedSection
from researchwiki.commands.query.ask import announcing
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.graph.citations.citation_queries import missing_works_of, sources_cited_by, sources_citing
from researchwiki.reports import Progress
from researchwiki.search.query import search
from researchwiki.search.query_result import FLAGGED, SearchResult
from researchwiki.search.request import Request
from researchwiki.store.privacy import private_sources
from researchwiki.store.source_table import titles
from researchwiki.store.stores import Stores
from researchwiki.text.plain import one_line, shortened

_RELEVANT = 0.5  # of the best source's score
_RELEVANT_IF_CITED = 0.35
_CANDIDATES = 3  # for each place in the draft
_IN_A_SECTION = 4
_FEWEST_CITING = 2
_MISSING_NAMED = 3


class Chooser:
    def __init__(self, stores: Stores, asked: Request, notes: list[str], progress: Progress) -> None:
        self._stores = stores
        self._asked = asked
        self._notes = notes
        self._progress = progress
        self._is_named = bool(asked.filters.get("source"))
        self._private = private_sources(stores.layout)
        self._cited_sources = CitedSources(stores)

    def named(self, names: Sequence[str]) -> list[SurveyedWork]:
        chosen = list(dict.fromkeys(map(self._source_named, names)))
        if len(chosen) < 2:
            raise InvalidRequest("A comparison needs two different sources.", "Ids are in each page's properties.")
        return self._works(chosen)

    def on_topic(self) -> list[SurveyedWork]:
        if not (chosen := self._relevant(self._asked.text, self._asked.limit)):
            hint = "Try other words, or add sources with `researchwiki ingest`."
            raise PaperNotFound(f"The wiki has nothing on “{shortened(one_line(self._asked.text), 300)}”.", hint)
        return self._works(chosen)

    def for_section(self, section: WantedSection, among: Sequence[str] = ()) -> list[SurveyedWork]:
        """Those that its notes cite, and then the best for its words."""
        named = [self._cited_sources.find(citation, {}) for citation in section.cited]
        for citation, source_id in zip(section.cited, named, strict=True):
            is_lost = not source_id and citation.kind == "key" and not citation.doubtful
            self._notes += [f"The outline cites {citation.target}, which is not in the wiki."] if is_lost else []
        chosen = list(dict.fromkeys(filter(None, named)))
        if among:
            return self._works(dict.fromkeys([*chosen, *among]))
        most = min(self._asked.limit, _IN_A_SECTION)
        # Searched together, the topic's words would outweigh the heading's.
        found = self._relevant(f"{section.heading}. {section.notes}", most, self._nearness)
        return self._works(list(dict.fromkeys([*chosen, *found]))[: max(most, len(chosen))])

    def note_missing(self, works: Sequence[SurveyedWork]) -> None:
        """What these works cite most, if the wiki lacks it, is what the draft most lacks."""
        entries = [missing_works_of(self._stores.catalog, work.id) for work in works]
        for work, citing in Counter(work for entry in entries for work in entry).most_common(_MISSING_NAMED):
            if citing >= max(_FEWEST_CITING + 1, len(works) / 3):
                described = describe_work([entry[work] for entry in entries if work in entry])
                is_plain = re.fullmatch(r"[\w:/.-]+", str(described["url"]))
                how = f" Add it with `researchwiki ingest {described['url']}`." if is_plain else ""
                self._notes.append(f"{citing} of these works cite “{described['title']}”, which the wiki lacks.{how}")

    def _source_named(self, name: str) -> str:
        try:
            found = search(self._stores.layout.root, Request("", filters={"source": name}), announcing(self._progress))
        except PaperNotFound:
            if not (abbreviated := self._abbreviated(name)):
                raise
            return abbreviated
        if not found.results:
            raise PaperNotFound(f"No source in the wiki is called {name}.", "Ids are in each page's properties.")
        return found.results[0].id

    def _abbreviated(self, name: str) -> str | None:
        """`RAG` is the work whose title begins with those initials. Of several, it is the most cited."""
        catalog, by_id = self._stores.catalog, titles(self._stores.catalog)
        alike = [
            source_id
            for source_id, title in by_id.items()
            if len(name) > 2 and "".join(re.findall(r"\b\w", title)).casefold().startswith(name.casefold())
        ]
        best = max(sorted(alike), key=lambda source_id: len(sources_citing(catalog, source_id)), default=None)
        self._notes += [f"Took {name} for “{by_id[best]}”."] if best else []
        return best

    @cached_property
    def _nearness(self) -> dict[str, float] | None:
        """To the topic, if there is one."""
        found = self._search(self._asked.text, _CANDIDATES * self._asked.limit) if self._asked.text else None
        return {result.id: result.score for result in found} if found else None

    def _search(self, text: str, limit: int) -> list[SearchResult]:
        """A draft is for others to read, so a private source is in it only if the reader named it."""
        request = replace(self._asked, text=text, limit=limit, public=not self._is_named, readers_filters=True)
        found = search(self._stores.layout.root, request, announcing(self._progress))
        return found.results if found.answer or found.is_near else []

    def _relevant(self, text: str, limit: int, weights: Mapping[str, float] | None = None) -> list[str]:
        results = self._search(text, _CANDIDATES * self._asked.limit)
        if weights:
            weighted = (replace(one, score=one.score * weights[one.id]) for one in results if one.id in weights)
            results = sorted(weighted, key=lambda result: -result.score)
        if not results:
            return []
        best = 0 if self._is_named else min(results[0].score, 1)
        relevant = [result for result in results if result.score >= _RELEVANT * best][:limit]
        self._notes += [f"Left out “{r.title}”, which has been {r.state}." for r in relevant if r.state in FLAGGED]
        near = [result for result in results if result.score >= _RELEVANT_IF_CITED * best]
        standing = (result for result in (*self._most_cited(near, relevant, limit), *relevant))
        return list(dict.fromkeys(result.id for result in standing if result.state not in FLAGGED))[:limit]

    def _most_cited(
        self, candidates: Iterable[SearchResult], relevant: Iterable[SearchResult], limit: int
    ) -> list[SearchResult]:
        """A third of the places go to those that the relevant sources cite most."""
        citing = Counter(cited for result in relevant for cited in sources_cited_by(self._stores.catalog, result.id))
        cited = [result for result in candidates if citing[result.id] >= _FEWEST_CITING]
        return sorted(cited, key=lambda result: -citing[result.id])[: limit // 3]

    def _works(self, chosen: Iterable[str]) -> list[SurveyedWork]:
        library, works = self._stores.library, []
        for source in (library.source(source_id) for source_id in chosen if source_id in library):
            if not ((record := library.record(source.id)) and record.claims):
                self._notes.append(f"Left out “{source.title}”, which has no published statements.")
                continue
            citing = len(set(sources_citing(self._stores.catalog, source.id)) - self._private)
            published = source.metadata.published_date or ""
            works.append(SurveyedWork(source.id, source.title, published, source.state, record, citing))
            self._notes += [f"“{source.title}” is private. Mind who reads the draft."] * (source.id in self._private)
        return works
