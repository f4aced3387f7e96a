"""Resolves reference entries to sources, whichever came first, and counts the works that the wiki lacks.

An entry and a source are both filed under a few keys: identifiers and stretches of title. Only pairs that share a
key are compared, so one more source costs the same however many entries there are.
"""

import json

from researchwiki.domain import names
from researchwiki.domain.record import Record
from researchwiki.domain.source import Source
from researchwiki.graph.citations import reference_entries
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.hashing import digest
from researchwiki.store.facts import BIBLIOGRAPHIES, About
from researchwiki.store.library import Library

_TELLING_TITLE = 5  # words; a shorter title may well be two works', so the first author must match too


class CitationLinker:
    """Call `note` for each source that changed or went, and then `resolve`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._catalog = library.catalog
        self._entries: set[int] = set()
        self._citing: set[str] = set()
        self._works: set[str] = set()

    def note(self, source_id: str, source: Source | None, record: Record | None) -> None:
        self._note_work(source_id, source)
        catalog = self._catalog
        self._citing.add(source_id)
        for entry, text, work in catalog.rows("SELECT id, text, work FROM bibliography WHERE source = ?", source_id):
            catalog.database.executemany(
                "DELETE FROM bibliography_keys WHERE key = ? AND entry = ?", ((key, entry) for key in _entry_keys(text))
            )
            self._works.add(work)
        catalog.execute("DELETE FROM bibliography WHERE source = ?", source_id)
        for position, reference in enumerate(record.references if record else ()):
            text = reference.text[: reference_entries.LONGEST_ENTRY]
            work = reference_entries.squashed(reference_entries.guess_title(text)) or next(
                iter(reference_entries.identifiers(text)), ""
            )
            catalog.put("bibliography", source=source_id, position=position, text=text, work=work)
            entry = catalog.value("SELECT last_insert_rowid()")
            catalog.database.executemany(
                "INSERT INTO bibliography_keys VALUES (?, ?)", ((key, entry) for key in _entry_keys(text))
            )
            self._entries.add(entry)
            self._works.add(work)

    def resolve(self) -> None:
        catalog = self._catalog
        for entry in sorted(self._entries):
            for source_id, text, work, old in catalog.rows(
                "SELECT source, text, work, target FROM bibliography WHERE id = ?", entry
            ):
                if (target := self._target(text)) != old:
                    catalog.execute("UPDATE bibliography SET target = ? WHERE id = ?", target, entry)
                    self._citing.add(source_id)
                    self._works.add(work)
        for source_id in sorted(self._citing):
            self._draw_edges(source_id)
        catalog.touch([BIBLIOGRAPHIES] if self._works else [])
        for work in self._works - {""}:
            ((papers, held),) = catalog.rows(
                "SELECT count(DISTINCT source), count(target) FROM bibliography WHERE work = ?", work
            )
            catalog.execute("DELETE FROM wanted WHERE work = ?", work)
            if papers > 1 and not held:
                catalog.put("wanted", work=work, papers=papers)

    def _note_work(self, source_id: str, source: Source | None) -> None:
        catalog = self._catalog
        self._entries.update(catalog.column("SELECT id FROM bibliography WHERE target = ?", source_id))
        catalog.execute("DELETE FROM work_keys WHERE source = ?", source_id)
        if source is None:
            return
        metadata = source.metadata
        named = {f"arxiv:{metadata.arxiv_id}", f"doi:{metadata.doi}", *source.keys}
        ids = sorted(key for key in named if key.startswith(("arxiv:", "doi:")) and not key.endswith(":None"))
        surname = names.surname(metadata.authors[0]) if metadata.authors else ""
        for key in map(_filed, [*ids, reference_entries.title_key(source.title)]):
            catalog.put("work_keys", key=key, source=source_id, title=source.title, surname=surname, ids=" ".join(ids))
            self._entries.update(catalog.column("SELECT entry FROM bibliography_keys WHERE key = ?", key))

    def _target(self, text: str) -> str | None:
        candidates = self._catalog.rows(
            "SELECT source, title, surname, ids FROM work_keys WHERE key IN (SELECT value FROM json_each(?))",
            json.dumps(list(_entry_keys(text))),
        )
        named = set(reference_entries.identifiers(text)) if candidates else set()
        matches = []
        for source_id, title, surname, ids in candidates:
            by_id, by_title = not named.isdisjoint(ids.split()), _is_work(text, title, surname)
            is_other_preprint = "arxiv:" in ids and any(name.startswith("arxiv:") for name in named)
            if by_id or (by_title and not is_other_preprint):
                matches.append((not by_id, -len(title), source_id))
        return min(matches)[2] if matches else None

    def _draw_edges(self, source_id: str) -> None:
        catalog = self._catalog
        old = catalog.column("SELECT target FROM edges WHERE origin = ? AND type = 'cites'", source_id)
        catalog.execute("DELETE FROM edges WHERE origin = ? AND type = 'cites'", source_id)
        cited = catalog.rows(
            "SELECT target, position FROM bibliography WHERE source = ?1 AND target != ?1 ORDER BY position", source_id
        )
        record = self._library.record(source_id) if cited else None
        sayings: dict[str, str | None] = {}
        for target, position in cited:
            citing = record.references[position].citing if record else None
            sayings[target] = sayings.get(target) or (Saying.quoting(citing).stored() if citing else None)
        for target, saying in sayings.items():
            catalog.put("edges", origin=source_id, target=target, type="cites", saying=saying)
        catalog.touch(About.EDGES.of(end) for end in (source_id, *(set(old) ^ sayings.keys())))
        for end in set(old) ^ sayings.keys():
            citers = catalog.value("SELECT count(*) FROM edges WHERE target = ? AND type = 'cites'", end)
            catalog.execute("DELETE FROM cited WHERE source = ?", end)
            if citers:
                catalog.put("cited", source=end, papers=citers)


def _is_work(entry: str, title: str, surname: str) -> bool:
    if not reference_entries.holds_title(entry, title):
        return False
    if len(title.split()) >= _TELLING_TITLE:
        return True
    if surname:
        return reference_entries.squashed(surname) in reference_entries.squashed(entry)
    return len(title.split()) > 2


def _entry_keys(text: str) -> set[int]:
    return set(map(_filed, [*reference_entries.identifiers(text), *reference_entries.possible_title_keys(text)]))


def _filed(key: str) -> int:
    """A number takes a fraction of the room, and what it finds is compared in full anyway."""
    return int(digest(key, length=12), 16)
