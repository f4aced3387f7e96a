"""Where the full texts have the names of concepts, whether or not their writers listed them.

What is found is also stored under `records/names/`, so that a clone without the texts makes the same pages.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import groupby

from researchwiki.domain.base import Value
from researchwiki.domain.document import Document
from researchwiki.domain.record import Evidence, Record
from researchwiki.domain.source import Source
from researchwiki.errors import WorkspaceError
from researchwiki.graph.concepts import text_index
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.graph.concepts.name_phrases import has_phrase, with_version_apart
from researchwiki.graph.concepts.text_index import Hit
from researchwiki.store.facts import About
from researchwiki.store.files import read_value, write_value
from researchwiki.store.library import Library
from researchwiki.text.passages import passages
from researchwiki.text.sections import block_roles
from researchwiki.write.extractive.definitions import best_sentence
from researchwiki.write.extractive.prose import sentence_of

USED_IN = 3  # blocks about a paper's own work that must have a name, for the paper to count as using it
_BLOCKS_READ = 12


class Occurrence(Value):
    phrase: str
    own: int  # blocks about the paper's own work that have it
    block: str  # the first of those, or else the first of all
    page: int | None
    saying: str | None = None  # as the catalogue holds one, where the paper uses the name
    defined: bool = False


class FoundNames(Value):
    text_sha256: str
    found: tuple[Occurrence, ...]


class Occurrences:
    """Made afresh for each compilation."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._catalog = library.catalog
        self._changed: set[str] = set()
        self._released: set[str] = set()

    def note_source(self, source_id: str, source: Source | None, record: Record | None) -> None:
        catalog = self._catalog
        if record and text_index.indexed_text(catalog, source_id) == record.provenance.text_sha256:
            return
        text_index.forget_text(catalog, source_id)
        catalog.execute("DELETE FROM occurrences WHERE source = ?", source_id)
        if source is None or record is None:
            return
        self._changed.add(source_id)
        if document := quoted_document(self._library, source, record):
            words = json.dumps(list(text_index.index_text(catalog, source_id, document)))
            sql = "SELECT phrase FROM sought WHERE key_word IN (SELECT value FROM json_each(?))"
            for phrase in catalog.column(sql, words):
                self._note(phrase, text_index.hits(catalog, phrase, source_id))
        elif (stored := self._stored(source)) and stored.text_sha256 == record.provenance.text_sha256:
            for occurrence in stored.found:
                catalog.put("occurrences", source=source_id, **dict(occurrence))

    def release(self, scope: str, concept: str) -> None:
        sql = "DELETE FROM phrases WHERE scope = ? AND concept = ? RETURNING phrase"
        self._catalog.execute("DELETE FROM doubts WHERE scope = ? AND concept = ?", scope, concept)
        self._released.update(self._catalog.column(sql, scope, concept))

    def seek(self, scope: str, concept: str, names: Mapping[str, str | None]) -> None:
        """Takes names by their phrases, and None for a sign. Only a phrase that is new to the wiki is looked up."""
        catalog = self._catalog
        for phrase, name in names.items():
            catalog.put("phrases", scope=scope, concept=concept, phrase=phrase, name=name)
            if not catalog.value("SELECT 1 FROM sought WHERE phrase = ?", phrase):
                catalog.put("sought", phrase=phrase, key_word=max(phrase.split(), key=len))
                self._note(phrase, text_index.hits(catalog, phrase))

    def finish(self) -> None:
        """Forgets the names that no concept has any more, quotes the new uses, and stores what changed."""
        catalog = self._catalog
        for phrase in self._released:
            if not catalog.value("SELECT 1 FROM phrases WHERE phrase = ?", phrase):
                catalog.execute("DELETE FROM sought WHERE phrase = ?", phrase)
                sql = "DELETE FROM occurrences WHERE phrase = ? RETURNING source"
                self._changed.update(catalog.column(sql, phrase))
        for source_id in sorted(self._changed):
            if record := self._library.record(source_id):
                self._quote(self._library.source(source_id), record)
                self._store(self._library.source(source_id), record)
        self._changed.clear()
        self._released.clear()

    def touch_pages_of(self, source_id: str) -> None:
        sql = (
            "SELECT concept FROM occurrences CROSS JOIN phrases USING (phrase) "
            "WHERE source = ? AND scope = 'all' AND name IS NOT NULL"
        )
        self._catalog.touch(map(About.MEMBERS.of, self._catalog.column(sql, source_id)))

    def _note(self, phrase: str, hits: Iterable[Hit]) -> None:
        for source_id, group in groupby(hits, key=lambda hit: hit.source):
            found = sorted(group, key=lambda hit: not hit.own)
            own = sum(hit.own for hit in found)
            occurrence = Occurrence(phrase=phrase, own=own, block=found[0].block, page=found[0].page)
            self._catalog.put("occurrences", source=source_id, **dict(occurrence))
            self._changed.add(source_id)

    def _quote(self, source: Source, record: Record) -> None:
        catalog = self._catalog
        sql = "SELECT phrase FROM occurrences WHERE source = ? AND own >= ? AND saying IS NULL"
        unquoted = catalog.column(sql, source.id, USED_IN)
        if not unquoted or not (document := quoted_document(self._library, source, record)):
            return
        for phrase in unquoted:
            blocks = [hit.block for hit in text_index.hits(catalog, phrase, source.id) if hit.own][:_BLOCKS_READ]
            if quoted := _best_quote(document, blocks, phrase):
                sql = "UPDATE occurrences SET saying = ?, defined = ? WHERE phrase = ? AND source = ?"
                catalog.execute(sql, *quoted, phrase, source.id)

    def _store(self, source: Source, record: Record) -> None:
        fields = list(Occurrence.model_fields)
        sql = f"SELECT {', '.join(fields)} FROM occurrences WHERE source = ? ORDER BY phrase"
        found = tuple(Occurrence(**dict(zip(fields, row, strict=True))) for row in self._catalog.rows(sql, source.id))
        names = FoundNames(text_sha256=record.provenance.text_sha256, found=found)
        path = self._library.layout.names_file(source.month, source.id)
        if not found:
            path.unlink(missing_ok=True)
        elif names != self._stored(source):
            write_value(path, names, inherit=False)

    def _stored(self, source: Source) -> FoundNames | None:
        with suppress(FileNotFoundError, WorkspaceError):  # it is made again from the text
            return read_value(self._library.layout.names_file(source.month, source.id), FoundNames)
        return None


def quoted_document(library: Library, source: Source, record: Record) -> Document | None:
    """The text that the record's evidence points into."""
    snapshot = source.snapshot_of(record.provenance.text_sha256)
    with suppress(WorkspaceError):  # `doctor` reports a damaged parse, and the record's own terms stand
        return library.document(source, snapshot) if snapshot else None
    return None


def _best_quote(document: Document, blocks: list[str], phrase: str) -> tuple[str, bool] | None:
    """A stored saying, and whether it defines the name. None where only tables have the name."""
    roles = block_roles(document.blocks)
    prose = tuple(block for block in document.blocks if block.id in blocks and not block.table)
    sentences = [
        sentence_of(passage, roles[passage.block.id])
        for passage in passages(document.replace(blocks=prose))
        if has_phrase(passage.text, phrase)
    ]
    if not sentences:
        return None
    sentence, defined = best_sentence((phrase, with_version_apart(phrase)), sentences)
    return Saying.quoting(Evidence.of(sentence.passage)).stored(), defined
