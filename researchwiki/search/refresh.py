"""Opens the search cache as the files are now. When nothing changed, that costs a look at each page's stamp."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from researchwiki.hashing import digest
from researchwiki.report_parts import Progress
from researchwiki.search.cache import SearchCache, cache_file
from researchwiki.search.cached_settings import CachedSettings, search_settings
from researchwiki.store.database import discard_cache, is_damage
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamp, stamps_under

Outcome = TypeVar("Outcome")


class Compiled(NamedTuple):
    """What a writing command knows already, and a query would have to find out."""

    index_before: str | None  # the stamps of index.yaml as the last compile left it, and as this one did
    index_after: str | None
    changed: Mapping[str, str | None]  # entries as JSON, by id; None for one that is gone
    entries: Callable[[], Mapping[str, str]]  # all of them
    pages: Collection[str]  # the paths that were written


@dataclass(frozen=True)
class Searchable:
    layout: Layout
    settings: CachedSettings
    cache: SearchCache


def with_cache(
    root: Path,
    work: Callable[[Searchable], Outcome],
    progress: Progress,
    compiled: Compiled | None = None,
    *,
    is_fresh: bool = False,
) -> Outcome:
    """Does some work on the refreshed cache. A damaged cache is made again first."""

    def attempt() -> Outcome:
        with closing(SearchCache(root)) as cache:
            settings = search_settings(root, cache)
            wiki = Searchable(Layout.of(root, settings.vault), settings, cache)
            state = cache.fact("state")
            if not state or _is_behind(wiki, state, compiled, is_fresh=is_fresh):
                with _turn(root, progress):
                    _refresh(wiki, progress, compiled)
            return work(wiki)

    try:
        return attempt()
    except (sqlite3.DatabaseError, zlib.error) as error:
        if isinstance(error, sqlite3.DatabaseError) and not (is_damage(error) or "no such table" in str(error)):
            raise
    discard_cache(cache_file(root))
    return attempt()


class _Seen(NamedTuple):
    index_stamp: str
    files: dict[str, str]

    @classmethod
    def now(cls, wiki: Searchable) -> "_Seen":
        return cls(_index_stamp(wiki), _page_files(wiki.layout))

    @property
    def state(self) -> str:
        return digest(self.index_stamp, "\n".join(self.files), "\n".join(self.files.values()))


def _is_behind(wiki: Searchable, state: str, compiled: Compiled | None, *, is_fresh: bool) -> bool:
    if compiled:  # one that changed nothing leaves the look at each page to the next query, which takes it anyway
        return bool(compiled.changed or compiled.pages) or wiki.cache.fact("index") != _index_stamp(wiki)
    return not is_fresh and state != _Seen.now(wiki).state


def _index_stamp(wiki: Searchable) -> str:
    index = stamp(wiki.layout.index)
    return index and f"{index} {wiki.settings.vault} {wiki.settings.time_zone}"


def _page_files(layout: Layout) -> dict[str, str]:
    files = stamps_under(layout.vault, (".md",), [layout.vault / "raw", layout.vault / "archive", layout.obsidian_root])
    if layout.obsidian_root != layout.vault:
        up = Path(os.path.relpath(layout.obsidian_root, layout.vault)).as_posix()
        outside = stamps_under(layout.obsidian_root, (".md",), [layout.vault, layout.records])
        files |= {f"{up}/{path}": found for path, found in outside.items()}
    # A name that is not UTF-8 is none that Obsidian or we gave.
    return {path: found for path, found in files.items() if path.isascii() or path.isprintable()}


@contextmanager
def _turn(root: Path, progress: Progress) -> Iterator[None]:
    """One refresh at a time. This lock is the cache's own, and is held for as long as indexing takes."""
    from filelock import FileLock, Timeout

    lock = FileLock(cache_file(root).with_suffix(".lock"))
    try:
        held = lock.acquire(timeout=2)
    except Timeout:
        progress("Waiting for another command to finish indexing for search", 0, 0)
        held = lock.acquire()
    with held:
        yield


def _refresh(wiki: Searchable, progress: Progress, compiled: Compiled | None) -> None:
    from researchwiki.search.index_rows import entries_from_index, entries_from_pages
    from researchwiki.search.indexing import Indexer

    layout, cache, seen = wiki.layout, wiki.cache, _Seen.now(wiki)
    indexer = Indexer(layout, cache, wiki.settings.time_zone, progress)
    last, place = cache.fact("index"), seen.index_stamp.partition(" ")[2]
    is_ours = compiled and seen.index_stamp == f"{compiled.index_after} {place}"
    cache.execute("DELETE FROM facts WHERE name IN ('state', 'index')")
    if compiled and is_ours and last in (f"{compiled.index_before} {place}", seen.index_stamp):
        indexer.index_entries(compiled.changed)
    elif seen.index_stamp and seen.index_stamp != last:
        indexer.index_all(compiled.entries() if compiled and is_ours else entries_from_index(layout))
    cache.put("facts", name="index", value=seen.index_stamp)
    indexer.index_pages(seen.files, compiled.pages if compiled else ())
    if not seen.index_stamp:
        paths = dict(cache.rows("SELECT id, path FROM pages JOIN owners ON number = owner"))
        indexer.index_all(entries_from_pages(layout, paths))
    cache.put("facts", name="state", value=seen.state)
