"""Which facts each page read when it was last rendered."""

from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import Fact


def save_dependencies(catalog: Catalog, page_id: str, facts: set[Fact]) -> None:
    before = set(catalog.column("SELECT fact FROM page_facts WHERE page = ?", page_id))
    dropped = ((fact, page_id) for fact in before - facts)
    added = ((fact, page_id) for fact in facts - before)
    catalog.database.executemany("DELETE FROM page_facts WHERE fact = ? AND page = ?", dropped)
    catalog.database.executemany("INSERT INTO page_facts VALUES (?, ?)", added)


def pages_reading_touched_facts(catalog: Catalog) -> list[str]:
    return catalog.column("SELECT DISTINCT page FROM touched CROSS JOIN page_facts USING (fact)")
