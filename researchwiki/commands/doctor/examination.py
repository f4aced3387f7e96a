"""One pass of the checks, which reads again only what changed since the last."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import researchwiki
from researchwiki.commands.doctor.defect import Defect, readable_sources
from researchwiki.domain.record import Record
from researchwiki.domain.source import Source
from researchwiki.hashing import digest
from researchwiki.store.files import write_file
from researchwiki.store.layout import crop_uris, figure_uri, highlights_uri, part_uri, pdf_uri, snapshot_uri
from researchwiki.store.library import Library
from researchwiki.store.page_bases import Bases
from researchwiki.store.stamps import stamp, stamps_under
from researchwiki.store.stores import Stores
from researchwiki.text.notes import page_id_of
from researchwiki.vault.locations import vault_files

SourceCheck = Callable[[Stores, Source, Record | None], Iterable[Defect]]


class SourceFiles(NamedTuple):
    id: str
    paths: list[str]  # every file that it may have
    edition: str  # changes when any of its files does, or comes, or goes
    has_full_text: bool
    names: list[str]  # of its snapshots and parts, as links to its raw files begin


class Examination:
    """Remembers what passed, with the stamps of all that it depended on. A defect is always found anew."""

    def __init__(self, stores: Stores, source_checks: Iterable[SourceCheck], *, full: bool) -> None:
        self.stores = stores
        self.is_full = full
        self._source_checks = list(source_checks)
        self._file = stores.layout.cache / "doctor.json"
        # Other code may judge the same files otherwise.
        self._code = digest(*sorted(stamps_under(Path(researchwiki.__file__).parent, (".py",)).values()))
        self._earlier: dict[str, Any] = {}
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._earlier = {} if full else json.loads(self._file.read_bytes())[self._code]

    def save(self) -> None:
        write_file(self._file, json.dumps({self._code: self._known}), durable=False)

    def recall(self, key: str, edition: str) -> Any:
        """What was noted of this edition of a thing, or None."""
        noted = self._known.get(key) or self._earlier.get(key)
        if not noted or noted[0] != edition:
            return None
        self._known[key] = noted
        return noted[1]

    def note(self, key: str, edition: str, value: Any = True) -> None:
        self._known[key] = (edition, value)

    @cached_property
    def sources(self) -> list[SourceFiles]:
        return [_files_of(self.stores, source) for source in readable_sources(self.stores)]

    def defects_of_sources(self, check: SourceCheck) -> list[Defect]:
        return self._defects_of_sources[check]

    @cached_property
    def _defects_of_sources(self) -> dict[SourceCheck, list[Defect]]:
        """All checks at once, so that a record is read once."""
        library = self.stores.library
        defects: dict[SourceCheck, list[Defect]] = {check: [] for check in self._source_checks}
        for files in self.sources:
            if self.recall(f"source {files.id}", files.edition):
                continue
            source, record = library.source(files.id), library.record(files.id)
            found = {check: list(check(self.stores, source, record)) for check in defects}
            for check, new in found.items():
                defects[check] += new
            if not any(found.values()):
                self.note(f"source {files.id}", files.edition)
        return defects

    @cached_property
    def bases(self) -> dict[str, str]:
        return Bases(self.stores.layout).stamps()

    @cached_property
    def notes(self) -> dict[str, str]:
        """The stamp of each note, by its path from the vault folder."""
        return {path: found for path, found in sorted(vault_files(self.stores.layout).items()) if path.endswith(".md")}

    @cached_property
    def pages(self) -> dict[str, list[str]]:
        """The notes that have each page's id."""
        pages: dict[str, list[str]] = {}
        for path, found in self.notes.items():
            if (page_id := self.recall(f"id {path}", found)) is None:
                page_id = page_id_of(self.stores.layout.vault / path)
                self.note(f"id {path}", found, page_id)
            if page_id:
                pages.setdefault(page_id, []).append(path)
        return pages


def _files_of(stores: Stores, source: Source) -> SourceFiles:
    layout = stores.layout
    paths = [layout.source_file(source.month, source.id), layout.record_file(source.month, source.id)]
    paths.append(layout.vault / highlights_uri(source))
    for snapshot in source.snapshots:
        paths.append(layout.html_file(source, snapshot))
        paths += [layout.original_file(source, snapshot), layout.document_file(source.month, snapshot.name)]
        paths += [layout.vault / uri(source, snapshot) for uri in (snapshot_uri, figure_uri, pdf_uri)]
        paths += [layout.part_file(source, part) for part in snapshot.parts]
        paths += [layout.vault / part_uri(source, part) for part in snapshot.parts]
        paths += [layout.vault / uri for uri in crop_uris(source, snapshot).values()]
    edition = digest(*map(stamp, paths))
    names = [snapshot.name for snapshot in source.snapshots]
    names += [source.file_of(part) for snapshot in source.snapshots for part in snapshot.parts]
    return SourceFiles(source.id, list(map(str, paths)), edition, has_full_text(stores.library, source), names)


def has_full_text(library: Library, source: Source) -> bool:
    snapshot = source.current
    return snapshot is None or (
        library.has_document(source, snapshot) and library.layout.original_file(source, snapshot).exists()
    )
