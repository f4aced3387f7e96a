"""The catalogue's `exported` table: each public source as the export's index lists it."""

import json
from collections.abc import Iterable, Sequence

from researchwiki.store.catalog import Catalog


def exported_ids(catalog: Catalog) -> list[str]:
    """Oldest first."""
    return catalog.column("SELECT id FROM exported ORDER BY added, id")


def exported_among(catalog: Catalog, source_ids: Sequence[str], day: str | None = None) -> list[str]:
    """In their order. With a day, only those that were added on it."""
    sql = f"SELECT value FROM json_each(?2) CROSS JOIN exported ON exported.id = value WHERE {day_condition(day)}"
    return catalog.column(f"{sql} ORDER BY key", day, json.dumps(source_ids))


def source_lines(catalog: Catalog, day: str | None) -> list[str]:
    """Each source as a line of JSON. With a day, only those that were added on it."""
    return catalog.column(f"SELECT json FROM exported WHERE {day_condition(day)} ORDER BY added, id", day)


def newest_exported_day(catalog: Catalog) -> str | None:
    return catalog.text("SELECT max(added) FROM exported")


def last_exported_change(catalog: Catalog) -> str | None:
    return catalog.text("SELECT max(changed) FROM sources WHERE id IN (SELECT id FROM exported)")


def note_exported(catalog: Catalog, source_id: str, added: str | None, line: str) -> None:
    catalog.put("exported", id=source_id, added=added, json=line)


def keep_only_exported(catalog: Catalog, source_ids: Iterable[str]) -> None:
    for source_id in set(catalog.column("SELECT id FROM exported")).difference(source_ids):
        catalog.execute("DELETE FROM exported WHERE id = ?", source_id)


def day_condition(day: str | None) -> str:
    """A condition whose first parameter is the day. Joined by OR, its two cases could use no index."""
    return "added = ?1" if day else "?1 IS NULL"
