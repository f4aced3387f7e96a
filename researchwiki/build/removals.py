"""Deletes the files of sources whose removal has begun. Running it again after a crash finishes the job."""

import re
import shutil
from functools import cache
from urllib.parse import quote

import yaml

from researchwiki.domain.document import Document
from researchwiki.domain.source import Snapshot, Source
from researchwiki.errors import WorkspaceError
from researchwiki.hashing import digest, sha256
from researchwiki.render.snapshot import snapshot_text
from researchwiki.store.files import read_if_present, write_file
from researchwiki.store.index_file import IndexYaml
from researchwiki.store.layout import Layout, crop_uris, figure_uri, highlights_uri, part_uri, pdf_uri, snapshot_uri
from researchwiki.store.library import Library
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import ids_of_other_files
from researchwiki.store.saved_tables import forget_source
from researchwiki.store.tombstones import Tombstones
from researchwiki.store.waiting import WaitingTasks
from researchwiki.text.notes import ID_PROPERTY, decode, property_text
from researchwiki.vault.archive import ARCHIVE, archive
from researchwiki.vault.links import link_name, links_in
from researchwiki.vault.locations import vault_files
from researchwiki.vault.merge.renderings import is_untouched, readers_lines

# What a formatter changes, or another release's way of escaping.
_FORMATTING = re.compile(r"&lt;|&amp;|\\lt|[\s\\*_<&'\"-]")


def finish_removals(library: Library, index: IndexYaml) -> list[str]:
    """Returns the files that were archived because they hold the reader's work."""
    layout, tombstones = library.layout, Tombstones(library.layout)
    removals = tombstones.unfinished()
    if not removals:
        return []
    linked = _linked_by_reader(library, [removal.source for removal in removals])
    WaitingTasks(layout.records).drop_showing({removal.source.id for removal in removals})
    for folder in ("page:challenge", "page:standing"):  # nothing says which papers these replies quote
        shutil.rmtree(layout.replies / quote(folder, safe=""), ignore_errors=True)
    archived = []
    for removal in removals:
        source = removal.source
        layout.record_file(source.month, source.id).unlink(missing_ok=True)
        layout.names_file(source.month, source.id).unlink(missing_ok=True)
        layout.source_file(source.month, source.id).unlink(missing_ok=True)
        library.damaged.pop(source.id, None)  # half of its files were gone
        library.forget(source.id)
        forget_source(layout, source.id)
        archived += _drop_index_edits(layout, index, source)
        archived += _erase_texts(library, source, linked)
        tombstones.finish(removal)
    return archived


def readable_document(library: Library, source: Source, snapshot: Snapshot) -> Document | None:
    """A damaged parse must not stand in the way of removing its source."""
    try:
        return library.document(source, snapshot)
    except WorkspaceError:
        return None


def _drop_index_edits(layout: Layout, index: IndexYaml, source: Source) -> list[str]:
    """What the reader typed into the source's entry is archived as a note."""
    archived = []
    if typed := {key: value for key, value in index.edits.get(source.id, {}).items() if key != "private"}:
        text = yaml.safe_dump(typed, allow_unicode=True, sort_keys=False, width=1_000_000)
        archived.append(f"{ARCHIVE}/{source.id}-index-{digest(text, length=6)}.md")
        if not (note := layout.vault / archived[0]).exists():
            write_file(note, f"Typed into the entry of {source.id} in index.yaml:\n\n```yaml\n{text}```\n")
    index.drop_edits(source.id)
    return archived


def _erase_texts(library: Library, source: Source, linked: set[str]) -> list[str]:
    layout, kept = library.layout, [highlights_uri(source)]
    for snapshot in source.snapshots:
        marked = _marked_by_reader(library, source, snapshot)
        for uri in (snapshot_uri(source, snapshot), figure_uri(source, snapshot), *_copies(source, snapshot)):
            if link_name(uri) in linked or uri in marked:
                kept.append(uri)
            else:
                (layout.vault / uri).unlink(missing_ok=True)
        for uri in crop_uris(source, snapshot).values():
            if link_name(uri) in linked or snapshot_uri(source, snapshot) in kept:
                kept.append(uri)
            else:
                (layout.vault / uri).unlink(missing_ok=True)
        layout.original_file(source, snapshot).unlink(missing_ok=True)
        for part in snapshot.parts:
            layout.part_file(source, part).unlink(missing_ok=True)
        layout.html_file(source, snapshot).unlink(missing_ok=True)
        layout.document_file(source.month, snapshot.name).unlink(missing_ok=True)
    return [archive(layout.vault, layout.vault / uri) for uri in dict.fromkeys(kept) if (layout.vault / uri).exists()]


def _copies(source: Source, snapshot: Snapshot) -> dict[str, str]:
    """The originals that the vault may hold, each with its hash."""
    parts = {part_uri(source, part): part.sha256 for part in snapshot.parts}
    return {pdf_uri(source, snapshot): snapshot.original_sha256, **parts}


def _marked_by_reader(library: Library, source: Source, snapshot: Snapshot) -> list[str]:
    """A PDF that was annotated and a note that was typed into. With no parse to compare, the note may have been."""
    marked = []
    for uri, original in _copies(source, snapshot).items():
        if (copy := read_if_present(library.layout.vault / uri)) is not None and sha256(copy) != original:
            marked.append(uri)
    if (note := read_if_present(library.layout.vault / snapshot_uri(source, snapshot))) is not None:
        document = readable_document(library, source, snapshot)
        # The source may have got another title since the note was written.
        titles = (source.title, document.metadata.title) if document else ()
        ours = [snapshot_text(title, document, snapshot) for title in titles if document]
        if _FORMATTING.sub("", decode(note)) not in (_FORMATTING.sub("", text) for text in ours):
            marked.append(snapshot_uri(source, snapshot))
    return marked


def _linked_by_reader(library: Library, sources: list[Source]) -> set[str]:
    """What the reader's own text links to, and what a page that is about to be archived links to."""
    layout, leaving = library.layout, {source.id for source in sources}
    bases = Bases(layout)
    ids = ids_of_other_files(library.catalog)
    # For a canvas that the cache does not know: it was deleted, or the canvas came from another computer.
    ids_in_bases = cache(lambda: {base.path: base.id for base in map(bases.get, bases.ids()) if base})
    names = {snapshot.name for source in sources for snapshot in source.snapshots}
    names |= {f"{name}{ending}" for name in names for ending in (".pdf", "-figure.png")}
    names |= {held.crop_name(block) for source in sources for held in source.snapshots for block in held.crops}
    names |= {source.file_of(part) for source in sources for held in source.snapshots for part in held.parts}
    linked = set()
    for path in vault_files(layout, archived=True):
        note = decode((layout.vault / path).read_bytes())
        if not any(link.name in names for link in links_in(note)):
            continue
        page_id = (
            property_text(note, ID_PROPERTY) if path.endswith(".md") else ids.get(path) or ids_in_bases().get(path)
        )
        base = (bases.get(page_id) or bases.retired(page_id)) if page_id else None
        if base and is_untouched(note, base):
            continue
        lines = readers_lines(note, base) if base and page_id not in leaving else note.splitlines()
        linked |= {link.name for line in lines for link in links_in(line)}
    return linked
