"""Where papers disagree: two numbers for one thing, or two statements of opposite sense."""

import re
from itertools import combinations, groupby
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
from researchwiki.text.numbers import find_numbers

Kind = Literal["numeric", "prose"]
# A `proposed` conflict waits for a judge, and a `cleared` one was judged to be none. Neither has a page.
Status = Literal["proposed", "cleared", "open", "ruled"] | Tick

UNSETTLED = ("open", "deferred")
UNPUBLISHED = ("proposed", "cleared")

_MOST_SIDES = 6
_ROWS_READ = 60  # of one method on one dataset: its authors' own first, then the newest
_SMALLEST_GAP = 0.015  # of the larger value
_SMALLEST_POINTS = 0.5
# What these score depends on the model under them, so two values differ with nobody wrong.
_RECIPE = re.compile(
    r"(?:standard|vanilla|naive|direct|plain|base|zero-shot|few-shot|full|single|random|supervised|no|closed-book|io"
    r"|cot|chain[- ]of[- ]thoughts?|self-(?:consistency|refine)|sc|rag|icl|sft|fine-?tun\w+|ft|lora|ppo|dpo|grpo|react"
    r"|reflexion|tot|majority|vot(?:e|ing)|debate|agent|prompt(?:ing)?|retrieval|generation|inference|oracle|greedy"
    r"|[\s+-])+",
    re.IGNORECASE,
)
_MODEL = re.compile(r"[A-Za-z][\w-]*[- ]?\d|\d ?B\b")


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


def update_numeric(view: View, dataset: str, method: str) -> None:
    found = view.catalog.rows(
        f"SELECT source, {DAY}, body FROM {standing('results', view.scope)} AND dataset = ? AND method = ? "
        f"ORDER BY own DESC, {DAY} DESC, source, position LIMIT ?",
        dataset,
        method,
        _ROWS_READ,
    )
    is_shared = len({source for source, _, _ in found}) > 1
    reports = [(day, source, ResultRow.model_validate_json(body)) for source, day, body in found if is_shared]
    reports.sort(key=lambda report: (report[2].metric_key, report[:2]))
    sides: list[CaseSide] = []
    pairs = []
    for _, of_metric in groupby(reports, key=lambda report: report[2].metric_key):
        papers = [
            (paper, [row for *_, row in rows]) for paper, rows in groupby(of_metric, key=lambda report: report[:2])
        ]
        for (first, ours), (second, theirs) in combinations(papers, 2):
            if rows := _differing(ours, theirs):
                pair = [
                    CaseSide(source=s, date=day, row=row) for (day, s), row in zip((first, second), rows, strict=True)
                ]
                if len({*sides, *pair}) <= _MOST_SIDES:
                    sides += [side for side in pair if side not in sides]
                    pairs.append(pair)
    sides.sort(key=lambda side: (side.date, side.source))
    if not sides or (row := sides[0].row) is None:
        _store(view, dataset, method, None)
        return
    conflict = ConflictCase(
        id=_id(dataset, method),
        kind="numeric",
        title=f"{row.method} on {row.dataset}",
        status="open",
        sides=tuple(side.replace(claim=_stating(view, side)) for side in sides),
        pairs=tuple((sides.index(first), sides.index(second)) for first, second in pairs),
    )
    _store(view, dataset, method, conflict)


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
        _store(view, first, second, _prose_conflict(view, first, second) if other in opposed else None)


def _differing(ours: list[ResultRow], theirs: list[ResultRow]) -> tuple[ResultRow, ResultRow] | None:
    """Two papers' values of one method, dataset and metric that nothing in their stated settings explains."""
    pairs = [(a, b) for a in ours for b in theirs if not a.conditions.clashes(b.conditions)]
    if any(_agree(a, b) for a, b in pairs):
        return None
    # Of a paper's several variants, only one whose setting fits can be the one that the other means.
    pairs = [(a, b) for a, b in pairs if a.conditions.rest == b.conditions.rest]
    for a, b in pairs:
        is_meant = a.conditions == b.conditions or len(pairs) == 1
        # Two papers that each call a method their own have two methods of one name.
        if is_meant and not (a.own and b.own) and (_MODEL.search(a.setting) or not _RECIPE.fullmatch(a.method)):
            return a, b
    return None


def _agree(first: ResultRow, second: ResultRow) -> bool:
    gap, larger = abs(first.amount - second.amount), max(abs(first.amount), abs(second.amount))
    return gap <= max(first.step, second.step, _SMALLEST_GAP * larger, _SMALLEST_POINTS if larger > 10 else 0)


def _stating(view: View, side: CaseSide) -> Claim | None:
    value = find_numbers(side.row.value)[0] if side.row else None
    for text, body in view.catalog.rows(
        "SELECT text, body FROM claims WHERE source = ? ORDER BY position", side.source
    ):
        if (
            side.row
            and value
            and side.row.method.lower() in text.lower()
            and any(map(value.agrees_with, find_numbers(text)))
        ):
            return Noted.model_validate_json(body).claim
    return None


def _prose_conflict(view: View, first: str, second: str) -> ConflictCase | None:
    camps = [
        [
            CaseSide(source=source, date=day, claim=Noted.model_validate_json(body).claim)
            for source, day, body, _ in view.catalog.rows(
                f"SELECT source, {DAY} AS day, body, min(position) FROM {standing('claims', view.scope)} "
                "AND wording = ? GROUP BY source ORDER BY day, source LIMIT ?",
                wording,
                _MOST_SIDES // 2,
            )
        ]
        for wording in (first, second)
    ]
    pairs = [(a, b) for a in camps[0] for b in camps[1] if a.source != b.source]
    if not pairs:
        return None
    sides = sorted({side for pair in pairs for side in pair}, key=lambda side: (side.date, side.source, side.text))
    conflict_id = _id(first, second)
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


def _id(first: str, second: str) -> str:
    return f"conflict:{digest(first, second, length=10)}"


def _ruled(view: View, conflict: ConflictCase) -> ConflictCase:
    ruling = view.decisions.rulings.get(conflict.id, CaseRuling())
    if conflict.status in UNPUBLISHED:
        return conflict
    status = ruling.tick or ("ruled" if ruling.text else "open")
    return conflict.replace(status=status, ruling=ruling.text if view.scope == "all" else "")


def _store(view: View, first: str, second: str, conflict: ConflictCase | None) -> None:
    catalog, scope, conflict_id = view.catalog, view.scope, _id(first, second)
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
    view.announce(About.CONFLICT, _id(*keys).partition(":")[2])
    view.announce(About.NEW_CONFLICTS, since)
    view.announce(About.TENSIONS, *keys)
    view.announce(About.DISPUTES, *parties)
