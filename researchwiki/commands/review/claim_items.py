"""What `review` asks about claims: whether two disagree, whether two are one, and a look at those that score low."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from researchwiki.domain.record import Evidence
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.graph.claims.assessment import assessment_of
from researchwiki.graph.claims.claim_files import Decisions, claim_key, item_id, owns, pair_key
from researchwiki.graph.claims.claim_linker import ClaimLinker
from researchwiki.graph.claims.claim_rows import Noted, noted_claim
from researchwiki.graph.claims.evidence_json import evidence_json
from researchwiki.graph.claims.scope import DAY, standing
from researchwiki.graph.conflicts.detection import Conflict
from researchwiki.graph.linker import note_gist
from researchwiki.reports import FoundPassage, ReviewItem
from researchwiki.store.stores import Stores, unless_busy


class ClaimReview:
    def __init__(self, stores: Stores, only: str | None = None) -> None:
        self._stores = stores
        self._catalog = stores.catalog
        self._only = only
        self._is_manual = stores.settings.claims.synthesis == "manual"
        self._decisions = Decisions.load(stores.layout)

    def catch_up(self) -> None:
        """For a cache that no compile has filled. No file of the workspace changes."""
        library = self._stores.library
        if library.damaged or self._catalog.value("SELECT 1 FROM assessments"):
            return
        with unless_busy(), self._catalog.transaction():
            for source_id in library.ids():
                note_gist(self._catalog, source_id, library.source(source_id), library.record(source_id))
            ClaimLinker(library, self._stores.settings.claims).link()

    def count(self) -> int:
        return len(self._proposed) + len(self._twins) + sum(number for _, number in self._weak)

    def conflicts(self) -> Iterator[ReviewItem]:
        for conflict_id, body in self._proposed:
            conflict = Conflict.model_validate_json(body)
            first, second = (conflict.sides[place] for place in conflict.pairs[0])
            reasons = [f"{first.source} may say the opposite. Accept to open a case file"]
            quotes = [*self._quotes(second.source, second.evidence), *self._quotes(first.source, first.evidence)]
            yield ReviewItem(item_id(conflict_id, ""), "conflict", second.source, second.text, reasons, quotes)

    def pairs(self) -> Iterator[ReviewItem]:
        for pair, similarity in self._twins:
            (ours, mine), (theirs, other) = (self._first_to_say(wording) for wording in pair.split("/"))
            reasons = [f"{theirs} may say the same (likeness {similarity:.2f}). Accept to merge them"]
            quotes = [*self._quotes(ours, mine.claim.evidence), *self._quotes(theirs, other.claim.evidence)]
            yield ReviewItem(item_id(pair, ""), "merge", ours, mine.claim.line, reasons, quotes)

    def weak(self) -> Iterator[ReviewItem]:
        for source_id, _ in self._weak:
            for found in (claim for claim in assessment_of(self._catalog, "all", source_id).claims if claim.weak):
                claim = noted_claim(self._catalog, source_id, found.claim).claim
                steps = [*found.quality.steps, *found.support.steps, *found.definiteness.steps]
                reasons = [
                    *(f"it rests on the retracted {other}" for other in found.rests_on_retracted),
                    f"it scores {found.composite / 1000:.2f}: {', '.join(step.reason for step in steps)}",
                ]
                quotes = self._quotes(source_id, claim.evidence)
                yield ReviewItem(item_id(source_id, claim.id), "score", source_id, claim.line, reasons, quotes)

    def decide(self, item: str, decision: str) -> bool:
        """Says whether the item is one of these."""
        made, is_yes = self._decisions, decision == "accept"
        if conflict := next((key for key, _ in self._proposed if item_id(key, "") == item), None):
            made = made.replace(real=made.real | {conflict: is_yes})
        elif pair := next((key for key, _ in self._twins if item_id(key, "") == item), None):
            made = made.replace(pairs=made.pairs | {pair: is_yes})
        elif claim := self._claim(item):
            made = made.replace(reviewed=tuple(sorted({*made.reviewed, claim})))
        else:
            return False
        if decision == "edit":
            raise InvalidRequest(f"{item} has no wording to edit.", "Accept or dismiss it, or edit the page itself.")
        made.save(self._stores.layout)
        return True

    def split(self, items: Sequence[str], *, undo: bool) -> None:
        claims = set()
        for item in items:
            if not (claim := self._claim(item)):
                raise PaperNotFound(f"No claim has the id {item}.", 'The page "Shared claims" gives the ids.')
            claims.add(claim)
        before = set(self._decisions.split)
        self._decisions.replace(split=tuple(sorted(before - claims if undo else before | claims))).save(
            self._stores.layout
        )

    @cached_property
    def _proposed(self) -> list[tuple[str, str]]:
        return self._rows(
            "SELECT id, body FROM conflicts WHERE scope = 'all' AND status = 'proposed' AND (?1 IS NULL OR id IN "
            "(SELECT conflict FROM parties WHERE scope = 'all' AND source = ?1)) ORDER BY since DESC, id"
        )

    @cached_property
    def _twins(self) -> list[tuple[str, float]]:
        stands = f"EXISTS (SELECT 1 FROM {standing('claims', 'all')} AND claims.wording = pair.{{}} {{}})"
        is_asked = "AND coalesce(?1, claims.source) = claims.source"
        group = "(SELECT canonical FROM groupings WHERE scope = 'all' AND wording = pair.{})"
        rows = self._rows(
            f"SELECT wording, other, max(similarity) FROM likenesses AS pair WHERE NOT opposed "
            f"AND {stands.format('wording', is_asked)} AND {stands.format('other', '')} "
            f"AND ({group.format('wording')} = {group.format('other')}) IS NOT 1 GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"
        )
        found = {pair_key(wording, other): similarity for wording, other, similarity in rows}
        settings = self._stores.settings.claims
        return [
            (pair, similarity)
            for pair, similarity in found.items()
            if pair not in self._decisions.pairs and settings.review_from <= similarity <= settings.merge_above
        ]

    @cached_property
    def _weak(self) -> list[tuple[str, int]]:
        return self._rows(
            "SELECT source, weak FROM assessments CROSS JOIN sources ON id = source WHERE scope = 'all' AND weak > 0 "
            "AND coalesce(?1, id) = id ORDER BY added DESC, id"
        )

    def _rows(self, sql: str) -> list[Any]:
        return [] if self._is_manual else self._catalog.rows(sql, self._only)

    def _first_to_say(self, wording: str) -> tuple[str, Noted]:
        ((source_id, body),) = self._catalog.rows(
            f"SELECT source, body FROM {standing('claims', 'all')} AND wording = ? ORDER BY {DAY}, source LIMIT 1",
            wording,
        )
        return source_id, Noted.model_validate_json(body)

    def _claim(self, item: str) -> str | None:
        for source_id in (source_id for source_id in self._stores.library.ids() if owns(source_id, item)):
            for claim_id in self._catalog.column("SELECT id FROM claims WHERE source = ?", source_id):
                if item_id(source_id, claim_id) == item:
                    return claim_key(source_id, claim_id)
        return None

    def _quotes(self, source_id: str, evidence: Sequence[Evidence]) -> list[FoundPassage]:
        links = (str(shown["link"]) for shown in evidence_json(self._catalog, source_id, evidence))
        return [FoundPassage(item.quote, item.page, link) for item, link in zip(evidence, links, strict=True)]
