"""Checks of originals, Documents and `raw/`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from researchwiki.commands.doctor.defect import Defect
from researchwiki.commands.doctor.examination import Examination, has_full_text
from researchwiki.domain.document import Document, text_hash
from researchwiki.domain.record import Record
from researchwiki.domain.source import Snapshot, Source
from researchwiki.errors import WorkspaceError
from researchwiki.hashing import sha256
from researchwiki.render.citation import shown_snapshot
from researchwiki.render.snapshot import snapshot_text
from researchwiki.store.layout import crop_uris, figure_uri, snapshot_uri
from researchwiki.store.stamps import stamps_under
from researchwiki.store.stores import Stores
from researchwiki.text.notes import decode
from researchwiki.vault.archive import archive

FETCH = "Run `researchwiki doctor --fetch`, or ingest the file again."
_NOT_WORDING = re.compile(r"&lt;|&amp;|\\lt|\\[vV]ert|[^\w&\\]+|[&\\_]")


def hashes(stores: Stores, source: Source, record: Record | None) -> Iterator[Defect]:
    for snapshot in source.snapshots:
        original = stores.layout.original_file(source, snapshot)
        if original.exists() and sha256(original.read_bytes()) != snapshot.original_sha256:
            yield Defect(_name(stores, original), "It is not the file that was ingested.", f"Delete it. {FETCH}")
        try:
            document = stores.library.document(source, snapshot)
        except WorkspaceError as error:
            yield Defect(source.id, error.message, error.hint)
            continue
        if document:
            yield from _compare(stores, source, record, snapshot, document)


def _compare(
    stores: Stores, source: Source, record: Record | None, snapshot: Snapshot, document: Document
) -> Iterator[Defect]:
    if text_hash(document.blocks) != snapshot.text_sha256:
        path = stores.layout.document_file(source.month, snapshot.name)
        yield Defect(_name(stores, path), "Its text does not have the recorded hash.", f"Delete it. {FETCH}")
        return
    note = stores.layout.vault / snapshot_uri(source, snapshot)
    if note.exists() and not _shows(decode(note.read_bytes()), source.title, document, snapshot):
        message = "The snapshot was changed. A fix moves it to archive/ and writes it again."
        yield Defect(
            snapshot_uri(source, snapshot), message, repair=partial(archive, stores.layout.vault, note, " (edited)")
        )
    if record and snapshot == shown_snapshot(source, record):
        texts = {block.id: block.text for block in document.blocks}
        cited = (evidence for claim in record.claims for evidence in claim.evidence)
        if any(texts.get(e.block, "")[e.start : e.end] != e.quote for e in cited):
            remedy = f"Run `researchwiki rewrite --reparse {source.id}`."
            yield Defect(source.id, "A quote in its record is not what the text says.", remedy)


def _shows(note: str, title: str, document: Document, snapshot: Snapshot) -> bool:
    """As we would write it now or else by letters and digits, since another release may escape text in another way."""
    if note == snapshot_text(title, document, snapshot):
        return True
    wording, position = _NOT_WORDING.sub("", note), 0
    for block in document.blocks:
        text = "" if block.id in snapshot.crops else block.text
        expected = _NOT_WORDING.sub("", text) + ("" if block.kind == "heading" else block.id.replace("-", ""))
        position = wording.find(expected, position)
        if position < 0:
            return False
        position += len(expected)
    return position == len(wording)


def missing(stores: Stores, source: Source, record: Record | None) -> Iterator[Defect]:
    layout = stores.layout
    if not has_full_text(stores.library, source):
        yield Defect(source.id, "Its full text is not on this computer.", FETCH, "warning")
    shown = shown_snapshot(source, record)
    for snapshot in source.snapshots:
        uris = [snapshot_uri(source, snapshot)]
        if snapshot == shown and snapshot.figure and layout.original_file(source, snapshot).exists():
            uris.append(figure_uri(source, snapshot))
        if layout.original_file(source, snapshot).exists():
            uris += crop_uris(source, snapshot).values()
        if stores.library.has_document(source, snapshot):
            yield from (Defect(uri, "The file is missing.") for uri in uris if not (layout.vault / uri).exists())


def orphans(examination: Examination) -> Iterator[Defect]:
    stores, layout = examination.stores, examination.stores.layout
    owned = {path for source in examination.sources for path in source.paths}
    folders = (layout.vault / "raw", *(layout.records / name for name in ("written", "originals", "documents")))
    for folder in () if stores.library.damaged else folders:
        present = (folder / name for name in stamps_under(folder, ("",)))
        for path in sorted(path for path in present if str(path) not in owned):
            remedy = "Ingest the source again, or delete the file if you do not need it."
            yield Defect(_name(stores, path), "It belongs to no source.", remedy, "warning")


def _name(stores: Stores, path: Path) -> str:
    top = stores.layout.vault if path.is_relative_to(stores.layout.vault) else stores.layout.root
    return path.relative_to(top).as_posix()
