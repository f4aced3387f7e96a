"""Brings `index.yaml` up to date, and with each entry the files under `raw/` that it names."""

from collections.abc import Mapping

from researchwiki.build.index_entries import index_entry
from researchwiki.build.pages.home import HOME
from researchwiki.build.raw_files import complete_raw_files, keep_raw_out_of_git, sources_lacking_files
from researchwiki.store.facts import EVERYTHING, About
from researchwiki.store.index_reader import Entry
from researchwiki.store.layout import FORMAT_VERSION
from researchwiki.store.listings import last_change
from researchwiki.store.raw_file_table import forget_raw_files
from researchwiki.store.stores import Stores
from researchwiki.vault.link_style import style_of


def update_index(stores: Stores, page_paths: Mapping[str, str]) -> Entry:
    """Returns the index's header."""
    catalog, library = stores.catalog, stores.library
    stores.index.save_hand_edits()  # those typed while this run was at work
    hand_added = stores.index.hand_added()
    touched = catalog.touched(About.SOURCE, About.ENTRY, About.PAGE, About.MARKS)
    ids = touched | sources_lacking_files(stores) | hand_added
    if catalog.is_touched(EVERYTHING) or _is_in_other_style(stores, page_paths.get(HOME)):
        ids |= set(library.ids())
    changed: dict[str, Entry | None] = {}
    for source_id in sorted(ids):
        if source_id in library:
            source = library.source(source_id)
            assets = complete_raw_files(stores, source)
            changed[source_id] = index_entry(source, library.record(source_id), page_paths.get(source_id), assets)
        else:
            forget_raw_files(catalog, source_id)
            changed[source_id] = {"id": source_id} if source_id in hand_added else None
    keep_raw_out_of_git(stores.layout)
    return stores.index.write(_header(stores, page_paths), changed)


def _is_in_other_style(stores: Stores, home: str | None) -> bool:
    """A sync or a restore can bring a vault that was built with the other setting of `links`."""
    return home is not None and style_of(stores.layout.vault / home) not in (None, stores.settings.links)


def _header(stores: Stores, page_paths: Mapping[str, str]) -> Entry:
    created = stores.manifest.created.isoformat()
    return {
        "format_version": FORMAT_VERSION,
        "topic": stores.settings.topic,
        "created": created,
        "last_updated": last_change(stores.catalog) or created,
        "input_summary": f"arXiv papers in {', '.join(stores.settings.feed.categories)}, and sources added by hand.",
        "total_sources": 0,
        "total_wiki_pages": sum(path.startswith("wiki/") and path.endswith(".md") for path in page_paths.values()),
    }
