"""Sources, their records and their Documents: the files under `records/`, found through the catalogue."""

import gzip
import json
import zlib
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from researchwiki.domain.document import Document
from researchwiki.domain.record import Record
from researchwiki.domain.source import Snapshot, Source
from researchwiki.errors import WorkspaceError
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About, Fact
from researchwiki.store.files import read_value, write_file, write_value
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamp, stamps_under


class Library:
    def __init__(self, layout: Layout, catalog: Catalog) -> None:
        self.layout = layout
        self.catalog = catalog
        self.damaged: dict[str, WorkspaceError] = {}
        # One run reads a source for its entry, its page, its digest and its export.
        self._source = lru_cache(maxsize=256)(self._read_source)
        self._record = lru_cache(maxsize=256)(self._read_record)

    def refresh(self) -> None:
        """Brings the catalogue up to the files, which git or a sync tool may have changed."""
        records = stamps_under(self.layout.records / "written", (".json",))
        known = dict(self.catalog.rows("SELECT id, stamp FROM sources"))
        with self.catalog.transaction():
            for path, source_stamp in stamps_under(self.layout.records / "sources", (".json",)).items():
                month, _, source_id = path.removesuffix(".json").partition("/")
                if known.pop(source_id, None) != f"{source_stamp} {records.pop(path, '')}":
                    try:
                        self._catalogue(month, source_id)
                    except WorkspaceError as error:
                        self.damaged[source_id] = error
            for path in records:
                month, _, source_id = path.removesuffix(".json").partition("/")
                known.pop(source_id, None)
                self.damaged[source_id] = WorkspaceError(
                    f"{self.layout.record_file(month, source_id)} has no file of its name under records/sources/.",
                    "Let the sync finish, or restore that file from git or a backup. If this one is a copy, delete it.",
                )
            for source_id in known:
                self.forget(source_id)

    def __contains__(self, source_id: str) -> bool:
        return self.catalog.value("SELECT 1 FROM sources WHERE id = ?", source_id) is not None

    def ids(self) -> list[str]:
        return self.catalog.column("SELECT id FROM sources ORDER BY ingested, id")

    def source(self, source_id: str) -> Source:
        return self._source(*self._edition(source_id))

    def record(self, source_id: str) -> Record | None:
        return self._record(*self._edition(source_id))

    def record_on_disk(self, source: Source) -> Record | None:
        """Safe to call from any thread."""
        return self._read_record(source.month, source.id, "")

    def find(self, keys: Iterable[str]) -> str | None:
        """The source that the first known key leads to."""
        found = (self.catalog.value("SELECT source FROM keys WHERE key = ?", key) for key in keys)
        return next(filter(None, found), None)

    def due(self, today: date) -> list[str]:
        """Sources with unfinished work, newest first."""
        return self.catalog.column("SELECT id FROM sources WHERE due <= ? ORDER BY added DESC, id", str(today))

    def save(self, source: Source, record: Record | None = None) -> None:
        if record:
            write_value(self.layout.record_file(source.month, source.id), record, inherit=False)
        write_value(self.layout.source_file(source.month, source.id), source)
        with self.catalog.transaction():
            self._catalogue(source.month, source.id)

    def save_document(self, source: Source, snapshot: Snapshot, document: Document) -> None:
        data = gzip.compress(document.model_dump_json().encode(), compresslevel=3, mtime=0)
        write_file(self.layout.document_file(source.month, snapshot.name), data)

    def save_html(self, source: Source, snapshot: Snapshot, html: bytes) -> None:
        write_file(self.layout.html_file(source, snapshot), gzip.compress(html, compresslevel=6, mtime=0))

    def html(self, source: Source, snapshot: Snapshot) -> bytes | None:
        """Safe to call from any thread."""
        path = self.layout.html_file(source, snapshot)
        try:
            return gzip.decompress(path.read_bytes()) if path.exists() else None
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            remedy = f"Delete it, and run `researchwiki rewrite --html {source.id}`."
            raise WorkspaceError(f"{path} is damaged.", remedy) from error

    def has_document(self, source: Source, snapshot: Snapshot) -> bool:
        return self.layout.document_file(source.month, snapshot.name).exists()

    def document(self, source: Source, snapshot: Snapshot) -> Document | None:
        return read_document(self.layout, source, snapshot)

    def forget(self, source_id: str) -> None:
        for day, month in self.catalog.rows("SELECT added, month FROM sources WHERE id = ?", source_id):
            self.catalog.touch([About.DAY.of(day), About.MONTH.of(month)])
        days = self.catalog.column("DELETE FROM updates WHERE source = ? RETURNING day", source_id)
        self.catalog.touch(About.DAY.of(day) for day in days)
        self.catalog.execute("DELETE FROM sources WHERE id = ?", source_id)
        keys = self.catalog.column("DELETE FROM keys WHERE source = ? RETURNING key", source_id)
        self.catalog.touch(_doi_facts(keys))
        self.catalog.touch([About.SOURCE.of(source_id)])

    def _edition(self, source_id: str) -> tuple[str, str, str]:
        month, files = self.catalog.rows("SELECT month, stamp FROM sources WHERE id = ?", source_id)[0]
        return month, source_id, files

    def _read_record(self, month: str, source_id: str, _stamps: str) -> Record | None:
        try:
            return read_value(self.layout.record_file(month, source_id), Record)
        except FileNotFoundError:
            return None

    def _read_source(self, month: str, source_id: str, _stamps: str) -> Source:
        path = self.layout.source_file(month, source_id)
        source = read_value(path, Source)
        if (source.id, source.month) != (source_id, month):
            raise WorkspaceError(f"{path} is a stray copy of {source.id}.", "Compare the two, then delete the copy.")
        return source

    def _catalogue(self, month: str, source_id: str) -> None:
        files = f"{stamp(self.layout.source_file(month, source_id))} {stamp(self.layout.record_file(month, source_id))}"
        source, record = self._source(month, source_id, files), self._record(month, source_id, files)
        self.forget(source_id)
        self.catalog.put(
            "sources",
            id=source.id,
            stamp=files,
            month=month,
            added=str(source.added),
            ingested=source.ingested.isoformat(),
            changed=max(source.history[-1].at, record.provenance.written if record else source.ingested).isoformat(),
            published=source.metadata.published_date,
            title=source.title,
            authors=json.dumps(source.metadata.authors),
            run=source.run,
            state=source.state,
            writer=record and record.provenance.writer,
            held_back=len(record.held_back) if record else 0,
            pressing=len(record.pressing) if record else 0,
            private=source.private,
            chosen=source.chosen,
            score=source.pick and source.pick.score,
            due=_due(source, record),
        )
        for key in source.keys:
            self.catalog.put("keys", key=key, source=source.id)
        self.catalog.touch(_doi_facts(source.keys))
        for update in source.updates:
            self.catalog.put("updates", source=source.id, day=str(update.day))
            self.catalog.touch([About.DAY.of(update.day)])
        self.catalog.touch([About.DAY.of(source.added), About.MONTH.of(month)])


def is_unwritten(source: Source, record: Record | None) -> bool:
    """Whether the source's best text has no finished record yet."""
    if source.current is None:
        return False
    return source.state == "fetched" or record is None or record.provenance.text_sha256 != source.current.text_sha256


def _doi_facts(keys: Iterable[str]) -> list[Fact]:
    return [About.DOI.of(key.removeprefix("doi:")) for key in keys if key.startswith("doi:")]


def _due(source: Source, record: Record | None) -> str | None:
    if is_unwritten(source, record):
        return str(date.min)
    return str(source.retry.not_before) if source.retry else None


def read_document(layout: Layout, source: Source, snapshot: Snapshot) -> Document | None:
    """None where the full text is absent, as in a git clone. Safe to call from any thread."""
    path = layout.document_file(source.month, snapshot.name)
    if not path.exists():
        return None
    try:
        return Document.model_validate_json(gzip.decompress(path.read_bytes()))
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise WorkspaceError(f"{path} is damaged.", "Delete it, and run `researchwiki doctor --fetch`.") from error
