"""A disagreement between papers as it is stored, and those between two statements of opposite sense."""

from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim, Evidence
from researchwiki.graph.claims.assertion import are_opposed
from researchwiki.graph.claims.claim_files import CaseRuling, JudgeVerdict, Tick, verdict_file
from researchwiki.graph.claims.claim_rows import Noted
from researchwiki.graph.claims.scope import DAY, View, standing
from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.hashing import digest
from researchwiki.store.facts import About
from researchwiki.store.files import read_value

Kind = Literal["numeric", "prose"]
# A `proposed` conflict waits for a judge, and a `cleared` one was judged to be none. Neither has a page.
Status = Literal["proposed", "cleared", "open", "ruled"] | Tick

UNSETTLED = ("open", "deferred")
UNPUBLISHED = ("proposed", "cleared")

MOST_SIDES = 6


class CaseSide(Value):
    source: str
    date: str
    claim: Claim | None = None  # the statement of the source's page that says it, if one does
    row: ResultRow | None = None

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.row.evidence if self.row else self.claim.evidence if self.claim else ()

    @property
    def text(self) -> str:
        if row := self.row:
            return f"{row.method} on {row.dataset}, {row.metric}: {row.value}"
        return self.claim.line if self.claim else ""


class ConflictCase(Value):
    id: str
    kind: Kind
    title: str
    status: Status
    sides: tuple[CaseSide, ...]  # oldest first
    pairs: tuple[tuple[int, int], ...]  # the sides that disagree, the earlier one first
    judge: str = ""  # the model that found it real
    ruling: str = ""  # in the reader's words

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(side.source for side in self.sides))


def update_prose(view: View, wording: str) -> None:
    catalog = view.catalog
    others = set(
        catalog.column(
            "SELECT second FROM conflicts WHERE scope = ?1 AND first = ?2 AND kind = 'prose' "
            "UNION SELECT first FROM conflicts WHERE scope = ?1 AND second = ?2 AND kind = 'prose'",
            view.scope,
            wording,
        )
    )
    opposed = set(
        catalog.column(
            f"SELECT other FROM {standing('likenesses', view.scope)} AND wording = ? AND opposed AND similarity >= ?",
            wording,
            view.settings.review_from,
        )
    )
    for topic, stance in catalog.rows("SELECT topic, stance FROM claims WHERE wording = ? LIMIT 1", wording):
        rivals = catalog.rows(
            "SELECT DISTINCT wording, stance FROM claims WHERE topic = ? AND stance != ?", topic, stance
        )
        opposed |= {other for other, theirs in rivals if are_opposed(stance, theirs)}
    for other in sorted(others | opposed):
        first, second = sorted((wording, other))
        store_conflict(view, first, second, _prose_conflict(view, first, second) if other in opposed else None)


def _prose_conflict(view: View, first: str, second: str) -> ConflictCase | None:
    camps = [
        [
            CaseSide(source=source, date=day, claim=Noted.model_validate_json(body).claim)
            for source, day, body, _ in view.catalog.rows(
                f"SELECT source, {DAY} AS day, body, min(position) FROM {standing('claims', view.scope)} "
                "AND wording = ? GROUP BY source ORDER BY day, source LIMIT ?",
                wording,
                MOST_SIDES // 2,
            )
        ]
        for wording in (first, second)
    ]
    pairs = [(a, b) for a in camps[0] for b in camps[1] if a.source != b.source]
    if not pairs:
        return None
    sides = sorted({side for pair in pairs for side in pair}, key=lambda side: (side.date, side.source, side.text))
    conflict_id = case_id(first, second)
    path = verdict_file(view.layout, conflict_id)
    verdict = read_value(path, JudgeVerdict) if path.exists() else None
    verdict = verdict if verdict and verdict.finding and all(map(view.sees, verdict.sources)) else None
    is_real = view.decisions.real.get(conflict_id, verdict and verdict.finding == "contradict")
    places = [(sides.index(a), sides.index(b)) for a, b in pairs]
    return ConflictCase(
        id=conflict_id,
        kind="prose",
        title=" ".join(sides[0].text.rstrip(".").split()[:9])[:80],
        status="proposed" if is_real is None else "open" if is_real else "cleared",
        sides=tuple(sides),
        pairs=tuple(sorted((min(pair), max(pair)) for pair in places)),
        judge=verdict.model if verdict and verdict.finding == "contradict" else "",
    )


def case_id(first: str, second: str) -> str:
    return f"conflict:{digest(first, second, length=10)}"


def _ruled(view: View, conflict: ConflictCase) -> ConflictCase:
    ruling = view.decisions.rulings.get(conflict.id, CaseRuling())
    if conflict.status in UNPUBLISHED:
        return conflict
    status = ruling.tick or ("ruled" if ruling.text else "open")
    return conflict.replace(status=status, ruling=ruling.text if view.scope == "all" else "")


def store_conflict(view: View, first: str, second: str, conflict: ConflictCase | None) -> None:
    catalog, scope, conflict_id = view.catalog, view.scope, case_id(first, second)
    conflict = conflict and _ruled(view, conflict)
    body = conflict and conflict.model_dump_json(exclude_defaults=True)
    stored = catalog.rows("SELECT body, since FROM conflicts WHERE scope = ? AND id = ?", scope, conflict_id)
    if body == (stored[0][0] if stored else None):
        return
    catalog.execute("DELETE FROM conflicts WHERE scope = ? AND id = ?", scope, conflict_id)
    for old, since in stored:
        parties = ConflictCase.model_validate_json(old).sources
        leaving = ((scope, source_id, conflict_id) for source_id in parties)
        catalog.database.executemany("DELETE FROM parties WHERE scope = ? AND source = ? AND conflict = ?", leaving)
        _announce(view, (first, second), parties, since)
    if conflict:
        added = {source: catalog.value("SELECT added FROM sources WHERE id = ?", source) for source in conflict.sources}
        since = min(max(added[conflict.sides[side].source] for side in pair) for pair in conflict.pairs)
        shown = {"kind": conflict.kind, "title": conflict.title, "status": conflict.status, "since": since}
        catalog.put("conflicts", scope=scope, id=conflict_id, first=first, second=second, body=body, **shown)
        for source_id in conflict.sources:
            catalog.put("parties", scope=scope, source=source_id, conflict=conflict_id)
        _announce(view, (first, second), conflict.sources, since)


def _announce(view: View, keys: tuple[str, str], parties: list[str], since: str) -> None:
    view.reassess(parties)
    view.announce(About.CONFLICT, case_id(*keys).partition(":")[2])
    view.announce(About.NEW_CONFLICTS, since)
    view.announce(About.DISPUTES, *parties)
