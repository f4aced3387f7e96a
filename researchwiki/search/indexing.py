"""Puts what changed in the index and the vault into the search cache."""

import json
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from researchwiki.errors import WorkspaceError
from researchwiki.parse.properties import split_properties
from researchwiki.report_parts import Progress
from researchwiki.search.cache import CachedPassage, Field, SearchCache
from researchwiki.search.filters import facet
from researchwiki.search.index_terms import name_key, terms_of
from researchwiki.search.page_text import PageText, generated_passages, read_page, read_unknown_page
from researchwiki.search.raw_notes import document_passages, highlight_passages, snapshot_passages
from researchwiki.store.files import read_if_present
from researchwiki.store.layout import Layout
from researchwiki.store.page_bases import Bases
from researchwiki.store.privacy import is_private
from researchwiki.store.stamps import stamp
from researchwiki.text.front_matter import split_page
from researchwiki.text.notes import ID_PROPERTY, Marks, decode, is_conflict_copy, property_text
from researchwiki.text.plain import one_line, storable

_BATCH = 100  # changes are stored this often, so an interruption loses little
_QUIET = 50  # this few take no time worth announcing
_SNAPSHOT = re.compile(r"raw/(\d{4}-\d\d)/([^/\\]+)\.md")
_INLINE_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_FULL_TEXT: tuple[Field, ...] = ("text", "raw_note")


class Indexer:
    def __init__(self, layout: Layout, cache: SearchCache, time_zone: str | None, progress: Progress) -> None:
        self._layout = layout
        self._cache = cache
        self._zone = ZoneInfo(time_zone) if time_zone else None
        self._progress = progress
        self._bases = Bases(layout)

    def index_entries(self, changed: Mapping[str, str | None]) -> None:
        """Takes entries as JSON by their ids, and None for one that is gone."""
        for source_id in self._in_batches("Indexing sources for search", list(changed)):
            if entry := changed[source_id]:
                self._put_source(entry)
            else:
                self._drop_source(source_id)

    def index_all(self, entries: Mapping[str, str]) -> None:
        """For when it is not known what changed."""
        held = self._cache.column("SELECT id FROM sources JOIN owners ON number = owner")
        self.index_entries({**dict.fromkeys(held), **entries})

    def index_pages(self, files: Mapping[str, str], recheck: Collection[str]) -> None:
        """`files` has the stamp of each note of the vault. The pages at `recheck` have been rendered anew."""
        held = dict(self._cache.rows("SELECT path, stamp FROM files"))
        stale = [path for path, found in files.items() if held.pop(path, None) != found or path in recheck]
        for path in self._in_batches("Indexing pages for search", [*held, *stale]):
            before = self._cache.value("SELECT id FROM files WHERE path = ?", path)
            self._cache.execute("DELETE FROM files WHERE path = ?", path)
            note = self._read(path) if path in files else None
            page_id = None
            if note is not None:
                page_id = property_text(note, ID_PROPERTY) or before or self._source_at(path)
                self._cache.put("files", path=path, stamp=files[path], id=page_id)
            for changed in filter(None, {before, page_id}):
                self._put_page(changed, {path: note})

    def _in_batches(self, step: str, items: Sequence[str]) -> Iterator[str]:
        for start in range(0, len(items), _BATCH):
            if len(items) > _QUIET:
                self._progress(step, start, len(items))
            with self._cache.transaction():
                yield from items[start : start + _BATCH]

    def _read(self, uri: str) -> str | None:
        data = read_if_present(self._layout.vault / uri)
        return None if data is None else storable(decode(data))

    def _source_at(self, path: str) -> str | None:
        return self._cache.text("SELECT id FROM sources JOIN owners ON number = owner WHERE page = ?", path)

    def _put_source(self, entry_json: str) -> None:
        cache, entry = self._cache, json.loads(entry_json)
        owner = cache.owner(entry["id"])
        title, summary = _text(entry.get("title")), _text(entry.get("summary"))
        relevance = entry.get("relevance_score")
        cache.put(
            "sources",
            owner=owner,
            private=is_private(self._layout, entry),
            snapshot=_text(entry.get("uri_full")).rpartition("/")[2].removesuffix(".md"),
            page=_text(entry.get("uri_source_page")),
            origin=facet(_texts(entry.get("origin"))),
            author=facet(_texts(entry.get("authors"))),
            tag=facet(_texts(entry.get("tags"))),
            category=facet(_texts(entry.get("categories"))),
            publication=facet(_texts(entry.get("publication"))),
            published=_text(entry.get("published_date")),
            added=self._day(_text(entry.get("ingested"))),
            relevance=relevance if isinstance(relevance, int | float) else None,
            generated=bool(entry.get("generated_by")),
            entry=entry_json,
        )
        names = (entry.get(key) for key in ("id", "title", "arxiv_id", "doi", "citation_key", "source_url"))
        path = _text(entry.get("original_path"))
        cache.put_names("source", owner, [name_key(_text(name)) for name in (*names, path)])
        short = [*_texts(entry.get("aliases")), *([title.partition(":")[0]] if ":" in title else [])]
        cache.put_names("short", owner, list(map(name_key, short)))

        about = [
            title,
            title,
            *(text for key in ("aliases", "authors", "tags", "arxiv_id") for text in _texts(entry.get(key))),
        ]
        before = [cache.edition(field, owner) for field in ("summary", *_FULL_TEXT)]
        cache.put_text("summary", owner, [CachedPassage(summary or title, " ".join(about))])
        uri = _text(entry.get("uri_full"))
        self._put_note("raw_note", owner, "" if self._put_document(owner, uri) else uri, snapshot_passages)
        self._put_note("highlight", owner, _text(entry.get("uri_highlights")), highlight_passages)
        if before != [cache.edition(field, owner) for field in ("summary", *_FULL_TEXT)]:
            cache.execute("DELETE FROM vectors WHERE owner = ?", owner)

    def _put_document(self, owner: int, uri: str) -> bool:
        """Indexes the Document that the snapshot at `uri` shows, and says whether there is one."""
        if snapshot := _SNAPSHOT.fullmatch(uri):
            file = self._layout.document_file(*snapshot.groups())
            edition = f"{uri} {stamp(file)}"
            with suppress(OSError, EOFError, ValueError, LookupError, zlib.error):  # `doctor` reports a damaged one
                if edition != self._cache.edition("text", owner):
                    self._cache.put_text("text", owner, document_passages(file.read_bytes()), edition)
                return True
        self._cache.put_text("text", owner, [])
        return False

    def _put_note(self, field: Field, owner: int, uri: str, cut: Callable[[str], list[CachedPassage]]) -> None:
        edition = f"{uri} {stamp(self._layout.vault / uri)}" if self._is_in_vault(uri) else ""
        if edition != (self._cache.edition(field, owner) or ""):
            self._cache.put_text(field, owner, cut(self._read(uri) or "") if edition else [], edition)

    def _is_in_vault(self, uri: str) -> bool:
        """A path that was typed into the index must not open a file elsewhere."""
        return uri.endswith(".md") and not {"", ".."} & {*uri.split("/")} and (self._layout.vault / uri).is_file()

    def _day(self, time: str) -> str:
        try:
            return datetime.fromisoformat(time).astimezone(self._zone).isoformat() if len(time) > 10 else time
        except (ValueError, OverflowError):
            return ""

    def _drop_source(self, source_id: str) -> None:
        owner = self._cache.value("SELECT owner FROM sources JOIN owners ON number = owner WHERE id = ?", source_id)
        if owner is None:
            return
        for field in ("summary", "highlight", *_FULL_TEXT):
            self._cache.put_text(field, owner, [])
        for table in ("sources", "names", "vectors"):
            self._cache.execute(f"DELETE FROM {table} WHERE owner = ?", owner)

    def _put_page(self, page_id: str, notes: Mapping[str, str | None]) -> None:
        cache, owner = self._cache, self._cache.owner(page_id)
        try:
            base = self._bases.get(page_id)
        except (WorkspaceError, OSError, ValueError):  # a damaged base, or an id that is no file name
            base = None
        paths = cache.column("SELECT path FROM files WHERE id = ?", page_id)
        path = min(paths, key=lambda at: (not base or at != base.path, is_conflict_copy(at), len(at)), default=None)
        note = (notes.get(path) or self._read(path) or "") if path else ""
        page = read_page(note, base.text) if base and note else read_unknown_page(note)
        is_source, is_concept = ":" not in page_id, page_id.startswith("concept:")
        if is_source and not base:
            page = PageText(notes=[*page.statements, *page.notes])
        if base and cache.value("SELECT generated FROM sources WHERE owner = ?", owner):
            page.statements = generated_passages(base.text)
        cache.put_text("note", owner, page.notes)
        if is_source or is_concept or page_id == "page:synthesis":
            cache.put_text("statement" if is_source else "concept", owner, page.statements)
        front = f"---\n{split_page(note)[0]}---"
        if is_concept:
            names = [base.path if base else "", path] if path else []
            names = [name.rpartition("/")[2].removesuffix(".md") for name in names]
            names += split_properties(front)[0].get("aliases", ())
            cache.put_names("concept", owner, [" ".join(terms_of(name)) for name in names])
        cache.execute("DELETE FROM pages WHERE owner = ?", owner)
        if path:
            marks, tags = Marks.on(front), _tags(front, page.notes) if is_source else ()
            cache.put("pages", owner=owner, path=path, rating=marks.rating, read=marks.read, page_tag=facet(tags))


def _tags(front: str, notes: Sequence[CachedPassage]) -> list[str]:
    listed = re.search(r"^tags:.*(?:\n[ -].*)*", front, re.MULTILINE | re.IGNORECASE)
    tags = re.findall(r"\w[\w/-]*", listed[0].partition(":")[2]) if listed else []
    return [*tags, *(tag for note in notes for tag in _INLINE_TAG.findall(note.text))]


def _texts(value: Any) -> list[str]:
    """A hand edit may leave a number, a single name or nothing where a list was."""
    return [one_line(str(item)) for item in (value if isinstance(value, list) else [value]) if item is not None]


def _text(value: Any) -> str:
    return " ".join(_texts(value))
