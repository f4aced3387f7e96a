"""What the export's index lists of the links, with nothing from a private source and nothing derived from one.

A line is one item as JSON, made by SQLite so that a large wiki's items are never parsed. Given a day, a list names
only the sources that were added on it.
"""

from researchwiki.graph.conflicts.detection import UNPUBLISHED
from researchwiki.store.catalog import Catalog
from researchwiki.store.exported_table import day_condition

_COMPARISONS = "FROM comparisons WHERE scope = 'public'"
_CONFLICTS = f"FROM conflicts WHERE scope = 'public' AND status NOT IN {UNPUBLISHED}"


def comparison_ids(catalog: Catalog) -> list[str]:
    return catalog.column(f"SELECT id {_COMPARISONS}")


def conflict_ids(catalog: Catalog) -> list[str]:
    return catalog.column(f"SELECT id {_CONFLICTS}")


def comparison_lines(catalog: Catalog, day: str | None) -> list[str]:
    return catalog.column(
        "SELECT json_object('id', id, 'dataset', dataset, 'dataset_key', dataset_key, 'metric', metric, "
        f"'papers', papers) {_COMPARISONS} "
        "AND (?1 IS NULL OR id IN (SELECT 'comparison:' || dataset || '-' || metric "
        "FROM exported CROSS JOIN results ON source = exported.id WHERE added = ?1)) ORDER BY papers DESC, id",
        day,
    )


def conflict_lines(catalog: Catalog, day: str | None) -> list[str]:
    return catalog.column(
        f"SELECT json_object('id', id, 'title', title, 'status', status, 'since', since) {_CONFLICTS} "
        "AND (?1 IS NULL OR since = ?1) ORDER BY since DESC, id",
        day,
    )


def concept_lines(catalog: Catalog, day: str | None) -> list[str]:
    described = (
        "json_object('id', concepts.id, 'name', name, 'aliases', json(aliases), 'kind', kind, "
        "'ontology_ids', json(ids), 'sources', {})"
    )
    if day is None:
        return catalog.column(
            f"SELECT {described.format('json(sources)')} FROM concepts WHERE scope = 'public' ORDER BY id"
        )
    return catalog.column(
        f"SELECT {described.format('json_group_array(source)')} FROM ("
        "  SELECT DISTINCT concept, source FROM public_sources CROSS JOIN members ON source = id"
        "  WHERE scope = 'public' AND added = ? ORDER BY concept, source"
        ") CROSS JOIN concepts ON scope = 'public' AND concepts.id = concept GROUP BY concept ORDER BY concept",
        day,
    )


def citation_lines(catalog: Catalog, day: str | None) -> list[str]:
    among = f"IN (SELECT id FROM exported WHERE {day_condition(day)})"
    return catalog.column(
        "SELECT json_object('from', origin, 'to', target, 'type', type) FROM edges "
        # The plus keeps SQLite from trying every pair of sources against the index.
        f"WHERE origin {among} AND +target {among} ORDER BY origin, target, type",
        day,
    )


def claim_edge_lines(catalog: Catalog, day: str | None) -> list[str]:
    among = "IN (SELECT id FROM sources WHERE added = ?1)"
    return catalog.column(
        f"SELECT json FROM claim_edges WHERE scope = 'public' AND (?1 IS NULL OR (origin {among} AND target {among})) "
        "ORDER BY origin, position",
        day,
    )
