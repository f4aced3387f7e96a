"""Questions about concepts and their names. Unless one names a scope, its answer covers private sources too."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from researchwiki.domain.draft import Role
from researchwiki.domain.record import Evidence
from researchwiki.graph.concepts.meanings import SHARED_BY
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.store.catalog import Catalog

ENTITY_KINDS = ("model", "dataset", "metric", "lab")

_CONCEPTS = "SELECT id, name, kind, papers FROM concepts WHERE scope = 'all'"
_MENTIONS = (
    "FROM members CROSS JOIN mentions USING (source, head, position) CROSS JOIN sources ON id = source "
    "WHERE scope = 'all' AND concept = ?"
)
# Those that only the text or the reader made members have no row of `mentions`.
_MEMBERS = (
    "FROM members CROSS JOIN sources ON id = source LEFT JOIN mentions INDEXED BY mentions_by_head "
    "USING (source, head, position) LEFT JOIN occurrences USING (source, phrase) WHERE scope = 'all' AND concept = ?"
)
_DAY = "coalesce(published, added)"
_CENTRAL = 3  # a paper is about its first terms


class ConceptRow(NamedTuple):
    id: str
    name: str
    kind: str
    papers: int


class DatedMention(NamedTuple):
    source: str
    day: str
    saying: Saying


class ListedPaper(NamedTuple):
    source: str
    day: str
    role: Role | None
    is_start: bool
    saying: Saying  # with no text where a table has the name, and no evidence where only the reader does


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


def ontology_ids_of(catalog: Catalog, concept: str) -> list[str]:
    return list(json.loads(catalog.value("SELECT ids FROM concepts WHERE scope = 'all' AND id = ?", concept)))


def concepts_new_on(catalog: Catalog, day: str) -> list[str]:
    return catalog.column("SELECT id FROM concepts WHERE scope = 'all' AND since = ? ORDER BY id", day)


def concepts_named_by(catalog: Catalog, source_id: str) -> dict[str, list[str]]:
    """The source's concepts that have a page, most important first, with the source's own names for each."""
    found: dict[str, list[str]] = {}
    for concept, names, _ in catalog.rows(
        "SELECT concept, names, mentions.position AS place FROM mentions "
        "CROSS JOIN meanings ON scope = 'all' AND key = mentions.head "
        "CROSS JOIN members USING (scope, concept, source) WHERE source = ?1 "
        "UNION ALL SELECT concept, iif(name IS NULL, '[]', json_array(name)), position FROM members "
        "INDEXED BY members_by_source "  # left to itself, SQLite reads every member of the scope
        "LEFT JOIN phrases USING (scope, concept, phrase) WHERE source = ?1 AND scope = 'all' AND head IS NULL "
        "ORDER BY place, concept",
        source_id,
    ):
        found.setdefault(concept, []).extend(json.loads(names))
    return found


def largest_concepts(catalog: Catalog, limit: int, *, more_papers_than: int = 0) -> list[ConceptRow]:
    return _largest(catalog, "papers > ?", more_papers_than, limit)


def largest_themes(catalog: Catalog, limit: int, *, most_papers: int) -> list[ConceptRow]:
    return _largest(catalog, f"kind NOT IN {ENTITY_KINDS} AND papers BETWEEN ? AND ?", SHARED_BY, most_papers, limit)


def largest_entities(catalog: Catalog, limit: int) -> list[ConceptRow]:
    return _largest(catalog, f"kind IN {ENTITY_KINDS}", limit)


def largest_new_since(catalog: Catalog, day: str, limit: int) -> list[ConceptRow]:
    return _largest(catalog, "since >= ?", day, limit)


def busiest_since(catalog: Catalog, day: str, limit: int) -> dict[str, int]:
    """The concepts that several sources added since that day name, and how many do."""
    rows = catalog.rows(
        "SELECT concept, count(DISTINCT source) AS papers FROM sources CROSS JOIN members ON source = id "
        "WHERE scope = 'all' AND added >= ? "
        "GROUP BY concept HAVING papers > 1 ORDER BY papers DESC, concept LIMIT ?",
        day,
        limit,
    )
    return dict(rows)


def members_by_arrival(catalog: Catalog, concept: str, *, limit: int, offset: int) -> list[str]:
    sql = f"SELECT source {_MEMBERS} ORDER BY ingested, source LIMIT ? OFFSET ?"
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


def main_papers(catalog: Catalog, concept: str, limit: int) -> list[ListedPaper]:
    """The paper to start with, then those that are about the concept, then the others. Among equals, the newest."""
    start = _start_of(catalog, concept)
    rows = catalog.rows(
        f"SELECT source, {_DAY} AS day, role, head, phrase, judged {_MEMBERS} ORDER BY source IS NOT ?, "
        f"position >= {_CENTRAL}, coalesce(phrase, judged) IS NOT NULL, day DESC, source LIMIT ?",
        concept,
        start,
        limit,
    )
    return [
        ListedPaper(source, day, role, source == start, _members_saying(catalog, "saying", source, *row))
        for source, day, role, *row in rows
    ]


def only_mentioning(catalog: Catalog, concept: str, limit: int) -> tuple[int, dict[str, Evidence]]:
    """How many sources have the name and are not listed, and where the newest of them have it."""
    rows = catalog.rows(
        "SELECT source, min(phrase), count(*) OVER () FROM phrases CROSS JOIN occurrences USING (phrase) "
        "CROSS JOIN sources ON id = source WHERE scope = 'all' AND concept = ?1 AND name IS NOT NULL "
        "AND source NOT IN (SELECT source FROM members WHERE scope = 'all' AND concept = ?1) "
        f"GROUP BY source ORDER BY {_DAY} DESC, source LIMIT ?2",
        concept,
        limit,
    )
    return rows[0][2] if rows else 0, {source: _place(catalog, source, phrase) for source, phrase, _ in rows}


def introduction_of(catalog: Catalog, concept: str) -> Introduction | None:
    """A definition, or else a mention: from the paper to start with, or else the earliest paper that is about it."""
    rows = catalog.rows(
        f"SELECT source, head, phrase, coalesce(mentions.defined, occurrences.defined) AS defines {_MEMBERS} "
        "AND (head IS NOT NULL OR occurrences.saying IS NOT NULL) ORDER BY NOT defines, source IS NOT ?, "
        f"position > 1, head IS NULL, {_DAY}, source LIMIT 1",
        concept,
        _start_of(catalog, concept),
    )
    for source, head, phrase, defines in rows:
        return Introduction(source, _members_saying(catalog, "introduction", source, head, phrase), bool(defines))
    return None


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
    ) or catalog.text(  # of a name that only the reader gave
        "SELECT name FROM meanings CROSS JOIN phrases USING (scope, concept) WHERE scope = 'all' "
        "AND key IN (SELECT value FROM json_each(?)) ORDER BY instr(name, ' ') = 0, name",
        json.dumps(keys),
    )


def names_used_by(catalog: Catalog, source_id: str) -> dict[str, str]:
    """By key, the first name that a source gives each thing that it mentions."""
    rows = catalog.rows("SELECT head, names FROM mentions WHERE source = ?", source_id)
    return {head: json.loads(names)[0] for head, names in rows}


def main_public_concepts(catalog: Catalog, source_id: str, limit: int) -> list[tuple[str, list[str]]]:
    """The names and aliases of a source's first ideas and methods."""
    rows = catalog.rows(
        "SELECT name, aliases FROM members CROSS JOIN concepts ON concepts.scope = 'public' AND id = concept "
        "WHERE source = ? AND members.scope = 'public' AND kind IN ('concept', 'method') ORDER BY position, id LIMIT ?",
        source_id,
        limit,
    )
    return [(name, json.loads(aliases)) for name, aliases in rows]


def _largest(catalog: Catalog, condition: str, *values: object) -> list[ConceptRow]:
    """The last value is the limit."""
    rows = catalog.rows(f"{_CONCEPTS} AND {condition} ORDER BY papers DESC, name, id LIMIT ?", *values)
    return [ConceptRow(*row) for row in rows]


def _saying(catalog: Catalog, column: str, source_id: str, head: str) -> Saying:
    """Read apart, so that sorting a concept's mentions needs only their index."""
    stored = catalog.value(f"SELECT {column} FROM mentions WHERE source = ? AND head = ?", source_id, head)
    return Saying.model_validate_json(stored)


def _start_of(catalog: Catalog, concept: str) -> str | None:
    """Its origin, or else a paper that is about it: of several, the one that its other papers cite most."""
    citing = (
        "SELECT count(*) FROM edges CROSS JOIN members AS other ON other.scope = 'all' "
        "AND other.concept = members.concept AND other.source = origin WHERE target = members.source"
    )
    return catalog.text(
        f"SELECT source {_MEMBERS} AND (role = 'introduces' OR position < {_CENTRAL}) "
        f"ORDER BY role IS NOT 'introduces', ({citing}) DESC, {_DAY}, source LIMIT 1",
        concept,
    )


def _members_saying(
    catalog: Catalog, column: str, source_id: str, head: str | None, phrase: str | None, judged: str | None = None
) -> Saying:
    if head:
        return _saying(catalog, column, source_id, head)
    if judged:
        sql = "SELECT saying FROM uses WHERE source = ? AND key = ?"
        return Saying.model_validate_json(catalog.value(sql, source_id, judged))
    if not phrase:
        return Saying(text="", evidence=())
    stored = catalog.value("SELECT saying FROM occurrences WHERE source = ? AND phrase = ?", source_id, phrase)
    return Saying.model_validate_json(stored) if stored else Saying.quoting(_place(catalog, source_id, phrase))


def _place(catalog: Catalog, source_id: str, phrase: str) -> Evidence:
    sql = "SELECT block, page FROM occurrences WHERE source = ? AND phrase = ?"
    ((block, page),) = catalog.rows(sql, source_id, phrase)
    return Evidence(block=block, start=0, end=0, quote="", page=page)
