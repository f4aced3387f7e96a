"""What a source page says of how its claims stand: scores, warnings, agreement and disagreement."""

from researchwiki.build.pages.conflict_pages import STATUS_WORDS
from researchwiki.build.pages.result_pages import results_links
from researchwiki.build.pages.shared_claims import SHARED_CLAIMS_PAGE
from researchwiki.build.pages.site import Site
from researchwiki.domain.record import Claim, Record
from researchwiki.graph.claims.assessment import Assessment, ClaimStanding, assessment_of, conflicts_of
from researchwiki.graph.claims.scores import ClaimScore
from researchwiki.graph.conflicts.detection import UNPUBLISHED, UNSETTLED, ConflictCase
from researchwiki.graph.results.result_queries import datasets_of
from researchwiki.render.markdown import Markdown, escape
from researchwiki.store.facts import About
from researchwiki.text.plain import shortened

_LISTED = 12
_QUOTED = 120  # characters
_HEADINGS = {"tldr": "TL;DR", "impact": "Impact", "architecture": "Architecture", "risk": "Risk"}
_SIGNS = {"times": "×{:g}", "plus": "{:+g}", "at most": "at most {:g}"}


class Standings:
    """Made afresh for each source page."""

    def __init__(self, site: Site, source_id: str, record: Record | None) -> None:
        self._site = site
        self._id = source_id
        self._facts = [About.CLAIMS.of(source_id), About.DISPUTES.of(source_id)]
        self._assessment = site.ask(self._facts, assessment_of, "all", source_id) if record else Assessment()
        self._standings = {standing.claim: standing for standing in self._assessment.claims}
        self._claims = record.claims if record else ()

    def warnings(self, claim: Claim) -> list[Markdown]:
        site, found = self._site, []
        if weaker := claim.overstates:
            found.append(f"but {escape(weaker.reason)} {site.evidence_links(self._id, (weaker.evidence,))}")
        if (standing := self._standings.get(claim.id)) and standing.rests_on_retracted:
            found.append(f"rests on the retracted {' and '.join(map(site.brief_link, standing.rests_on_retracted))}")
        return list(map(Markdown, found))

    def retracted(self) -> list[Markdown]:
        return list(map(self._site.brief_link, self._assessment.rests_on_retracted[:_LISTED]))

    def scores(self) -> list[dict[str, str]]:
        return [
            {
                "place": f"{name} {number}",
                "composite": f"{standing.composite / 1000:.2f}",
                "quality": _explained(standing.quality),
                "support": _explained(standing.support),
                "definiteness": _explained(standing.definiteness),
            }
            for heading, name in _HEADINGS.items()
            for number, claim in enumerate((claim for claim in self._claims if claim.heading == heading), 1)
            if not self._site.is_manual and self._assessment.valid and (standing := self._standings.get(claim.id))
        ]

    def bullets(self) -> list[Markdown]:
        conflicts = [] if self._site.is_manual else self._site.ask(self._facts, conflicts_of, "all", self._id)
        shown = [conflict for conflict in conflicts if conflict.status not in (*UNPUBLISHED, "dismissed", "agree")]
        shared = [(claim, s) for claim in self._claims if (s := self._standings.get(claim.id)) and s.agreeing]
        bullets = [
            *map(self._dispute, shown[:_LISTED]),
            *(self._agreement(*pair) for pair in shared if not self._site.is_manual),
            self._comparisons(),
        ]
        return [Markdown(bullet) for bullet in bullets if bullet]

    def _dispute(self, conflict: ConflictCase) -> str:
        site = self._site
        sides = next(
            (conflict.sides[own], conflict.sides[other])
            for pair in conflict.pairs
            for own, other in (pair, pair[::-1])
            if conflict.sides[own].source == self._id
        )
        ours, theirs = (side.row for side in sides)
        if ours and theirs:
            said = f"where {escape(f'{theirs.method} scores {theirs.value} on {theirs.dataset}, not {ours.value}')}"
        else:
            said = f"which says “{escape(sides[1].text)}”"
        settled = "" if conflict.status in UNSETTLED else f" ({STATUS_WORDS[conflict.status]})"
        return (
            f"**Differs from** {site.brief_link(sides[1].source)}, {said}: {site.link(conflict.id, 'see both')}"
            f"{settled}. {site.evidence_links(sides[1].source, sides[1].evidence)}"
        )

    def _agreement(self, claim: Claim, standing: ClaimStanding) -> str:
        papers = " · ".join(self._site.brief_link(member.source) for member in standing.agreeing)
        history = self._site.link(SHARED_CLAIMS_PAGE, "Agrees")
        return f"**{history} with** {papers} on “{escape(shortened(claim.line, _QUOTED))}”"

    def _comparisons(self) -> str:
        """With no count of papers, or each new one would change the pages of all the others."""
        reported = self._site.ask(self._facts, datasets_of, self._id) if self._assessment.valid else []
        links = " · ".join(results_links(self._site, reported)[: 2 * _LISTED])
        return links and f"**Compared with** other papers in {links}"


def _explained(score: ClaimScore) -> str:
    steps = (f"{step.reason} {_SIGNS[step.operation].format(step.amount)}" for step in score.steps)
    return f"{score.value / 1000:.2f}" + (f" ({', '.join(steps)})" if score.steps else "")
