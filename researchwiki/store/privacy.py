"""Which sources are private, and so kept from the export, the API, MCP and remote models.

A source is private if its own file says so, or if its entry in `index.yaml` is marked. A mark counts from the moment
that it is typed, and deleting it releases nothing. Each reader below applies that rule to what its callers have at
hand: the catalogue, or only the files.
"""

from __future__ import annotations

import os
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from researchwiki.errors import WorkspaceError
from researchwiki.store.facts import INDEX
from researchwiki.store.files import read_if_present
from researchwiki.store.index_reader import Entry, load_index
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamp

if TYPE_CHECKING:
    from researchwiki.store.catalog import Catalog
    from researchwiki.store.index_file import IndexYaml
    from researchwiki.store.library import Library

# The rule for queries. It holds once a build has written the index.
PUBLIC_SOURCES_VIEW = """
CREATE VIEW IF NOT EXISTS public_sources AS SELECT sources.id, sources.added
    FROM sources CROSS JOIN entries INDEXED BY entries_by_privacy USING (id)
    WHERE NOT sources.private AND entries.private = 0;
"""

_IN_SOURCE_FILE = re.compile(rb'"private"\s*:\s*true')
_KEY_IN_INDEX = re.compile(rb"private['\"]?\s*:")
_OUR_LIST = b"\nsources:\n- "
_NEXT_AT_MARGIN = re.compile(rb"\n(?=[^\s#])")


def is_marked(entry: Entry) -> bool:
    return bool(entry.get("private"))


def public_entry_ids(catalog: Catalog) -> list[str]:
    return catalog.column("SELECT id FROM entries WHERE NOT private EXCEPT SELECT id FROM sources WHERE private")


def saved_as_private(catalog: Catalog, index: IndexYaml) -> set[str]:
    """Without the marks that were typed since the last run, so `index.yaml` need not be readable."""
    marked = (source_id for source_id, edits in index.edits.items() if is_marked(edits))
    return {*catalog.column("SELECT id FROM sources WHERE private"), *marked}


def private_sources(layout: Layout) -> frozenset[str]:
    """Those added with `--private`, and those marked in `index.yaml`, even if no run has saved that edit yet."""
    # Both of these import the rule from here.
    from researchwiki.store.catalog import Catalog
    from researchwiki.store.index_file import IndexYaml

    with closing(Catalog(layout, wait_seconds=0)) as catalog:
        private = saved_as_private(catalog, IndexYaml(layout, catalog))
        if stamp(layout.index) not in ("", catalog.fingerprint(INDEX)):
            private |= {entry["id"] for entry in load_index(layout.index)["sources"] if is_marked(entry)}
    return frozenset(private)


def is_private(layout: Layout, entry: Entry) -> bool:
    """For one entry of the index, with no catalogue."""
    folder = layout.records / "sources"
    # Strings, since a path for each month and each source takes seconds in a large wiki.
    files = (f"{month.path}/{entry['id']}.json" for month in (list(os.scandir(folder)) if folder.is_dir() else ()))
    is_file_name = entry["id"].replace("-", "").isalnum() and len(entry["id"]) < 200
    return is_marked(entry) or (
        is_file_name and any(_IN_SOURCE_FILE.search(Path(file).read_bytes()) for file in filter(os.path.isfile, files))
    )


def marked_in_index(layout: Layout) -> frozenset[str]:
    """Parsing a large index takes seconds. While it has our layout, only the entries with the key are parsed."""
    text = (read_if_present(layout.index) or b"").replace(b"\r\n", b"\n")
    if not _KEY_IN_INDEX.search(text):
        return frozenset()
    if _OUR_LIST not in text:
        return frozenset(entry["id"] for entry in load_index(layout.index)["sources"] if is_marked(entry))
    with_key = [part for part in _NEXT_AT_MARGIN.split(text) if part.startswith(b"- ") and _KEY_IN_INDEX.search(part)]
    try:
        entries = yaml.load(b"\n".join(with_key), yaml.CSafeLoader) or []
        return frozenset(str(entry["id"]) for entry in entries if is_marked(entry))
    except (yaml.YAMLError, ValueError, AttributeError, KeyError) as error:
        # The parser's own message would quote the private entry.
        raise WorkspaceError(f"{layout.index} cannot be read.", "`researchwiki doctor` names the line.") from error


def adopt_marks(library: Library, index: IndexYaml) -> None:
    """Moves `private` typed into the index to the Source, so that `Source.private` is enough for a writing command."""
    for source_id, edits in list(index.edits.items()):
        if "private" in edits and source_id in library and source_id not in library.damaged:
            library.save(library.source(source_id).replace(private=is_marked(edits)))
            index.drop_edits(source_id, "private")
