"""What the commands ask the link tables about sources."""

from researchwiki.graph.concepts.meanings import Scope
from researchwiki.store.catalog import Catalog


def most_cited_ids(catalog: Catalog, scope: Scope, limit: int) -> list[str]:
    """The sources that the others in the scope cite most, and then the newest."""
    visible = "public_sources" if scope == "public" else "sources"
    return catalog.column(
        f"SELECT id FROM {visible} ORDER BY (SELECT count(*) FROM edges WHERE target = id AND type = 'cites' "
        f"AND +origin IN (SELECT id FROM {visible})) DESC, added DESC, id LIMIT ?",
        limit,
    )


def ids_by_snapshot(catalog: Catalog) -> dict[str, str]:
    """By the name of the snapshot that each source's page quotes."""
    rows = catalog.rows("SELECT json_extract(outline, '$.snapshots[0].name'), source FROM gists")
    return {name: source_id for name, source_id in rows if name}
