"""Gathers what may speak against a claim. Whether it does is for a model to say."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from researchwiki.commands.query.material import Excerpt, Material, tokens_of
from researchwiki.domain.record import Claim, Evidence
from researchwiki.graph.claims.assessment import conflicts_of
from researchwiki.graph.claims.claim_queries import claims_of
from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.graph.concepts.concept_queries import aliases_of, concept_by_id, concepts_named_by
from researchwiki.graph.conflicts.detection import UNSETTLED
from researchwiki.render.citation import shown_snapshot
from researchwiki.reports import Progress
from researchwiki.search.query import search
from researchwiki.search.query_result import FLAGGED, SearchResult
from researchwiki.search.request import Request
from researchwiki.store.stores import Stores
from researchwiki.text.passages import passages
from researchwiki.text.words import content_words

_MOST_SOURCES = 20
_NEXT_SOURCE = 0.4  # how much later each further source's passages come
_LONGEST = 700  # tokens; more is a list or a prompt that was read as one sentence
_ROWS = 6
_MANY_WORDS = 0.5


class Lead(NamedTuple):
    excerpt: Excerpt
    is_caveat: bool  # a page has it as a limit or a null result


class Leads:
    def __init__(self, stores: Stores, request: Request, progress: Progress) -> None:
        self.material = Material(stores)
        self._stores = stores
        self._request = request
        self._progress = progress
        self._words = set(content_words(request.text))
        found = search(stores.layout.root, replace(request, limit=_MOST_SOURCES), progress)
        self.notes = [note for note in found.notes if not found.results or "was lexical" in note]
        self._sources = [each for each in found.results if each.id in stores.library and each.state not in FLAGGED]

    def against(self, source_id: str, claim: Claim) -> list[Excerpt]:
        """What the wiki holds against one of its own claims already."""
        sides = [
            conflict.sides[other]
            for conflict in conflicts_of(self._stores.catalog, "public" if self._request.public else "all", source_id)
            if conflict.status in UNSETTLED
            for own, other in (way for pair in conflict.pairs for way in (pair, pair[::-1]))
            if (conflict.sides[own].source, conflict.sides[own].claim) == (source_id, claim)
        ]
        quoted = [(side.source, side.evidence) for side in sides]
        quoted += [(source_id, (claim.overstates.evidence,))] if claim.overstates else []
        return [self.material.quoting(*each) for each in quoted]

    def near(self) -> list[Lead]:
        """Best first. The paper that makes a claim matches it best, so each source is read by itself."""
        places = [
            ((1 + at) * (1 + _NEXT_SOURCE * rank), lead)
            for rank, source in enumerate(self._sources)
            for leads in (self._passages(source), self._findings(source), self._tables(source))
            for at, lead in enumerate(leads)
        ]
        ordered = (lead for _, lead in sorted(places, key=lambda place: place[0]))
        return [lead for lead in ordered if tokens_of(lead.excerpt) <= _LONGEST]

    def plainest(self, leads: Iterable[Lead]) -> list[Excerpt]:
        """For a reader with no model: those with many of the claim's words, and the caveats first."""
        near = (lead for lead in leads if self._share(lead.excerpt) >= _MANY_WORDS)
        return list(dict.fromkeys(lead.excerpt for lead in sorted(near, key=lambda lead: not lead.is_caveat)))

    def _share(self, excerpt: Excerpt) -> float:
        """Of the claim's words."""
        held = {word for cited in excerpt for word in content_words(cited.evidence.quote)}
        return len(self._words & held) / max(len(self._words), 1)

    def _passages(self, source: SearchResult) -> Iterator[Lead]:
        request = replace(self._request, filters={"source": source.id}, depth="full", lexical=True, thorough=True)
        for result in search(self._stores.layout.root, request, self._progress).results[:1]:
            for passage in result.passages:
                if passage.kind == "text":
                    yield Lead(self.material.excerpt(result, passage, passage.quote), is_caveat=False)

    def _findings(self, source: SearchResult) -> list[Lead]:
        leads = (
            Lead(self.material.quoting(source.id, claim.evidence), claim.heading == "risk" or claim.null_result)
            for claim in claims_of(self._stores.catalog, source.id)
            if claim.heading in ("risk", "impact", "takeaway") or claim.null_result
        )
        near = (lead for lead in leads if self._share(lead.excerpt))
        return sorted(near, key=lambda lead: -self._share(lead.excerpt) * (1 + lead.is_caveat))

    def _tables(self, source: SearchResult) -> Iterator[Lead]:
        """A method often loses only in a table where it is the baseline, and no sentence says so."""
        library, catalog = self._stores.library, self._stores.catalog
        spellings = (
            [*own, concept_by_id(catalog, concept).name, *aliases_of(catalog, concept)]
            for concept, own in concepts_named_by(catalog, source.id).items()
        )
        text = self._request.text
        named = [mention_pattern(n) for n in spellings if mention_pattern(n).search(text)]
        held = library.source(source.id)
        snapshot = shown_snapshot(held, library.record(source.id))
        if not (named and snapshot and (document := library.document(held, snapshot))):
            return
        tables = document.replace(blocks=tuple(block for block in document.blocks if block.table))
        for _, group in groupby(passages(tables), key=lambda row: row.block.id):
            rows = list(group)
            hits = [row.number for row in rows if row.cells and any(name.search(row.cells[0]) for name in named)]
            nearest = sorted(rows, key=lambda row: min(abs(row.number - hit) for hit in hits))[:_ROWS] if hits else []
            if evidence := [Evidence.of(row) for row in rows if row in nearest]:
                yield Lead(self.material.quoting(source.id, evidence), is_caveat=False)
