"""Finds the papers that bear on a standing question, by search alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import cast

from researchwiki.commands.query.graph_leads import graph_leads
from researchwiki.domain.standing_question import StandingQuestion
from researchwiki.llm.model import Model
from researchwiki.search.query import search
from researchwiki.search.query_result import FLAGGED, QueryResult
from researchwiki.search.request import LIST_LIMIT, USUAL_LIMIT, Filters, Request
from researchwiki.store.listings import changed_after
from researchwiki.store.standing_questions import GONE, PRIVATE, source_flags
from researchwiki.store.stores import Stores

_LATEST = 300  # the most of the new papers that are searched by themselves
_BEST_OF_LATEST = 3


class Bearing:
    """A paper bears on a question if it is among the wiki's best for it, or among the latest papers' best."""

    def __init__(self, stores: Stores, question: StandingQuestion, model: Model | None = None) -> None:
        self.leads = partial(graph_leads, stores.layout.root)
        self._stores = stores
        self._question = question
        self._model = model

    @cached_property
    def sources(self) -> list[str]:
        """The latest come first."""
        since = self._question.seen_until
        changed = changed_after(self._stores.catalog, since, _LATEST) if since else []
        latest = self.search(self._unread(self.usable(changed)))
        if self._question.is_list:  # only a model can tell whether a mention belongs on it
            parts = [(found.results, found.in_passing if self._model else []) for found in (latest, self._whole)]
            return self.usable(result.id for listed, in_passing in parts for result in (*listed, *in_passing))
        best = latest.results[:_BEST_OF_LATEST] if latest.answer or latest.is_near else []
        return self.usable(result.id for result in (*best, *self._whole.results))

    @cached_property
    def unread(self) -> list[str]:
        return self._unread(self.sources)

    @property
    def subject(self) -> str | None:
        return next((result.id for result in self._whole.results if result.id in self._stores.library), None)

    def best(self) -> tuple[Request, QueryResult]:
        """The search of the whole wiki, without the sources that may not be quoted."""
        ids = [result.id for result in (*self._whole.results, *self._whole.in_passing)]
        if (usable := self.usable(ids)) == ids:
            return self.request(), self._whole
        return self.request(usable), self.search(usable)

    def request(self, among: Sequence[str] | None = None) -> Request:
        question, named = self._question, self._question.filters.get("source")
        # Any filter leaves out pages that are no source's, such as the note that asks this very question.
        filters = cast(Filters, {"added_to": "9999", **question.filters})
        if isinstance(named, tuple):
            among = [each for each in named if each in self._stores.library and (among is None or each in among)]
        if among is not None:
            filters["source"] = among
        limit = LIST_LIMIT if question.is_list else USUAL_LIMIT
        return Request(question.text, limit, filters=filters, whole_list=question.is_list, patient=False)

    def search(self, among: Sequence[str] | None = None, **changes: bool) -> QueryResult:
        request = replace(self.request(among), **changes)  # type: ignore[arg-type]
        if request.filters.get("source") == []:
            return QueryResult(request.text, is_list=self._question.is_list)
        return search(self._stores.layout.root, request, leads=self.leads)

    def usable(self, source_ids: Iterable[str]) -> list[str]:
        flags = source_flags(self._stores.catalog, dict.fromkeys(source_ids))
        return [
            source_id
            for source_id, its in flags.items()
            if not {GONE, *FLAGGED}.intersection(its)
            and not (PRIVATE in its and source_id in self._question.taken_out)
            and (self._model is None or self._model.may_see(source_id, private=PRIVATE in its))
        ]

    def hashes(self, source_ids: Iterable[str]) -> dict[str, str]:
        """A new version, or the full text after an abstract, is read again."""
        sources = map(self._stores.library.source, source_ids)
        return {source.id: source.current.files[:12] if source.current else "" for source in sources}

    @cached_property
    def _whole(self) -> QueryResult:
        return self.search()

    def _unread(self, source_ids: Iterable[str]) -> list[str]:
        return [each for each, text in self.hashes(source_ids).items() if self._question.read.get(each) != text]
