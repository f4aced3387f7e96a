"""Finds the claims of other sources that may say the same as a source's own, or the opposite."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from researchwiki.graph.claims.assertion import ClaimAssertion, assertion
from researchwiki.graph.claims.claim_files import Likeness
from researchwiki.store.catalog import Catalog


class ClaimPair(NamedTuple):
    ours: ClaimAssertion
    theirs: ClaimAssertion
    opposed: bool


Measure = Callable[[Sequence[ClaimPair]], Sequence[float]]


def candidates(catalog: Catalog, source_id: str) -> list[ClaimPair]:
    """The pairs that the rules allow. They are symmetric, so it does not matter which source came first."""
    found = {}
    for text in catalog.column("SELECT text FROM claims WHERE source = ? AND wording NOT NULL", source_id):
        ours = assertion(text)
        for other in _filed_near(catalog, ours, source_id) if ours else ():
            theirs = assertion(other)
            if not ours or not theirs:
                continue
            if ((opposed := ours.opposes(theirs)) or ours.may_merge(theirs)) and ours.wording != theirs.wording:
                found[ours.wording, theirs.wording] = ClaimPair(ours, theirs, opposed)
    return [found[pair] for pair in sorted(found)]


def likenesses(pairs: Sequence[ClaimPair], measure: Measure, least: float) -> tuple[Likeness, ...]:
    return tuple(
        Likeness(wording=ours.wording, other=theirs.wording, similarity=round(similarity, 3), opposed=opposed)
        for (ours, theirs, opposed), similarity in zip(pairs, measure(pairs) if pairs else (), strict=True)
        if similarity >= least
    )


def _filed_near(catalog: Catalog, ours: ClaimAssertion, source_id: str) -> list[str]:
    return catalog.column(
        "SELECT min(text) FROM claim_keys CROSS JOIN claims USING (wording) "
        "WHERE key IN (SELECT value FROM json_each(?)) AND source != ? GROUP BY wording",
        json.dumps(ours.search_keys),
        source_id,
    )
