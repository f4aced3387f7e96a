"""How each claim of a source stands among the others: its support, and the edges that leave it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim, Evidence
from researchwiki.graph.claims.bearings import load_bearings, wording_of
from researchwiki.graph.claims.canonical import Member, are_independent, read_members
from researchwiki.graph.claims.claim_files import claim_key
from researchwiki.graph.claims.claim_rows import Check, Noted, noted_claim
from researchwiki.graph.claims.scope import DAY, INVALID, View, visible
from researchwiki.graph.claims.scores import ClaimScore, support
from researchwiki.graph.claims.trend import Stance, SupportPoint, Witness, history
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.graph.conflicts.detection import UNSETTLED, CaseSide, ConflictCase
from researchwiki.graph.gist_queries import evidence_json, found_passages
from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About

EdgeType = Literal["supports", "refutes", "extends", "depends_on", "supersedes", "blocks"]

_EXTENDS = re.compile(
    r"\b(?:we|our \w+) (?:\w+ )?(?:extends?|builds? (?:up)?on|generali[sz]es?|adapts?|(?:is|are) (?:based"
    r"|built) (?:up)?on)\b|^Building (?:up)?on\b",
    re.IGNORECASE,
)
_USES = re.compile(
    r"\bwe (?:\w+ )?(?:use|adopt|follow|employ|rely on|initiali[sz]e)\b|^Following\b.*\bwe\b", re.IGNORECASE
)
_DISTANCES = re.compile(r"\b(?:unlike|instead|whereas|while|not|in contrast|rather than)\b", re.IGNORECASE)


class ClaimEdge(Value):
    type: EdgeType
    target: str
    claim: str | None = None
    target_claim: str | None = None
    evidence: tuple[Evidence, ...] = ()


class ClaimStanding(Value):
    claim: str
    quality: ClaimScore
    support: ClaimScore
    definiteness: ClaimScore
    canonical: str | None = None
    agreeing: tuple[Member, ...] = ()
    conflicts: tuple[str, ...] = ()
    rests_on_retracted: tuple[str, ...] = ()
    history: tuple[SupportPoint, ...] = ()
    checked_by: tuple[Check, ...] = ()
    weak: bool = False  # it scores low or rests on a retracted source, and the reader has not seen that

    @property
    def composite(self) -> int:
        return round((self.quality.value + self.support.value + self.definiteness.value) / 3)


class Assessment(Value):
    valid: bool = True
    claims: tuple[ClaimStanding, ...] = ()
    edges: tuple[ClaimEdge, ...] = ()
    rests_on_retracted: tuple[str, ...] = ()


def assessment_of(catalog: Catalog, scope: Scope, source_id: str) -> Assessment:
    body = catalog.value("SELECT body FROM assessments WHERE scope = ? AND source = ?", scope, source_id)
    return Assessment.model_validate_json(body or "{}")


def conflicts_of(catalog: Catalog, scope: Scope, source_id: str) -> list[ConflictCase]:
    bodies = catalog.column(
        "SELECT body FROM parties CROSS JOIN conflicts ON conflicts.scope = parties.scope AND id = conflict "
        "WHERE parties.scope = ? AND source = ? ORDER BY id",
        scope,
        source_id,
    )
    return [ConflictCase.model_validate_json(body) for body in bodies]


def update_assessment(view: View, source_id: str) -> None:
    catalog, key = view.catalog, (view.scope, source_id)
    made = _Assessor(view, source_id).assess() if view.sees(source_id) else None
    body = made and made.model_dump_json(exclude_defaults=True)
    is_same = body == catalog.value("SELECT body FROM assessments WHERE scope = ? AND source = ?", *key)
    if is_same and not (made and catalog.is_touched(About.SOURCE.of(source_id))):
        return
    view.announce(About.CLAIMS, source_id)
    catalog.execute("DELETE FROM assessments WHERE scope = ? AND source = ?", *key)
    catalog.execute("DELETE FROM claim_edges WHERE scope = ? AND origin = ?", *key)
    if made is None:
        return
    weak = [claim for claim in made.claims if claim.weak]
    fallen = sum(bool(claim.rests_on_retracted) for claim in weak)
    catalog.put("assessments", scope=view.scope, source=source_id, weak=len(weak), fallen=fallen, body=body)
    for position, edge in enumerate(made.edges if view.scope == "public" else ()):
        shown = {
            "from": source_id,
            "to": edge.target,
            "type": edge.type,
            "from_claim": edge.claim,
            "to_claim": edge.target_claim,
            "evidence": evidence_json(catalog, source_id, edge.evidence),
        }
        text = json.dumps(shown, ensure_ascii=False)
        catalog.put("claim_edges", scope=view.scope, origin=source_id, position=position, target=edge.target, json=text)


class _Assessor:
    def __init__(self, view: View, source_id: str) -> None:
        self._view = view
        self._id = source_id
        self._catalog = view.catalog
        self._conflicts = conflicts_of(view.catalog, view.scope, source_id)
        self._bearings = [
            each
            for each in load_bearings(view.layout, source_id)
            if view.scope in ("all", each.scope) and view.sees(each.source)
        ]
        self._rows = view.catalog.rows(
            "SELECT claims.body, c.id, members FROM claims "
            "LEFT JOIN groupings AS g ON g.scope = ?1 AND g.wording = claims.wording "
            "LEFT JOIN canonical AS c ON c.scope = ?1 AND c.id = g.canonical WHERE source = ?2 ORDER BY position",
            view.scope,
            source_id,
        )
        self._noted = [Noted.model_validate_json(body) for body, _, _ in self._rows]

    def assess(self) -> Assessment:
        valid = self._is_valid(self._id)
        edges = [*self._builds_on(), *self._copies(), *self._disputes(), *self._versions()]
        fallen = [edge for edge in edges if edge.type in ("extends", "depends_on") and not self._is_valid(edge.target)]
        standings = []
        for noted, (_, group, stored) in zip(self._noted, self._rows, strict=True):
            members = read_members(stored) if stored and valid else []
            standings.append(self._standing(noted, group if members else None, members, fallen, valid=valid))
            if members and members[0].source != self._id:
                kind: EdgeType = "depends_on" if noted.claim.repeats_cited_work else "supports"
                edges.append(_edge(kind, noted.claim, members[0].source, members[0].claim))
        return Assessment(
            valid=valid,
            claims=tuple(standings),
            edges=tuple(dict.fromkeys(edges)),
            rests_on_retracted=tuple(sorted({edge.target for edge in fallen})),
        )

    def _standing(
        self, noted: Noted, group: str | None, members: list[Member], fallen: list[ClaimEdge], *, valid: bool
    ) -> ClaimStanding:
        claim, settings = noted.claim, self._view.settings
        others = [member for member in members if member.source != self._id]
        against = [
            (conflict, conflict.sides[other])
            for conflict in self._conflicts
            for pair in conflict.pairs
            for own, other in (pair, pair[::-1])
            if conflict.sides[own].source == self._id and conflict.sides[own].claim == claim
        ]
        open_ids = sorted({conflict.id for conflict, _ in against if conflict.status in UNSETTLED})
        is_blocked = not claim.null_result and any(
            _may_block(conflict) and side.claim and side.claim.null_result for conflict, side in against
        )
        agreeing = sum(not member.repeats for member in others)
        disputing = [side for conflict, side in against if conflict.status in UNSETTLED]
        witnesses = self._witnesses(claim, others, disputing, valid=valid)
        is_seconded = self._is_seconded(members) or any(
            each.judged_by and each.stance == "agrees" and are_independent(self._catalog, self._id, each.source)
            for each in witnesses
        )
        checks = {*noted.checked_by, *(["independent_paper"] if is_seconded else [])}
        # What a model found on request stays out of `support`, which pages and `review` go by.
        standing = ClaimStanding(
            history=history(noted.quality, settings.weights, witnesses),
            checked_by=tuple(check for check in get_args(Check) if check in checks),
            claim=claim.id,
            quality=noted.quality,
            support=support(
                noted.quality, settings.weights, agreeing=agreeing, conflict=bool(open_ids), null_against=is_blocked
            ),
            definiteness=noted.definiteness,
            canonical=group,
            agreeing=tuple(others),
            conflicts=tuple(open_ids),
            rests_on_retracted=tuple(sorted({e.target for e in fallen if e.type == "extends" or e.claim == claim.id})),
        )
        is_low = standing.composite < 1000 * settings.review_below and not noted.informal
        is_weak = is_low or bool(standing.rests_on_retracted)
        is_decided = claim.accepted or claim_key(self._id, claim.id) in self._view.decisions.reviewed
        return standing.replace(weak=True) if valid and is_weak and not is_decided else standing

    def _witnesses(self, claim: Claim, others: list[Member], against: list[CaseSide], *, valid: bool) -> list[Witness]:
        """Each paper counts once, and one with no date of publication has no place in time."""
        catalog = self._catalog
        said = [
            Witness("", each.source, each.stance, each.text, each.evidence, each.model)
            for each in self._bearings
            if valid and each.claim == wording_of(claim)
        ]

        def add(source_id: str, stance: Stance, text: str, evidence: Sequence[Evidence]) -> None:
            said.append(Witness("", source_id, stance, text, tuple(found_passages(catalog, source_id, evidence))))

        for member in (member for member in others if not member.repeats):
            theirs = noted_claim(catalog, member.source, member.claim).claim
            add(member.source, "agrees", theirs.line, theirs.evidence)
        for side in against:
            is_null = side.claim and side.claim.null_result and not side.row and not claim.null_result
            add(side.source, "null_result" if is_null else "disputes", side.text, side.evidence)
        return [
            witness._replace(date=date)
            for source_id, witness in {each.source: each for each in said}.items()
            if (date := catalog.value("SELECT published FROM sources WHERE id = ?", source_id))
        ]

    def _is_seconded(self, members: list[Member]) -> bool:
        """A source that came too late to be among the members may share its authors with any one team of them."""
        teams = {m.team for m in members if m.source != self._id and not m.repeats and m.team is not None}
        own = [member.team for member in members if member.source == self._id]
        return len(teams) > 1 or (bool(own) and own != [None] and bool(teams - set(own)))

    def _is_valid(self, source_id: str) -> bool:
        return self._catalog.value("SELECT state FROM sources WHERE id = ?", source_id) not in INVALID

    def _builds_on(self) -> Iterator[ClaimEdge]:
        """From the sentence that cites a work, and from the claims that name the work or are that sentence."""
        for target, title, saying in self._catalog.rows(
            "SELECT target, title, saying FROM edges CROSS JOIN sources ON id = target "
            f"WHERE origin = ? AND type = 'cites' AND {visible(self._view.scope)} ORDER BY target",
            self._id,
        ):
            citing = Saying.model_validate_json(saying) if saying else Saying(text="", evidence=())
            if not _DISTANCES.search(citing.text) and (_EXTENDS.search(citing.text) or _USES.search(citing.text)):
                kind: EdgeType = "extends" if _EXTENDS.search(citing.text) else "depends_on"
                yield ClaimEdge(type=kind, target=target, evidence=citing.evidence)
            nickname, colon, _ = title.partition(": ")
            for claim in (noted.claim for noted in self._noted):
                name = re.escape(nickname) if colon and len(nickname) > 2 and nickname in claim.text else None
                if name and re.search(rf"\b(?:extends?|builds? on) {name}\b", claim.text):
                    yield _edge("extends", claim, target)
                elif (name and re.search(rf"(?<![\w-]){name}(?![\w-])", claim.text)) or (
                    claim.repeats_cited_work and any(item.quote == citing.text for item in claim.evidence)
                ):
                    yield _edge("depends_on", claim, target)

    def _copies(self) -> Iterator[ClaimEdge]:
        """A baseline with the very number that its authors gave."""
        for target, body, _ in self._catalog.rows(
            "SELECT theirs.source, mine.body, min(mine.position) FROM results AS mine CROSS JOIN results AS theirs "
            "USING (dataset, method, metric, amount) CROSS JOIN sources ON id = theirs.source WHERE mine.source = ?1 "
            f"AND NOT mine.own AND theirs.own AND id != ?1 AND {visible(self._view.scope)} GROUP BY 1 ORDER BY {DAY}, "
            "1",
            self._id,
        ):
            yield ClaimEdge(type="depends_on", target=target, evidence=ResultRow.model_validate_json(body).evidence)

    def _disputes(self) -> Iterator[ClaimEdge]:
        for conflict in self._conflicts:
            for earlier, later in ((conflict.sides[a], conflict.sides[b]) for a, b in conflict.pairs):
                own, other = (later, earlier) if later.source == self._id else (earlier, later)
                if own.source != self._id:
                    continue
                is_null = [bool(side.claim and side.claim.null_result) for side in (own, other)]
                claims = {"claim": own.claim and own.claim.id, "target_claim": other.claim and other.claim.id}
                if is_null == [True, False] and _may_block(conflict):
                    yield ClaimEdge(type="blocks", target=other.source, evidence=own.evidence, **claims)
                elif own is later and conflict.status in UNSETTLED:
                    yield ClaimEdge(type="refutes", target=other.source, evidence=own.evidence, **claims)

    def _versions(self) -> Iterator[ClaimEdge]:
        for noted in self._noted:
            yield from (_edge("supersedes", noted.claim, self._id, earlier.id) for earlier in noted.supersedes)


def _edge(kind: EdgeType, claim: Claim, target: str, target_claim: str | None = None) -> ClaimEdge:
    evidence = Saying.of(claim.text, claim.evidence).evidence
    return ClaimEdge(type=kind, target=target, claim=claim.id, target_claim=target_claim, evidence=evidence)


def _may_block(conflict: ConflictCase) -> bool:
    """A null result counts against a claim until someone finds the two to be about different things."""
    return conflict.kind == "prose" and conflict.status in ("proposed", *UNSETTLED)
