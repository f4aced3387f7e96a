"""Brings every link in the catalogue up to date with the sources that were touched."""

import json
from collections.abc import Callable

from researchwiki.domain.record import Record
from researchwiki.domain.source import Metadata, Source
from researchwiki.graph.citations.resolution import CitationLinker
from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.concepts.glosses import Glossary, Glosses
from researchwiki.graph.concepts.meanings import ConceptLinker, Scope
from researchwiki.graph.concepts.members import keys_listing
from researchwiki.graph.concepts.mentions import Saying, note_mentions
from researchwiki.graph.concepts.occurrences import Occurrences
from researchwiki.graph.concepts.ontology_ids import OntologyIds
from researchwiki.graph.explanations.explanation_linker import link_explanations
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import CONCEPT_DECISIONS, CONCEPT_GLOSSES, ONTOLOGY_IDS, About
from researchwiki.store.library import Library


class Linker:
    """Made afresh for each compilation."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._catalog = library.catalog
        self._decisions = ConceptDecisions.load(library.layout)
        self._glosses = Glosses.load(library.layout)
        self._keys_by_id = OntologyIds.load(library.layout).keys_by_id()
        self._glossary = Glossary(self._glosses, self._keys_by_id)
        self._occurrences = Occurrences(library)
        self._changed_keys: set[str] = set()

    def link(self, has_page: Callable[[str], bool]) -> None:
        catalog, library = self._catalog, self._library
        self._notice_decisions()
        self._notice_glosses()
        self._notice_ids()
        changed = catalog.touched(About.SOURCE)
        citations = CitationLinker(library)
        for source_id in sorted(changed):
            source = library.source(source_id) if source_id in library else None
            record = library.record(source_id) if source else None
            self._note_concepts_of(source_id)
            note_mentions(catalog, source_id, record, self._decisions)
            self._occurrences.note_source(source_id, source, record)
            self._note_concepts_of(source_id)
            citations.note(source_id, source, record)
            note_gist(catalog, source_id, source, record)
        citations.resolve()
        self._relink("all", has_page)

    def take_new_decisions(self, has_page: Callable[[str], bool]) -> None:
        """For those that the reader's edits gave after `link`."""
        self._decisions = ConceptDecisions.load(self._library.layout)
        self._notice_decisions()
        self._relink("all", has_page)

    def link_public(self) -> None:
        """Runs once the index is written, since a hand edit there can make a source private."""
        for source_id in sorted(self._catalog.touched(About.ENTRY)):
            self._changed_keys.update(keys_listing(self._catalog, source_id, self._decisions))
        self._relink("public", has_page=lambda _: False)
        self._occurrences.finish()
        link_explanations(self._library)

    def _relink(self, scope: Scope, has_page: Callable[[str], bool]) -> None:
        linker = ConceptLinker(self._catalog, self._decisions, self._glossary, self._occurrences, scope, has_page)
        linker.relink(self._changed_keys)

    def _note_concepts_of(self, source_id: str) -> None:
        self._changed_keys.update(keys_listing(self._catalog, source_id, self._decisions))
        self._occurrences.touch_pages_of(source_id)

    def _notice_glosses(self) -> None:
        before = self._catalog.fingerprint(CONCEPT_GLOSSES) or "{}"
        if self._catalog.observe(CONCEPT_GLOSSES, self._glosses.model_dump_json()):
            for gloss in set(Glosses.model_validate_json(before).given) ^ set(self._glosses.given):
                self._changed_keys.update(gloss.keys)

    def _notice_ids(self) -> None:
        before, now = json.loads(self._catalog.fingerprint(ONTOLOGY_IDS) or "{}"), self._keys_by_id
        if before != now:
            self._catalog.observe(ONTOLOGY_IDS, json.dumps(now))
            for identifier in (each for each in before | now if before.get(each) != now.get(each)):
                self._changed_keys.update(before.get(identifier, ()), now.get(identifier, ()))

    def _notice_decisions(self) -> None:
        before = ConceptDecisions.model_validate_json(self._catalog.fingerprint(CONCEPT_DECISIONS) or "{}")
        if self._catalog.observe(CONCEPT_DECISIONS, self._decisions.model_dump_json()):
            for decision in self._decisions.differing_from(before):
                self._changed_keys.update([*decision.keys, name_key(decision.to)])
                self._catalog.touch(map(About.SOURCE.of, decision.sources) if decision.action == "split" else ())


def note_gist(catalog: Catalog, source_id: str, source: Source | None, record: Record | None) -> None:
    """What other pages quote of a source, and enough of the source to link to its evidence."""
    catalog.execute("DELETE FROM gists WHERE source = ?", source_id)
    catalog.execute("DELETE FROM questions WHERE source = ?", source_id)
    if source is None or record is None:
        return
    shown = source.snapshot_of(record.provenance.text_sha256)
    outline = source.replace(
        metadata=Metadata(
            arxiv_id=source.metadata.arxiv_id,
            arxiv_version=source.metadata.arxiv_version,
            source_url=source.metadata.source_url,
        ),
        snapshots=(shown,) if shown else (),
        history=source.history[-1:],
        highlights=(),
        synced=(),
        attempts=(),
        keys=(),
        pick=None,
    )
    tldr = next((Saying.of(claim.text, claim.evidence).stored() for claim in record.gist), None)
    catalog.put("gists", source=source_id, outline=outline.model_dump_json(exclude_defaults=True), tldr=tldr)
    for position, question in enumerate(record.questions):
        saying = Saying.of(question.text, question.evidence).stored()
        catalog.put("questions", source=source_id, position=position, saying=saying)
