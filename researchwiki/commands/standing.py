"""`standing`: how a source's claims have fared, and who has checked them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from researchwiki.commands.linked import linked
from researchwiki.domain.record import Claim
from researchwiki.graph.claims.assessment import assessment_of
from researchwiki.graph.claims.bearings import Bearing, load_bearings, save_bearings, wording_of
from researchwiki.graph.claims.claim_files import item_id
from researchwiki.graph.claims.claim_queries import claims_of, find_claim
from researchwiki.graph.claims.claim_rows import Check
from researchwiki.graph.claims.scope import INVALID
from researchwiki.graph.claims.trend import SupportPoint, Trend, trend_of
from researchwiki.graph.gist_queries import found_passages
from researchwiki.reports import FoundPassage, Problem, Progress, WaitingTask
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import Stores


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
    titles: dict[str, str]  # of the papers in the histories
    judged_by: str | None = None  # the model that read other papers just now
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


def standing(
    root: Path, name: str, writer: WriterName | None, max_cost: float | None, progress: Progress
) -> StandingReport:
    """`name` is a source's, or a claim's id. Only for a claim is a model asked."""
    with linked(root) as stores:
        report, only = _stored(stores, name), find_claim(stores.catalog, name)
        if not only or report.state in INVALID:
            return report
        from researchwiki.commands.challenge.other_papers import ask_of_other_papers

        asked = ask_of_other_papers(stores, *only, writer, max_cost, progress)
    if asked.found is not None:
        report = _storing(root, name, *only, asked.found, progress)
    return replace(
        report,
        judged_by=asked.judged_by,
        problems=asked.problems,
        notes=asked.notes,
        cost_usd=asked.cost_usd,
        tasks=asked.tasks,
    )


def _storing(
    root: Path, name: str, source_id: str, claim: Claim, found: tuple[Bearing, ...], progress: Progress
) -> StandingReport:
    """In place of what was found for the claim before."""
    from researchwiki.build.steps import compile_wiki
    from researchwiki.build.writing import writing

    with writing(root) as stores:
        kept = (each for each in load_bearings(stores.layout, source_id) if each.claim != wording_of(claim))
        save_bearings(stores.layout, source_id, tuple(sorted((*kept, *found), key=lambda e: (e.claim, e.source))))
        compile_wiki(stores, progress)
        return _stored(stores, name)


def _stored(stores: Stores, name: str) -> StandingReport:
    catalog, library = stores.catalog, stores.library
    only = find_claim(catalog, name)
    source = library.source(only[0] if only else find_source(library, name))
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
    others = (point.source for claim in claims for point in claim.history)
    titles = {other: library.source(other).title for other in others if other in library}
    return StandingReport(source.id, source.title, source.state, claims, titles)
