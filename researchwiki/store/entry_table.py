"""The catalogue's `entries` table: each entry of `index.yaml`, those that the reader typed included.

An entry is handed out as JSON text, since most callers validate it or pass it on as it is.
"""

from typing import NamedTuple

from researchwiki.store.catalog import Catalog


class KeyedEntry(NamedTuple):
    id: str
    citation_key: str  # as listed, which may be empty or illegal
    json: str


def entry_json(catalog: Catalog, entry_id: str) -> str | None:
    return catalog.text("SELECT json FROM entries WHERE id = ?", entry_id)


def entries_json(catalog: Catalog) -> dict[str, str]:
    """By id, in the index's order."""
    return dict(catalog.rows("SELECT id, json FROM entries ORDER BY ingested, id"))


def keyed_entries(catalog: Catalog) -> list[KeyedEntry]:
    """The public ones first, and then the oldest."""
    rows = catalog.rows(
        "SELECT id, json_extract(json, '$.citation_key'), json FROM entries ORDER BY private, ingested, id"
    )
    return [KeyedEntry(entry_id, str(key or ""), text) for entry_id, key, text in rows]


def awaits_first_build(catalog: Catalog) -> bool:
    """A new cache has the sources at once, and their entries only after a build."""
    return not catalog.value("SELECT 1 FROM entries") and bool(catalog.value("SELECT 1 FROM sources"))
