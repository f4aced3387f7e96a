"""Takes the books that changed in Readwise since the last run that took all of them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from researchwiki.domain.base import Value
from researchwiki.errors import ConfigError, PaperNotFound, SourceUnavailable
from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.catalogues import understood
from researchwiki.fetch.kinds.readwise import ReadwiseExports
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.ingest.sync.held_items import HeldItems, state_of, synced
from researchwiki.net.services import READWISE
from researchwiki.store.files import read_value, write_value

Book = dict[str, Any]

_BOOK = "readwise://book/"
_EXPORT = "/api/v2/export/"
_IDS_A_REQUEST = 100
_GET_A_TOKEN = f"Set {READWISE.variable('KEY')} to the token from https://readwise.io/access_token."


class _Progress(Value):
    updated_after: datetime


class ReadwiseSync:
    def __init__(self, held: HeldItems, tools: WorkspaceTools) -> None:
        self._held = held
        self._tools = tools
        self._file = tools.layout.records / "readwise.json"
        self._reached: datetime | None = None
        self._wanted: list[Wanted] = []

    def wanted(self) -> list[Wanted]:
        if not READWISE.headers:
            raise ConfigError("Readwise needs your access token.", _GET_A_TOKEN)
        started = self._tools.clock.now()
        with understood(READWISE):
            books = self._changed_books()
            self._wanted = list(filter(None, map(self._want, books)))
            times = (each.get("updated_at") for book in books for each in book["highlights"])
            # Readwise's own clock where it shows, since ours may be ahead of it.
            newest = max((datetime.fromisoformat(time).astimezone(UTC) for time in times if time), default=started)
        self._reached = min(newest, started) if books else None
        return self._wanted

    def note_taken(self) -> None:
        if self._reached and all(self._held.source(item.held_as or "") for item in self._wanted):
            write_value(self._file, _Progress(updated_after=self._reached))

    def _changed_books(self) -> list[Book]:
        if not self._file.exists() or self._held.has_undone(_BOOK):
            return self._books()
        # This gives only the highlights that changed, and a book's text is all of them.
        since = read_value(self._file, _Progress).updated_after.isoformat()
        changed = {_id(book): book for book in self._books(updatedAfter=since, includeDeleted="true")}
        ids, whole = list(changed), dict[str, Book]()
        for start in range(0, len(ids), _IDS_A_REQUEST):
            asked = ",".join(ids[start : start + _IDS_A_REQUEST])
            whole |= {_id(book): book for book in self._books(ids=asked, includeDeleted="true")}
        return [whole[book_id] for book_id in ids if book_id in whole]

    def _books(self, **query: str) -> list[Book]:
        """A book may be spread over pages."""
        books: dict[str, Book] = {}
        for book in self._results(query):
            books.setdefault(_id(book), book | {"highlights": []})["highlights"] += book["highlights"]
        return list(books.values())

    def _results(self, query: dict[str, str]) -> Iterator[Book]:
        cursor, seen = "", set()
        path = "/export/" if (READWISE.own_url or "").endswith("/api/v2") else _EXPORT
        while cursor not in seen:
            seen.add(cursor)
            try:
                page = self._tools.web.ask(READWISE, path, pageCursor=cursor, **query)
            except PaperNotFound as error:
                raise SourceUnavailable("Readwise answered HTTP 404.", f"Check {READWISE.variable('URL')}.") from error
            yield from page["results"]
            if not (cursor := str(page.get("nextPageCursor") or "")):
                return
        raise SourceUnavailable("Readwise sent the same page again.", "Nothing was lost. Try again later.")

    def _want(self, book: Book) -> Wanted | None:
        from researchwiki.parse.highlights import read_readwise_book

        name = _BOOK + _id(book)
        work, highlights = read_readwise_book(book)
        source = self._held.source(name)
        if self._held.is_removed(name) or not (highlights or source):
            return None
        item = state_of(name, work, highlights)
        if source and not highlights:
            work = source.metadata
        return synced(ReadwiseExports().want_work(work, highlights, self._tools), item, highlights)


def _id(book: Book) -> str:
    return str(book["user_book_id"])
