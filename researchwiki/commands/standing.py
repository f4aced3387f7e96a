"""`standing`: how a source's claims have fared, and who has checked them."""

from dataclasses import dataclass
from pathlib import Path

from researchwiki.commands.linked import linked
from researchwiki.graph.claims.assessment import assessment_of
from researchwiki.graph.claims.claim_files import item_id
from researchwiki.graph.claims.claim_queries import claims_of, find_claim
from researchwiki.graph.claims.claim_rows import Check
from researchwiki.graph.claims.trend import SupportPoint, Trend, trend_of
from researchwiki.graph.gist_queries import found_passages
from researchwiki.reports import FoundPassage
from researchwiki.store.lookup import find_source


@dataclass(frozen=True)
class StandingClaim:
    id: str  # as `review` and `challenge` take it
    text: str
    evidence: list[FoundPassage]
    support: int
    trend: Trend
    history: list[SupportPoint]
    checked_by: list[Check]


@dataclass(frozen=True)
class StandingReport:
    source: str
    title: str
    state: str
    claims: list[StandingClaim]


def standing(root: Path, name: str) -> StandingReport:
    """`name` is a source's, or a claim's id."""
    with linked(root) as stores:
        catalog = stores.catalog
        only = find_claim(catalog, name)
        source = stores.library.source(only[0] if only else find_source(stores.library, name))
        assessed = {each.claim: each for each in assessment_of(catalog, "all", source.id).claims}
        claims = [
            StandingClaim(
                item_id(source.id, claim.id),
                claim.line,
                found_passages(catalog, source.id, claim.evidence),
                found.support.value,
                trend_of(found.history),
                list(found.history),
                list(found.checked_by),
            )
            for claim in ([only[1]] if only else claims_of(catalog, source.id))
            if (found := assessed.get(claim.id))
        ]
        return StandingReport(source.id, source.title, source.state, claims)
