"""Which sources a concept lists: by their records' terms, by their full texts, and by the reader's word."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.concepts.grouping import Group
from researchwiki.graph.concepts.occurrences import USED_IN
from researchwiki.store.catalog import Catalog

SOURCES = {"all": "sources", "public": "public_sources"}
UNRANKED = 100  # the position of a concept that is not among a record's terms


class Member(NamedTuple):
    source: str
    position: int = UNRANKED
    head: str | None = None  # leads to its row of `mentions`
    phrase: str | None = None  # or else to its row of `occurrences`
    judged: str | None = None  # or to that of `uses`


def find_members(catalog: Catalog, scope: str, concept: str, group: Group, decisions: ConceptDecisions) -> set[Member]:
    keys, sources = json.dumps(group.keys), SOURCES[scope]
    attached = json.dumps(sorted(decisions.sources_of("attach", group.keys)))
    judged = catalog.rows(
        f"SELECT source, key, saying IS NULL FROM uses CROSS JOIN {sources} ON id = source "
        "WHERE key IN (SELECT value FROM json_each(?)) ORDER BY key",
        keys,
    )
    denied = {source for source, _, is_denied in judged if is_denied}
    sql = f"SELECT id FROM {sources} WHERE id IN (SELECT value FROM json_each(?))"
    found = {source: Member(source) for source in catalog.column(sql, attached)}

    # A source that has the name as that of another term means something else by it.
    other_meaning = decisions.sources_of("split", group.keys) | set(
        catalog.column(
            "SELECT source FROM spellings WHERE key IN (SELECT value FROM json_each(?1)) "
            "AND +head NOT IN (SELECT value FROM json_each(?1))",
            keys,
        )
    )
    for source, phrase in catalog.rows(
        f"SELECT source, phrase FROM phrases CROSS JOIN occurrences USING (phrase) CROSS JOIN {sources} ON id = source "
        "WHERE scope = ? AND concept = ? AND name IS NOT NULL AND own >= ? ORDER BY own, phrase",
        scope,
        concept,
        USED_IN,
    ):
        if source not in other_meaning and source not in denied:
            found[source] = Member(source, phrase=phrase)
    split_off = decisions.sources_of("split", group.keys)
    found |= {source: Member(source, judged=key) for source, key, no in judged if not no and source not in split_off}

    for source, position, head in catalog.rows(
        f"SELECT source, position, head FROM mentions CROSS JOIN {sources} ON id = source "
        "WHERE head IN (SELECT value FROM json_each(?)) ORDER BY position DESC",
        keys,
    ):
        found[source] = Member(source, position, head)
    detached = decisions.sources_of("detach", group.keys)
    return {member for source, member in found.items() if source not in detached}


def store_members(catalog: Catalog, scope: str, concept: str, members: set[Member]) -> set[str]:
    """Writes only what differs, and returns the sources that this concerns."""
    own = "FROM members WHERE scope = ? AND concept = ?"
    before = {
        Member(*row) for row in catalog.rows(f"SELECT source, position, head, phrase, judged {own}", scope, concept)
    }
    for member in before - members:
        catalog.execute(f"DELETE {own} AND source = ?", scope, concept, member.source)
    for member in members - before:
        catalog.put("members", scope=scope, concept=concept, **member._asdict())
    return {member.source for member in before ^ members}


def note_doubts(catalog: Catalog, scope: str, concept: str, keys: Sequence[str]) -> bool:
    """Notes the sources whose text has a name or a sign of the concept, and whose record is silent on it.

    Returns whether there is one.
    """
    catalog.execute(
        "INSERT OR IGNORE INTO doubts SELECT source, scope, concept, ?4 FROM phrases "
        f"CROSS JOIN occurrences USING (phrase) CROSS JOIN {SOURCES[scope]} ON id = source "
        "WHERE scope = ?1 AND concept = ?2 AND own AND source NOT IN ("
        "  SELECT source FROM mentions WHERE head IN (SELECT value FROM json_each(?3))"
        "  UNION ALL SELECT source FROM uses WHERE key IN (SELECT value FROM json_each(?3)))",
        scope,
        concept,
        json.dumps(keys),
        keys[0],
    )
    return bool(catalog.value("SELECT 1 FROM doubts WHERE scope = ? AND concept = ?", scope, concept))


def keys_listing(catalog: Catalog, source_id: str, decisions: ConceptDecisions) -> list[str]:
    """The keys of all names whose concepts list the source, or may come to."""
    attached = [name_key(made.names[0]) for made in decisions.of("attach") if source_id in made.sources]
    return attached + catalog.column(
        "SELECT key FROM spellings WHERE source = ?1 UNION SELECT key FROM uses WHERE source = ?1 "
        "UNION SELECT key FROM members CROSS JOIN meanings USING (scope, concept) WHERE source = ?1 "
        "UNION SELECT key FROM occurrences CROSS JOIN phrases USING (phrase) "
        "CROSS JOIN meanings USING (scope, concept) WHERE source = ?1 AND own",
        source_id,
    )
