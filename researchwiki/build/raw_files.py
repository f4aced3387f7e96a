"""Keeps `raw/` complete. Its files are made again from `records/` wherever the full text is there."""

import os
from collections import defaultdict
from collections.abc import Callable, Set
from contextlib import suppress
from functools import partial
from pathlib import Path

from researchwiki.domain.bundle import Part
from researchwiki.domain.source import Snapshot, Source
from researchwiki.errors import UnreadableFile
from researchwiki.render.citation import keeps_pdf, shown_snapshot
from researchwiki.render.snapshot import highlight_line, highlights_text, snapshot_text
from researchwiki.store.files import read_if_present, swap_file, write_file
from researchwiki.store.layout import Layout, crop_uris, figure_uri, highlights_uri, part_uri, pdf_uri, snapshot_uri
from researchwiki.store.page_table import page_marks
from researchwiki.store.raw_file_table import note_raw_files, raw_file_sources
from researchwiki.store.stores import Stores
from researchwiki.text.front_matter import split_page
from researchwiki.text.notes import decode, encode
from researchwiki.vault.link_style import LinkStyle
from researchwiki.vault.months import is_there_or_fetched


def sources_lacking_files(stores: Stores) -> set[str]:
    folders = defaultdict(list)
    for uri, source_id in raw_file_sources(stores.catalog).items():
        folder, _, name = uri.rpartition("/")
        folders[folder].append((name, source_id))
    lacking = set()
    for folder, files in folders.items():
        path = stores.layout.vault / folder
        present = set(os.listdir(path)) if path.is_dir() else set()  # noqa: PTH208 (names are much cheaper than paths)
        lacking |= {source_id for name, source_id in files if name not in present}
    return lacking


def complete_raw_files(stores: Stores, source: Source) -> list[str]:
    """Writes what is missing, and returns the assets that the source's page shows."""
    layout = stores.layout
    shown = shown_snapshot(source, stores.library.record(source.id))
    rating = page_marks(stores.catalog, source.id).rating
    assets: dict[str, tuple[Callable[[Stores, Source, Snapshot], bytes | None], Snapshot]] = {}
    if shown and shown.figure:
        assets[figure_uri(source, shown)] = (_figure, shown)
    if shown and keeps_pdf(stores.settings.pdfs_in_vault, source, shown, rating):
        assets[pdf_uri(source, shown)] = (_original, shown)
        files = (part for part in shown.parts if part.is_shown_as_file)
        assets |= {part_uri(source, part): (partial(_part, part), shown) for part in files}
    notes = {snapshot_uri(source, snapshot): (_note, snapshot) for snapshot in source.snapshots}

    for uri, (make, snapshot) in (notes | assets).items():
        if not is_there_or_fetched(layout.vault / uri) and (content := make(stores, source, snapshot)):
            write_file(layout.vault / uri, content, durable=False)
    present = [uri for uri in notes | assets if (layout.vault / uri).exists()]
    present += [uri for snapshot in source.snapshots for uri in _complete_crops(stores, source, snapshot)]
    if source.highlights:
        _add_highlights(layout.vault / highlights_uri(source), source)
        present.append(highlights_uri(source))
    style = LinkStyle(layout, stores.settings.links, lambda: present)
    for uri in present:
        if not uri.startswith("raw/assets/"):
            style.restyle(uri)
    note_raw_files(stores.catalog, source.id, present)
    return list(assets)


def keep_raw_out_of_git(layout: Layout) -> None:
    """The workspace's own .gitignore covers only the default vault."""
    ignore = layout.vault / "raw" / ".gitignore"
    if layout.vault != layout.root / "vault" and ignore.parent.is_dir() and not ignore.exists():
        write_file(ignore, "# Full text. Empty this file to let git have it.\n*\n")


def erase_highlights(layout: Layout, source: Source, ids: Set[str]) -> None:
    """From the note. A line that the reader has typed into stays."""
    file = layout.vault / highlights_uri(source)
    if ids and (held := read_if_present(file)):
        lines = {highlight_line(each) for each in source.highlights if each.id in ids}
        kept = (part for part in decode(held).split("\n\n") if part.strip() not in lines)
        swap_file(file, encode("\n\n".join(kept).rstrip() + "\n", like=held), expected=held)


def _add_highlights(file: Path, source: Source) -> None:
    """The reader may have typed into the note, so it only ever grows."""
    held = read_if_present(file)
    if held is None:
        write_file(file, highlights_text(source.title, source.highlights))
        return
    note = decode(held)
    if new := [highlight for highlight in source.highlights if f"^{highlight.id}" not in note]:
        _, added = split_page(highlights_text(source.title, new))
        swap_file(file, encode(f"{note.rstrip()}\n\n{added.lstrip()}", like=held), expected=held)


def _note(stores: Stores, source: Source, snapshot: Snapshot) -> bytes | None:
    document = stores.library.document(source, snapshot)
    return snapshot_text(source.title, document, snapshot).encode() if document else None


def _original(stores: Stores, source: Source, snapshot: Snapshot) -> bytes | None:
    return read_if_present(stores.layout.original_file(source, snapshot))


def _part(part: Part, stores: Stores, source: Source, _snapshot: Snapshot) -> bytes | None:
    return read_if_present(stores.layout.part_file(source, part))


def _complete_crops(stores: Stores, source: Source, snapshot: Snapshot) -> list[str]:
    """Returns those that are there afterwards."""
    vault, uris = stores.layout.vault, crop_uris(source, snapshot)
    missing = {block_id for block_id, uri in uris.items() if not (vault / uri).exists()}
    document = stores.library.document(source, snapshot) if missing else None
    if document and (original := _original(stores, source, snapshot)):
        from researchwiki.parse.pdf.crops import crop_blocks

        blocks = [block for block in document.blocks if block.id in missing]
        with suppress(UnreadableFile):
            crops = crop_blocks(original, blocks)
            for block in blocks:
                if block.place and block.place in crops:
                    write_file(vault / uris[block.id], crops[block.place], durable=False)
                    missing.remove(block.id)
    return [uri for block_id, uri in uris.items() if block_id not in missing]


def _figure(stores: Stores, source: Source, snapshot: Snapshot) -> bytes | None:
    document, original = stores.library.document(source, snapshot), _original(stores, source, snapshot)
    if not (document and document.figure and original):
        return None
    from researchwiki.parse.pdf.figures import crop_figure

    try:
        return crop_figure(original, document.figure)
    except UnreadableFile:
        return None
