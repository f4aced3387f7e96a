"""What `review` asks about claims: whether two disagree, whether two are one, and a look at those that score low."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from researchwiki.domain.record import Evidence
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.graph.claims.assessment import assessment_of
from researchwiki.graph.claims.claim_files import ClaimDecisions, claim_key, item_id
from researchwiki.graph.claims.claim_linker import ClaimLinker
from researchwiki.graph.claims.claim_queries import find_claim
from researchwiki.graph.claims.claim_rows import noted_claim
from researchwiki.graph.conflicts.conflict_queries import proposed_conflict_ids, stored_conflict
from researchwiki.graph.gist_queries import found_passages
from researchwiki.graph.linker import note_gist
from researchwiki.graph.review_queries import (
    first_to_say,
    has_assessments,
    unmerged_likenesses,
    weak_claim_counts,
)
from researchwiki.reports import FoundPassage, ReviewItem
from researchwiki.store.stores import Stores, unless_busy


class ClaimReview:
    def __init__(self, stores: Stores, only: str | None = None) -> None:
        self._stores = stores
        self._catalog = stores.catalog
        self._only = only
        self._is_manual = stores.settings.claims.synthesis == "manual"
        self._decisions = ClaimDecisions.load(stores.layout)

    def catch_up(self) -> None:
        """For a cache that no compile has filled. No file of the workspace changes."""
        library = self._stores.library
        if library.damaged or has_assessments(self._catalog):
            return
        with unless_busy(), self._catalog.transaction():
            for source_id in library.ids():
                note_gist(self._catalog, source_id, library.source(source_id), library.record(source_id))
            ClaimLinker(library, self._stores.settings.claims).link()

    def count(self, *, pressing: bool) -> int:
        return len(self._proposed if pressing else self._twins) + sum(self._weak(fallen=pressing).values())

    def conflicts(self) -> Iterator[ReviewItem]:
        for conflict_id in self._proposed:
            conflict = stored_conflict(self._catalog, conflict_id)
            first, second = (conflict.sides[place] for place in conflict.pairs[0])
            reasons = [f"{first.source} may say the opposite. Accept to open a case file"]
            quotes = [*self._quotes(second.source, second.evidence), *self._quotes(first.source, first.evidence)]
            yield ReviewItem(item_id(conflict_id, ""), "conflict", second.source, second.text, reasons, quotes)

    def pairs(self) -> Iterator[ReviewItem]:
        for pair, similarity in self._twins.items():
            (ours, mine), (theirs, other) = (first_to_say(self._catalog, wording) for wording in pair.split("/"))
            reasons = [f"{theirs} may say the same (likeness {similarity:.2f}). Accept to merge them"]
            quotes = [*self._quotes(ours, mine.claim.evidence), *self._quotes(theirs, other.claim.evidence)]
            yield ReviewItem(item_id(pair, ""), "merge", ours, mine.claim.line, reasons, quotes)

    def weak(self, *, fallen: bool) -> Iterator[ReviewItem]:
        """The claims that rest on a retracted source, or else those that only score low."""
        for source_id in self._weak(fallen=fallen):
            for found in assessment_of(self._catalog, "all", source_id).claims:
                if not found.weak or bool(found.rests_on_retracted) != fallen:
                    continue
                claim = noted_claim(self._catalog, source_id, found.claim).claim
                steps = [*found.quality.steps, *found.support.steps, *found.definiteness.steps]
                reasons = [f"it rests on the retracted {other}" for other in found.rests_on_retracted] or [
                    f"it scores {found.composite / 1000:.2f}: {', '.join(step.reason for step in steps)}"
                ]
                kind, quotes = "retracted" if fallen else "score", self._quotes(source_id, claim.evidence)
                yield ReviewItem(item_id(source_id, claim.id), kind, source_id, claim.line, reasons, quotes)

    def decide(self, item: str, decision: str) -> bool:
        """Says whether the item is one of these."""
        made, is_yes = self._decisions, decision == "accept"
        if conflict := next((key for key in self._proposed if item_id(key, "") == item), None):
            made = made.replace(real=made.real | {conflict: is_yes})
        elif pair := next((key for key in self._twins if item_id(key, "") == item), None):
            made = made.replace(pairs=made.pairs | {pair: is_yes})
        elif claim := self._claim(item):
            made = made.replace(reviewed=tuple(sorted({*made.reviewed, claim})), holds=made.holds | {claim: is_yes})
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
    def _proposed(self) -> list[str]:
        return [] if self._is_manual else proposed_conflict_ids(self._catalog, self._only)

    @cached_property
    def _twins(self) -> dict[str, float]:
        if self._is_manual:
            return {}
        settings = self._stores.settings.claims
        return {
            pair: similarity
            for pair, similarity in unmerged_likenesses(self._catalog, self._only).items()
            if pair not in self._decisions.pairs and settings.review_from <= similarity <= settings.merge_above
        }

    def _weak(self, *, fallen: bool) -> dict[str, int]:
        return {} if self._is_manual else weak_claim_counts(self._catalog, self._only, fallen=fallen)

    def _claim(self, item: str) -> str | None:
        found = find_claim(self._catalog, item)
        return found and claim_key(found[0], found[1].id)

    def _quotes(self, source_id: str, evidence: Sequence[Evidence]) -> list[FoundPassage]:
        return found_passages(self._catalog, source_id, evidence)
