"""Which sources no remote model may see."""

from contextlib import closing

from researchwiki.store.catalog import Catalog
from researchwiki.store.index_file import IndexFile
from researchwiki.store.index_reader import load_index
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamp


def private_sources(layout: Layout) -> frozenset[str]:
    """Those added with `--private`, and those marked in `index.yaml`, even if no run has saved that edit yet."""
    with closing(Catalog(layout, wait_seconds=0)) as catalog:
        added = catalog.column("SELECT id FROM sources WHERE private")
        entries = list(IndexFile(layout, catalog).edits.items())
        if stamp(layout.index) not in ("", catalog.fingerprint("index")):
            entries += [(entry["id"], entry) for entry in load_index(layout.index)["sources"]]
    return frozenset([*added, *(source_id for source_id, entry in entries if entry.get("private"))])
