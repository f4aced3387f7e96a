"""Takes in what the reader highlighted or wrote on the vault's copy of a PDF."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from researchwiki.build.raw_files import erase_highlights
from researchwiki.build.removals import readable_document
from researchwiki.domain.document import Block
from researchwiki.domain.source import Highlight, Snapshot, Source, distinct_highlights
from researchwiki.errors import UnreadableFile
from researchwiki.hashing import sha256
from researchwiki.parse.pool import PdfPool
from researchwiki.store.facts import About
from researchwiki.store.files import read_if_present
from researchwiki.store.layout import pdf_uri
from researchwiki.store.raw_file_table import raw_file_sources
from researchwiki.store.stamps import stamp
from researchwiki.store.stores import Stores


def take_highlights(stores: Stores) -> list[str]:
    """Opens only the PDFs that were saved since the last look. Returns notes for the reader."""
    catalog, library, notes = stores.catalog, stores.library, []
    seen = catalog.fingerprints(About.VAULT_PDF)
    with closing(PdfPool(stores.settings.limits)) as pool:
        for name in sorted({*seen, *_newly_possible(stores)}):
            source_id, _, uri = name.partition(" ")
            found = stamp(stores.layout.vault / uri) if source_id in library else ""
            if found == seen.get(name, ""):
                continue
            if not found:
                catalog.observe_gone(About.VAULT_PDF.of(name))
                continue
            source = library.source(source_id)
            try:
                for snapshot in (each for each in source.snapshots if pdf_uri(source, each) == uri):
                    _take(stores, source, snapshot, pool)
            except UnreadableFile as error:
                notes.append(f"Your highlights in {uri} were not read. {error.message} Save it again in your viewer.")
            catalog.observe(About.VAULT_PDF.of(name), found)
    return notes


def _newly_possible(stores: Stores) -> list[str]:
    """A new cache lists no files yet, but has touched every source."""
    library = stores.library
    touched = map(library.source, filter(library.__contains__, stores.catalog.touched(About.SOURCE)))
    pdfs = {pdf_uri(source, snapshot): source.id for source in touched for snapshot in source.snapshots}
    pdfs |= raw_file_sources(stores.catalog, ending=".pdf")
    return [f"{source_id} {uri}" for uri, source_id in pdfs.items()]


def _take(stores: Stores, source: Source, snapshot: Snapshot, pool: PdfPool) -> None:
    data = read_if_present(stores.layout.vault / pdf_uri(source, snapshot))
    if data is None or sha256(data) == snapshot.original_sha256:
        # The marked copy was lost or replaced, which takes back nothing that it said.
        marks, erased = [], set[str]()
    else:
        marks = _new_marks(stores, source, snapshot, data, pool)
        elsewhere = (mark for other in source.snapshots if other is not snapshot for mark in other.marks)
        erased = set(snapshot.marks).difference((mark.id for mark in marks), elsewhere)
    from_others = {each.id for each in source.highlights}.difference(*(each.marks for each in source.snapshots))
    marked = snapshot.replace(marks=tuple(mark.id for mark in marks if mark.id not in from_others))
    changed = source.replace(
        snapshots=tuple(marked if each is snapshot else each for each in source.snapshots),
        highlights=distinct_highlights(each for each in (*source.highlights, *marks) if each.id not in erased),
    )
    if changed != source:
        erase_highlights(stores.layout, source, erased)
        stores.library.save(changed)


def _new_marks(stores: Stores, source: Source, snapshot: Snapshot, data: bytes, pool: PdfPool) -> list[Highlight]:
    """Without those that the file came with."""
    document = readable_document(stores.library, source, snapshot)
    marks = pool.run(partial(_read, data, document.blocks if document else ()))
    original = document and document.highlights and read_if_present(stores.layout.original_file(source, snapshot))
    came_with = pool.run(partial(_read, original, ())) if original else ()
    return [mark for mark in marks if mark not in came_with]


def _read(data: bytes, blocks: Sequence[Block]) -> tuple[Highlight, ...]:
    """Runs in the parser's process."""
    from researchwiki.parse.pdf.annotations import read_highlights

    return read_highlights(data, blocks)
