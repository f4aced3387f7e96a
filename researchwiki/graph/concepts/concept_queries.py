"""What pages ask about concepts. The answers cover every source, private ones too."""

import json
from typing import NamedTuple

from researchwiki.graph.concepts.mentions import Saying
from researchwiki.store.catalog import Catalog

ENTITY_KINDS = ("model", "dataset", "metric", "lab")

_CONCEPTS = "SELECT id, name, kind, papers FROM concepts WHERE scope = 'all'"
_MENTIONS = (
    "FROM meanings CROSS JOIN mentions ON head = key CROSS JOIN sources ON id = source "
    "WHERE scope = 'all' AND concept = ?"
)


class ConceptRow(NamedTuple):
    id: str
    name: str
    kind: str
    papers: int


class DatedMention(NamedTuple):
    source: str
    day: str
    saying: Saying


class Introduction(NamedTuple):
    source: str
    saying: Saying
    defines: bool


def all_concepts(catalog: Catalog) -> list[ConceptRow]:
    return [ConceptRow(*row) for row in catalog.rows(f"{_CONCEPTS} ORDER BY id")]


def concept_count(catalog: Catalog) -> int:
    return int(catalog.value("SELECT count(*) FROM concepts WHERE scope = 'all'"))


def concept_by_id(catalog: Catalog, concept: str) -> ConceptRow:
    return ConceptRow(*catalog.rows(f"{_CONCEPTS} AND id = ?", concept)[0])


def aliases_of(catalog: Catalog, concept: str) -> list[str]:
    return list(json.loads(catalog.value("SELECT aliases FROM concepts WHERE scope = 'all' AND id = ?", concept)))


def concepts_new_on(catalog: Catalog, day: str) -> list[str]:
    return catalog.column("SELECT id FROM concepts WHERE scope = 'all' AND since = ? ORDER BY id", day)


def concepts_named_by(catalog: Catalog, source_id: str) -> dict[str, list[str]]:
    """The source's concepts that have a page, most important first, with the source's own names for each."""
    found: dict[str, list[str]] = {}
    for concept, names in catalog.rows(
        "SELECT concept, names FROM mentions CROSS JOIN meanings ON scope = 'all' AND key = head "
        "WHERE source = ? ORDER BY position",
        source_id,
    ):
        found.setdefault(concept, []).extend(json.loads(names))
    return found


def largest_concepts(catalog: Catalog, limit: int, *, more_papers_than: int = 0) -> list[ConceptRow]:
    return _largest(catalog, "papers > ?", more_papers_than, limit)


def largest_themes(catalog: Catalog, limit: int, *, most_papers: int) -> list[ConceptRow]:
    return _largest(catalog, f"kind NOT IN {ENTITY_KINDS} AND papers <= ?", most_papers, limit)


def largest_entities(catalog: Catalog, limit: int) -> list[ConceptRow]:
    return _largest(catalog, f"kind IN {ENTITY_KINDS}", limit)


def largest_new_since(catalog: Catalog, day: str, limit: int) -> list[ConceptRow]:
    return _largest(catalog, "since >= ?", day, limit)


def busiest_since(catalog: Catalog, day: str, limit: int) -> dict[str, int]:
    """The concepts that several sources added since that day name, and how many do."""
    rows = catalog.rows(
        "SELECT concept, count(DISTINCT source) AS papers FROM sources CROSS JOIN mentions ON source = id "
        "CROSS JOIN meanings ON scope = 'all' AND key = head WHERE added >= ? "
        "GROUP BY concept HAVING papers > 1 ORDER BY papers DESC, concept LIMIT ?",
        day,
        limit,
    )
    return dict(rows)


def members_by_arrival(catalog: Catalog, concept: str, *, limit: int, offset: int) -> list[str]:
    sql = f"SELECT source {_MENTIONS} GROUP BY source ORDER BY ingested, source LIMIT ? OFFSET ?"
    return catalog.column(sql, concept, limit, offset)


def newest_mentions(catalog: Catalog, concept: str, limit: int) -> list[DatedMention]:
    """One for each source."""
    rows = catalog.rows(
        f"SELECT source, coalesce(published, added) AS day, head, min(position) {_MENTIONS} "
        "GROUP BY source ORDER BY day DESC, source LIMIT ?",
        concept,
        limit,
    )
    return [DatedMention(source, day, _saying(catalog, "saying", source, head)) for source, day, head, _ in rows]


def central_mentions(catalog: Catalog, concept: str, limit: int) -> list[DatedMention]:
    """From the papers that rank the concept highest among their own."""
    rows = catalog.rows(
        f"SELECT source, coalesce(published, added) AS day, saying {_MENTIONS} "
        "ORDER BY position / 3, day DESC, source, position LIMIT ?",
        concept,
        limit,
    )
    return [DatedMention(source, day, Saying.model_validate_json(saying)) for source, day, saying in rows]


def introduction_of(catalog: Catalog, concept: str) -> Introduction:
    """A definition, or else a mention: from a paper that ranks the concept among its first, and the earliest such."""
    ((source, head, defined),) = catalog.rows(
        f"SELECT source, head, defined {_MENTIONS} "
        "ORDER BY NOT defined, position > 1, coalesce(published, added), source, position LIMIT 1",
        concept,
    )
    return Introduction(source, _saying(catalog, "introduction", source, head), bool(defined))


def _largest(catalog: Catalog, condition: str, *values: object) -> list[ConceptRow]:
    """The last value is the limit."""
    rows = catalog.rows(f"{_CONCEPTS} AND {condition} ORDER BY papers DESC, name, id LIMIT ?", *values)
    return [ConceptRow(*row) for row in rows]


def _saying(catalog: Catalog, column: str, source_id: str, head: str) -> Saying:
    """Read apart, so that sorting a concept's mentions needs only their index."""
    stored = catalog.value(f"SELECT {column} FROM mentions WHERE source = ? AND head = ?", source_id, head)
    return Saying.model_validate_json(stored)
