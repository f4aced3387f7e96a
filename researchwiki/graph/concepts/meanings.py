"""Keeps the catalogue's `concepts` and `meanings` in step with the names that changed.

Both are worked out twice. The scope `all` makes the pages. The scope `public` never sees a private source, so
nothing in it, not a name and not a count, can betray one.
"""

import json
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Literal

from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.grouping import Group, NameUsage, group_names
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import EXPORTED_CONCEPTS, About

Scope = Literal["all", "public"]

SHARED_BY = 2  # sources that must use a name before it gets a page
_SOURCES = {"all": "sources", "public": "public_sources"}


def page_id(key: str) -> str:
    return f"concept:{key}"


@dataclass(frozen=True)
class ConceptLinker:
    catalog: Catalog
    decisions: ConceptDecisions
    scope: Scope
    has_page: Callable[[str], bool]

    def relink(self, changed_keys: Set[str]) -> None:
        done: set[str] = set()
        for key in sorted(changed_keys):
            if key not in done:
                keys = self._connected(key)
                done |= keys
                self._regroup(json.dumps(sorted(keys)), changed_keys)

    def _connected(self, start: str) -> set[str]:
        """Every name that an alias or a merge ties to this one, or tied to it until now."""
        found, waiting = {start}, [start]
        merges = [merge.keys for merge in self.decisions.of("merge")]
        while waiting:
            key = waiting.pop()
            near = self.catalog.column(
                "SELECT head FROM spellings WHERE key = ?1 UNION SELECT key FROM spellings WHERE head = ?1 "
                "UNION SELECT other.key FROM meanings AS own CROSS JOIN meanings AS other USING (scope, concept) "
                "WHERE own.scope = ?2 AND own.key = ?1",
                key,
                self.scope,
            )
            new = {*near, *(other for merged in merges if key in merged for other in merged)} - found
            found |= new
            waiting += new
        return found

    def _regroup(self, keys: str, changed_keys: Set[str]) -> None:
        catalog = self.catalog
        among = "scope = ? AND key IN (SELECT value FROM json_each(?))"
        before = dict(catalog.rows(f"SELECT key, concept FROM meanings WHERE {among}", self.scope, keys))
        using = "SELECT count(DISTINCT source) FROM spellings WHERE head IN (SELECT value FROM json_each(?))"
        if not before and catalog.value(using, keys) < SHARED_BY:
            return  # as for most names
        catalog.execute(f"DELETE FROM meanings WHERE {among}", self.scope, keys)
        old = self._rows(before.values())
        for concept in set(before.values()):
            catalog.execute("DELETE FROM concepts WHERE scope = ? AND id = ?", self.scope, concept)

        usages = catalog.rows(
            f"SELECT key, head, text, is_name, kind, count(*) FROM spellings CROSS JOIN {_SOURCES[self.scope]} "
            "ON id = source WHERE head IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3, 4, 5",
            keys,
        )
        for group in group_names([NameUsage(*row) for row in usages], self.decisions):
            self._store(group)

        after = dict(catalog.rows(f"SELECT key, concept FROM meanings WHERE {among}", self.scope, keys))
        new, moved = self._rows(after.values()), before.items() ^ after.items()
        mentioned = {concept for key, concept in (*before.items(), *after.items()) if key in changed_keys}
        changed = mentioned | {concept for _, concept in moved} | {row[0] for row in old ^ new}
        self._announce(changed, {row[:2] for row in old} ^ {row[:2] for row in new})
        for key in {key for key, _ in moved} if self.scope == "all" else ():
            users = catalog.column("SELECT source FROM mentions WHERE head = ?", key)
            catalog.touch([About.MEANING.of(key), *map(About.CONCEPTS_OF.of, users)])

    def _store(self, group: Group) -> None:
        members = self.catalog.rows(
            f"SELECT DISTINCT added, id FROM mentions CROSS JOIN {_SOURCES[self.scope]} ON id = source "
            "WHERE head IN (SELECT value FROM json_each(?)) ORDER BY added",
            json.dumps(group.keys),
        )
        if len(members) < SHARED_BY:
            return
        # A page keeps its id for as long as that is any of the concept's names: the reader's edits hang on it.
        ids = [page_id(key) for key in group.keys]
        kept = [merge.page for merge in reversed(self.decisions.of("merge")) if merge.page in ids]
        concept = next(filter(self.has_page, [*kept, *ids]), ids[0])
        self.catalog.put(
            "concepts",
            scope=self.scope,
            id=concept,
            name=group.name,
            kind=group.kind,
            aliases=json.dumps(group.aliases, ensure_ascii=False),
            papers=len(members),
            since=members[SHARED_BY - 1][0],
            sources=json.dumps(sorted(source_id for _, source_id in members)),
        )
        for key in group.keys:
            self.catalog.put("meanings", scope=self.scope, key=key, concept=concept)

    def _rows(self, concepts: Iterable[str]) -> set[tuple[str, ...]]:
        """Each begins with the concept's id and the day since which it has a page."""
        sql = "SELECT id, since, name, kind, aliases, sources FROM concepts WHERE scope = ? AND id = ?"
        return {row for concept in set(concepts) for row in self.catalog.rows(sql, self.scope, concept)}

    def _announce(self, concepts: set[str], dated: set[tuple[str, ...]]) -> None:
        """One abbreviation can tie a hundred concepts together, and few of them change with it."""
        if self.scope == "public":
            self.catalog.touch([EXPORTED_CONCEPTS] if concepts else [])
        else:
            self.catalog.touch(map(About.MEMBERS.of, concepts))
            self.catalog.touch(About.NEW_CONCEPTS.of(day) for _, day in dated)
