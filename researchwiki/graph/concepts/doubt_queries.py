"""What a model has still to say of concepts and their papers."""

import json
from typing import NamedTuple

from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.concepts.glosses import Glossary
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.graph.concepts.text_index import hits
from researchwiki.store.catalog import Catalog


class Described(NamedTuple):
    name: str
    aliases: list[str]
    kind: str


class Doubt(NamedTuple):
    """A concept that a source's text names or hints at, and that its record is silent on."""

    key: str
    concept: Described
    blocks: dict[str, list[str]]  # by phrase, names before signs: the blocks about the source's own work that have it


def public_concepts(catalog: Catalog, limit: int) -> list[Described]:
    sql = "SELECT name, aliases, kind FROM concepts WHERE scope = 'public' ORDER BY papers DESC, name LIMIT ?"
    return [Described(name, json.loads(aliases), kind) for name, aliases, kind in catalog.rows(sql, limit)]


def unglossed(catalog: Catalog, glossary: Glossary) -> list[Described]:
    """Largest first. Only public ones, so that any model may be asked."""
    return [
        concept
        for concept in public_concepts(catalog, -1)
        if not glossary.of(map(name_key, (concept.name, *concept.aliases)))
    ]


def most_doubted(catalog: Catalog, limit: int, *, private_too: bool) -> list[tuple[str, Scope]]:
    """Sources whose text is at hand, each with the scope that it is asked about in."""
    scope = "iif(source IN (SELECT id FROM public_sources), 'public', 'all')"
    return catalog.rows(
        f"SELECT source, scope FROM doubts CROSS JOIN texts USING (source) GROUP BY source, scope "
        f"HAVING scope = {scope} AND (?1 OR scope = 'public') ORDER BY count(*) DESC, source LIMIT ?2",
        private_too,
        limit,
    )


def doubts_about(catalog: Catalog, source_id: str, scope: Scope, limit: int) -> list[Doubt]:
    rows = catalog.rows(
        "SELECT concept, key, name, aliases, kind FROM doubts CROSS JOIN concepts USING (scope) "
        "WHERE source = ? AND scope = ? AND id = concept ORDER BY name LIMIT ?",
        source_id,
        scope,
        limit,
    )
    sql = (
        "SELECT phrase FROM phrases CROSS JOIN occurrences USING (phrase) "
        "WHERE scope = ? AND concept = ? AND source = ? AND own ORDER BY name IS NULL, own, phrase"
    )
    return [
        Doubt(
            key,
            Described(name, json.loads(aliases), kind),
            {
                phrase: [hit.block for hit in hits(catalog, phrase, source_id) if hit.own]
                for phrase in catalog.column(sql, scope, concept, source_id)
            },
        )
        for concept, key, name, aliases, kind in rows
    ]
