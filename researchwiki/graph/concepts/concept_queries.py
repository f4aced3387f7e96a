"""Questions about concepts and their names. Unless one names a scope, its answer covers private sources too."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from researchwiki.graph.concepts.meanings import Scope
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


class ConceptPage(NamedTuple):
    id: str
    name: str
    target: str  # what a link to its page names; empty while it has none


@dataclass(frozen=True)
class ConceptSummary:
    name: str
    aliases: list[str]
    kind: str
    papers: int
    page: str | None  # relative to the vault


class ConceptQuotes(NamedTuple):
    name: str
    sayings: list[tuple[str, Saying]]  # each with its source's id


def all_concepts(catalog: Catalog) -> list[ConceptRow]:
    return [ConceptRow(*row) for row in catalog.rows(f"{_CONCEPTS} ORDER BY id")]


def names_by_concept(catalog: Catalog) -> dict[str, str]:
    return {concept.id: concept.name for concept in all_concepts(catalog)}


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


def concept_pages(catalog: Catalog) -> list[ConceptPage]:
    sql = "SELECT id, name, coalesce(target, '') FROM concepts LEFT JOIN pages USING (id) WHERE scope = 'all'"
    return [ConceptPage(*row) for row in catalog.rows(sql)]


def concepts_by_size(catalog: Catalog) -> list[ConceptSummary]:
    rows = catalog.rows(
        "SELECT name, aliases, kind, papers, path FROM concepts LEFT JOIN pages USING (id) WHERE scope = 'all' "
        "ORDER BY papers DESC, name"
    )
    return [ConceptSummary(name, json.loads(aliases), kind, papers, path) for name, aliases, kind, papers, path in rows]


def is_public_concept(catalog: Catalog, name: str) -> bool:
    return bool(catalog.value("SELECT 1 FROM concepts WHERE scope = 'public' AND name = ? COLLATE NOCASE", name))


def concept_meant_by(catalog: Catalog, key: str) -> str | None:
    return catalog.text("SELECT concept FROM meanings WHERE scope = 'all' AND key = ?", key)


def keys_meaning(catalog: Catalog, concept: str) -> list[str]:
    return catalog.column("SELECT key FROM meanings WHERE scope = 'all' AND concept = ?", concept)


def fullest_spelling(catalog: Catalog, keys: Sequence[str]) -> str | None:
    """A spelled-out name where there is one, since an abbreviation may come to mean something else."""
    return catalog.text(
        "SELECT text FROM spellings WHERE key IN (SELECT value FROM json_each(?)) "
        "GROUP BY text ORDER BY max(key = head) DESC, instr(text, ' ') = 0, count(*) DESC, text",
        json.dumps(keys),
    )


def names_used_by(catalog: Catalog, source_id: str) -> dict[str, str]:
    """By key, the first name that a source gives each thing that it mentions."""
    rows = catalog.rows("SELECT head, names FROM mentions WHERE source = ?", source_id)
    return {head: json.loads(names)[0] for head, names in rows}


def main_public_concepts(catalog: Catalog, source_id: str, limit: int) -> list[tuple[str, list[str]]]:
    """The names and aliases of a source's first ideas and methods."""
    rows = catalog.rows(
        "SELECT name, aliases FROM mentions CROSS JOIN meanings ON meanings.scope = 'public' AND key = head "
        "CROSS JOIN concepts ON concepts.scope = 'public' AND id = concept "
        "WHERE source = ? AND kind IN ('concept', 'method') ORDER BY position LIMIT ?",
        source_id,
        limit,
    )
    return [(name, json.loads(aliases)) for name, aliases in rows]


def concept_quotes(catalog: Catalog, page_id: str, scope: Scope, limit: int) -> ConceptQuotes:
    """The concept's name in this scope, and what the papers that make most of it say."""
    found = catalog.rows(
        "SELECT concepts.id, name, sources FROM meanings AS own "
        "CROSS JOIN meanings AS seen ON seen.scope = ?2 AND seen.key = own.key "
        "CROSS JOIN concepts ON concepts.scope = ?2 AND concepts.id = seen.concept "
        "WHERE own.scope = 'all' AND own.concept = ?1 ORDER BY papers DESC, concepts.id LIMIT 1",
        page_id,
        scope,
    )
    if not found:
        return ConceptQuotes("", [])
    ((concept, name, members),) = found
    rows = catalog.rows(
        "SELECT source, introduction, saying FROM meanings CROSS JOIN mentions ON head = key "
        "WHERE scope = ? AND concept = ? AND source IN (SELECT value FROM json_each(?)) "
        "ORDER BY position, source LIMIT ?",
        scope,
        concept,
        members,
        limit,
    )
    sayings = [(source_id, Saying.model_validate_json(saying)) for source_id, *both in rows for saying in both]
    return ConceptQuotes(name, sayings)


def _largest(catalog: Catalog, condition: str, *values: object) -> list[ConceptRow]:
    """The last value is the limit."""
    rows = catalog.rows(f"{_CONCEPTS} AND {condition} ORDER BY papers DESC, name, id LIMIT ?", *values)
    return [ConceptRow(*row) for row in rows]


def _saying(catalog: Catalog, column: str, source_id: str, head: str) -> Saying:
    """Read apart, so that sorting a concept's mentions needs only their index."""
    stored = catalog.value(f"SELECT {column} FROM mentions WHERE source = ? AND head = ?", source_id, head)
    return Saying.model_validate_json(stored)
