"""Deletes the files of sources whose removal has begun. Running it again after a crash finishes the job."""

from researchwiki.domain.source import Source
from researchwiki.hashing import sha256
from researchwiki.store.files import read_if_present
from researchwiki.store.index_file import IndexYaml
from researchwiki.store.layout import Layout, figure_uri, highlights_uri, pdf_uri, snapshot_uri
from researchwiki.store.library import Library
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import ids_of_other_files
from researchwiki.store.tombstones import Tombstones
from researchwiki.store.waiting import WaitingTasks
from researchwiki.text.notes import ID_PROPERTY, decode, property_text
from researchwiki.vault.archive import archive
from researchwiki.vault.links import link_name, links_in
from researchwiki.vault.locations import vault_files
from researchwiki.vault.page_writer import is_untouched


def finish_removals(library: Library, index: IndexYaml) -> list[str]:
    """Returns the files that were archived because they hold the reader's work."""
    layout, tombstones = library.layout, Tombstones(library.layout)
    removals = tombstones.unfinished()
    if not removals:
        return []
    linked = _linked_by_reader(library, [removal.source for removal in removals])
    WaitingTasks(layout.records).drop_showing({removal.source.id for removal in removals})
    archived = []
    for removal in removals:
        source = removal.source
        layout.record_file(source.month, source.id).unlink(missing_ok=True)
        layout.source_file(source.month, source.id).unlink(missing_ok=True)
        library.damaged.pop(source.id, None)  # half of its files were gone
        library.forget(source.id)
        index.drop_edits(source.id)
        archived += _erase_texts(layout, source, linked)
        tombstones.finish(removal)
    return archived


def _erase_texts(layout: Layout, source: Source, linked: set[str]) -> list[str]:
    kept = [highlights_uri(source)]
    for snapshot in source.snapshots:
        layout.original_file(source, snapshot).unlink(missing_ok=True)
        layout.document_file(source.month, snapshot.name).unlink(missing_ok=True)
        pdf = read_if_present(layout.vault / pdf_uri(source, snapshot))
        is_annotated = pdf is not None and sha256(pdf) != snapshot.original_sha256
        for uri in (snapshot_uri(source, snapshot), figure_uri(source, snapshot), pdf_uri(source, snapshot)):
            if link_name(uri) in linked or (is_annotated and uri.endswith(".pdf")):
                kept.append(uri)
            else:
                (layout.vault / uri).unlink(missing_ok=True)
    return [archive(layout.vault, layout.vault / uri) for uri in kept if (layout.vault / uri).exists()]


def _linked_by_reader(library: Library, sources: list[Source]) -> set[str]:
    """What the reader's own text links to, and what a page that is about to be archived links to."""
    layout, leaving = library.layout, {source.id for source in sources}
    bases = Bases(layout)
    ids = ids_of_other_files(library.catalog)
    names = {snapshot.name for source in sources for snapshot in source.snapshots}
    names |= {f"{name}{ending}" for name in names for ending in (".pdf", "-figure.png")}
    linked = set()
    for path in vault_files(layout, archived=True):
        note = decode((layout.vault / path).read_bytes())
        if not any(link.name in names for link in links_in(note)):
            continue
        page_id = ids.get(path) or property_text(note, ID_PROPERTY)
        base = bases.get(page_id) if page_id else None
        if base and is_untouched(note, base):
            continue
        ours = set(base.text.splitlines()) if base and page_id not in leaving else set()
        linked |= {link.name for line in note.splitlines() if line not in ours for link in links_in(line)}
    return linked
