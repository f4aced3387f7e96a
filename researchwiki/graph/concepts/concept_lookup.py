"""What the commands ask the catalogue about concepts and their names."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from researchwiki.graph.concepts.meanings import Scope
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.store.catalog import Catalog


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


def concept_pages(catalog: Catalog) -> list[ConceptPage]:
    sql = "SELECT id, name, coalesce(target, '') FROM concepts LEFT JOIN pages USING (id) WHERE scope = 'all'"
    return [ConceptPage(*row) for row in catalog.rows(sql)]


def names_by_concept(catalog: Catalog) -> dict[str, str]:
    return dict(catalog.rows("SELECT id, name FROM concepts WHERE scope = 'all'"))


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
