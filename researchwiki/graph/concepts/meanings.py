"""Keeps the catalogue's `concepts` and `meanings` in step with the names that changed.

Both are worked out twice. The scope `all` makes the pages. The scope `public` never sees a private source, so
nothing in it, not a name and not a count, can betray one.
"""

import json
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Literal

from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.concept_names import earlier_key, is_abbreviation, name_key
from researchwiki.graph.concepts.glosses import Gloss, Glossary
from researchwiki.graph.concepts.grouping import Group, NameUsage, group_names
from researchwiki.graph.concepts.members import SOURCES, find_members, note_doubts, store_members
from researchwiki.graph.concepts.name_phrases import phrase_of
from researchwiki.graph.concepts.occurrences import Occurrences
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import EXPORTED_CONCEPTS, About

Scope = Literal["all", "public"]

SHARED_BY = 2  # sources that must have a name among their terms before it gets a page
_PROPER_NAMES = ("model", "dataset", "lab")


def page_id(key: str) -> str:
    return f"concept:{key}"


@dataclass(frozen=True)
class ConceptLinker:
    catalog: Catalog
    decisions: ConceptDecisions
    glossary: Glossary
    occurrences: Occurrences
    scope: Scope
    has_page: Callable[[str], bool]

    def relink(self, changed_keys: Set[str]) -> None:
        done: set[str] = set()
        for key in sorted(changed_keys):
            if key not in done:
                keys = self._connected(key)
                done |= keys
                self._regroup(keys, changed_keys)

    def _connected(self, start: str) -> set[str]:
        """Every name that an alias or a merge ties to this one, or tied to it until now."""
        found, waiting = {start}, [start]
        merges = [merge.keys for merge in self.decisions.joining()]
        while waiting:
            key = waiting.pop()
            near = self.catalog.column(
                "SELECT head FROM spellings WHERE key = ?1 UNION SELECT key FROM spellings WHERE head = ?1 "
                "UNION SELECT other.key FROM meanings AS own CROSS JOIN meanings AS other USING (scope, concept) "
                "WHERE own.scope = ?2 AND own.key = ?1",
                key,
                self.scope,
            )
            near += self.glossary.synonyms(key)
            new = {*near, *(other for merged in merges if key in merged for other in merged)} - found
            found |= new
            waiting += new
        return found

    def _regroup(self, connected: set[str], changed_keys: Set[str]) -> None:
        catalog, keys, readers = self.catalog, json.dumps(sorted(connected)), self._readers_names(connected)
        among = "scope = ? AND key IN (SELECT value FROM json_each(?))"
        before = dict(catalog.rows(f"SELECT key, concept FROM meanings WHERE {among}", self.scope, keys))
        using = "SELECT count(DISTINCT source) FROM spellings WHERE head IN (SELECT value FROM json_each(?))"
        if not before and not readers and catalog.value(using, keys) < SHARED_BY:
            return  # as for most names
        catalog.execute(f"DELETE FROM meanings WHERE {among}", self.scope, keys)
        old = self._rows(before.values())
        for concept in set(before.values()):
            catalog.execute("DELETE FROM concepts WHERE scope = ? AND id = ?", self.scope, concept)
            self.occurrences.release(self.scope, concept)

        usages = catalog.rows(
            f"SELECT key, head, text, is_name, kind, count(*) FROM spellings CROSS JOIN {SOURCES[self.scope]} "
            "ON id = source WHERE head IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3, 4, 5",
            keys,
        )
        for group in group_names([*(NameUsage(*row) for row in usages), *readers], self.decisions, self.glossary):
            self._store(group, is_readers=any(usage.key in group.keys for usage in readers))

        after = dict(catalog.rows(f"SELECT key, concept FROM meanings WHERE {among}", self.scope, keys))
        for concept in set(before.values()) - set(after.values()):
            self._note_listed(store_members(catalog, self.scope, concept, set()))
        new, moved = self._rows(after.values()), before.items() ^ after.items()
        mentioned = {concept for key, concept in (*before.items(), *after.items()) if key in changed_keys}
        changed = mentioned | {concept for _, concept in moved} | {row[0] for row in old ^ new}
        self._announce(changed, {row[:2] for row in old} ^ {row[:2] for row in new})
        for key in {key for key, _ in moved} if self.scope == "all" else ():
            users = catalog.column("SELECT source FROM mentions WHERE head = ?", key)
            catalog.touch([About.MEANING.of(key), *map(About.CONCEPTS_OF.of, users)])

    def _readers_names(self, keys: set[str]) -> list[NameUsage]:
        """The names that have a page because the reader added them, or attached a source to them."""
        is_in_scope = f"SELECT 1 FROM {SOURCES[self.scope]} WHERE id = ?"
        return [
            NameUsage(key, key, name, is_name=True, kind="concept", sources=0)
            for made in (*self.decisions.of("add"), *self.decisions.of("attach"))
            for key, name in zip(made.keys, made.names, strict=True)
            if key in keys and all(self.catalog.value(is_in_scope, source) for source in made.sources)
        ]

    def _store(self, group: Group, *, is_readers: bool) -> None:
        first_naming = self.catalog.rows(
            f"SELECT DISTINCT added, id FROM mentions CROSS JOIN {SOURCES[self.scope]} ON id = source "
            "WHERE head IN (SELECT value FROM json_each(?)) ORDER BY added LIMIT ?",
            json.dumps(group.keys),
            SHARED_BY,
        )
        is_shared = len(first_naming) == SHARED_BY
        if not (is_shared or is_readers):
            return
        # A page keeps its id for as long as that is any of the concept's names: the reader's edits hang on it.
        ids = [page_id(key) for key in (*group.keys, *_earlier_keys(group))]
        kept = [merge.page for merge in reversed(self.decisions.of("merge")) if merge.page in ids]
        concept = next(filter(self.has_page, [*kept, *ids]), ids[0])
        parted = {name_key(split.to) for split in self.decisions.of("split")} - set(group.keys)
        self.occurrences.seek(self.scope, concept, _phrases(group, self.glossary.of(group.keys), parted))
        has_doubts = note_doubts(self.catalog, self.scope, concept, group.keys)
        members = find_members(self.catalog, self.scope, concept, group, self.decisions)
        self._note_listed(store_members(self.catalog, self.scope, concept, members))
        for key in group.keys:
            self.catalog.put("meanings", scope=self.scope, key=key, concept=concept)
        if self.scope == "public" and not (members or has_doubts):
            return  # only the reader, or a private source, knows the name
        self.catalog.put(
            "concepts",
            scope=self.scope,
            id=concept,
            name=group.name,
            kind=group.kind,
            aliases=json.dumps(group.aliases, ensure_ascii=False),
            ids=json.dumps(self.glossary.ids(group.keys), ensure_ascii=False),
            papers=len(members),
            since=first_naming[-1][0] if is_shared else "",
            sources=json.dumps(sorted(member.source for member in members)),
        )

    def _note_listed(self, sources: set[str]) -> None:
        self.catalog.touch(map(About.CONCEPTS_OF.of, sources) if self.scope == "all" else ())

    def _rows(self, concepts: Iterable[str]) -> set[tuple[str, ...]]:
        """Each begins with the concept's id and the day since which it has a page."""
        sql = "SELECT id, since, name, kind, aliases, sources, ids FROM concepts WHERE scope = ? AND id = ?"
        return {row for concept in set(concepts) for row in self.catalog.rows(sql, self.scope, concept)}

    def _announce(self, concepts: set[str], dated: set[tuple[str, ...]]) -> None:
        """One abbreviation can tie a hundred concepts together, and few of them change with it."""
        if self.scope == "public":
            self.catalog.touch([EXPORTED_CONCEPTS] if concepts else [])
        else:
            self.catalog.touch(map(About.MEMBERS.of, concepts))
            self.catalog.touch(About.NEW_CONCEPTS.of(day) for _, day in dated)


def _phrases(group: Group, glosses: list[Gloss], parted: set[str]) -> dict[str, str | None]:
    """Each name by its phrase, and then the signs. Two letters stand for too many things to be more than a sign."""
    names = [name for name in group.spellings if len(name_key(name)) > 2] or group.spellings
    signs = [*group.spellings, *(sign for gloss in glosses for sign in (*gloss.synonyms, *gloss.signs))]
    is_proper = group.kind in _PROPER_NAMES
    phrases: dict[str, str | None] = {
        phrase_of(sign, is_proper=is_proper): None for sign in signs if name_key(sign) not in parted
    }
    phrases |= {phrase_of(name, is_proper=is_proper): name for name in names}
    return {phrase: name for phrase, name in phrases.items() if phrase}


def _earlier_keys(group: Group) -> list[str]:
    """Those that an older page may have, when `long form (LF)` was a name of its own."""
    names = (group.name, *group.aliases)
    pairs = (f"{a} {b}" for a in names for b in names if is_abbreviation(a) != is_abbreviation(b))
    return [earlier_key(name) for name in (*names, *pairs)]
