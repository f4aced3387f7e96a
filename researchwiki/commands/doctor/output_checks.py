"""Checks of the index, the pages and the export against the records."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from researchwiki.commands.doctor.defect import Defect
from researchwiki.commands.doctor.examination import Examination
from researchwiki.errors import WorkspaceError
from researchwiki.store.entry_table import entries_json
from researchwiki.store.facts import INDEX
from researchwiki.store.files import move_file
from researchwiki.store.index_reader import load_index
from researchwiki.store.privacy import saved_as_private
from researchwiki.store.stamps import stamp, stamps_under
from researchwiki.store.stores import Stores
from researchwiki.vault.saved_pages import is_saved_page


def index(examination: Examination) -> Iterator[Defect]:
    stores, layout = examination.stores, examination.stores.layout
    if not layout.index.exists():
        yield Defect("index.yaml", "The index is missing.")
        return
    try:
        loaded = (not examination.is_full and _as_written(stores)) or load_index(layout.index)
    except WorkspaceError as error:
        kept = layout.records / f"index-damaged-{stores.clock.now():%Y%m%d-%H%M%S}.yaml"
        message = f"{error.message} A fix moves it to records/{kept.name} and restores it."
        yield Defect("index.yaml", message, repair=partial(move_file, layout.index, kept))
        return
    entries = {entry["id"]: entry for entry in loaded["sources"]}
    if loaded.get("total_sources") != len(entries):
        yield Defect("index.yaml", f"`total_sources` is not {len(entries)}, the number of entries.")
    for source in examination.sources:
        entry = entries.pop(source.id, None)
        if entry is None:
            yield Defect(source.id, "It has no entry in index.yaml.")
            continue
        for key in ("uri_source_page", *(("uri_full",) if source.has_full_text else ())):
            if entry.get(key) and not (layout.vault / str(entry[key])).is_file():
                remedy = "Run `researchwiki doctor --fix`. If you typed that path, correct it in index.yaml."
                message = f"Its `{key}` names no file: {entry[key]}"
                # A reader may move or delete a page.
                yield Defect(source.id, message, remedy, "warning" if key == "uri_source_page" else "error")
    for entry_id in sorted(entries.keys() - stores.library.damaged.keys() - stores.index.hand_added()):
        yield Defect(entry_id, "Its entry in index.yaml has no record.", severity="warning")


def _as_written(stores: Stores) -> dict[str, Any] | None:
    """The index, if it is as the last build left it. Parsing a large one takes seconds."""
    if stamp(stores.layout.index) != stores.catalog.fingerprint(INDEX):
        return None
    entries = list(map(json.loads, entries_json(stores.catalog).values()))
    return {"sources": entries, "total_sources": len(entries)}


def pages(examination: Examination) -> Iterator[Defect]:
    stores, written, found = examination.stores, examination.bases, examination.pages
    for source_id in stores.library.ids():
        if source_id not in written:
            yield Defect(
                source_id, "Its page has no merge base." if source_id in found else "Its page was never written."
            )
    if (
        written
        and not any(path.startswith("wiki/") for paths in found.values() for path in paths)
        and stores.library.ids()
    ):
        yield Defect("wiki/", "The pages are missing.")
    for page_id, paths in found.items():
        if len(paths) > 1:
            remedy = "Move what you want to keep into one of them, and delete the other."
            yield Defect(" and ".join(sorted(paths)), "They are copies of one page.", remedy, "warning")
        elif page_id not in written and page_id not in stores.library and not is_saved_page(page_id):
            remedy = "Delete it, or take out its `researchwiki_id` to keep it as your own note."
            yield Defect(paths[0], "It is the page of nothing in this workspace.", remedy, "warning")


def export(examination: Examination) -> Iterator[Defect]:
    stores = examination.stores
    present = stamps_under(stores.layout.export, (".json",))
    private = saved_as_private(stores.catalog, stores.index)
    wanted = [f"sources/{source_id}.json" for source_id in stores.library.ids() if source_id not in private]
    for name in ("index.json", "latest.json", *wanted):
        if name not in present:
            yield Defect(f"export/{name}", "The file is missing.", severity="warning")
    for source_id in sorted(private):
        if f"sources/{source_id}.json" in present:
            yield Defect(source_id, "It is private, and is in the export.")
