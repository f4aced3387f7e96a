"""Where papers give two numbers for one thing.

A *dispute* is over one method on one dataset. Those that began between the same two papers have one cause, which is how
the two set up their tests, so they make one conflict.
"""

import re
from collections.abc import Iterable
from itertools import combinations, groupby

from researchwiki.domain.record import Claim
from researchwiki.graph.claims.claim_rows import Noted
from researchwiki.graph.claims.scope import DAY, View, standing
from researchwiki.graph.conflicts.detection import MOST_SIDES, CaseSide, ConflictCase, case_id, store_conflict
from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.graph.results.result_settings import SAMPLE
from researchwiki.store.facts import About
from researchwiki.text.numbers import find_numbers

_MOST_DISPUTES = 12  # of one conflict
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


def update_numeric(view: View, entrants: Iterable[str]) -> None:
    """Each entrant is the keys of a dataset and a method, with a hyphen between them."""
    catalog, causes = view.catalog, set()
    for dataset, method in (entrant.split("-") for entrant in entrants):
        key = case_id(dataset, method)
        before = catalog.column("DELETE FROM disputes WHERE scope = ? AND id = ? RETURNING cause", view.scope, key)
        causes.update(before)
        if dispute := _dispute(view, dataset, method):
            causes.add(cause := " ".join(dispute.sides[side].source for side in min(dispute.pairs, key=max)))
            body = dispute.model_dump_json(exclude_defaults=True)
            catalog.put("disputes", scope=view.scope, id=key, dataset=dataset, method=method, cause=cause, body=body)
        elif before:
            store_conflict(view, dataset, method, None)
            view.announce(About.TENSIONS, dataset, method)
    for cause in sorted(causes):
        _gather(view, cause)


def _gather(view: View, cause: str) -> None:
    """The conflict has the id of a dispute that the reader has ruled on, so that the ruling holds as others join."""
    where = "WHERE scope = ? AND cause = ?"
    sql = f"SELECT id, dataset, method, body FROM disputes {where} ORDER BY dataset, method"
    found = view.catalog.rows(sql, view.scope, cause)
    if not found:
        return
    lead = next((key for key, *_ in found if key in view.decisions.rulings), found[0][0])
    conflict = _merged([ConflictCase.model_validate_json(body) for *_, body in found[:_MOST_DISPUTES]])
    view.catalog.execute(f"UPDATE disputes SET conflict = ? {where}", lead, view.scope, cause)
    for key, dataset, method, _ in found:
        store_conflict(view, dataset, method, conflict.replace(id=lead) if key == lead else None)
        view.announce(About.TENSIONS, dataset, method)


def _merged(disputes: list[ConflictCase]) -> ConflictCase:
    sides = sorted((side for each in disputes for side in each.sides), key=lambda side: (side.date, side.source))
    pairs = [(sides.index(each.sides[a]), sides.index(each.sides[b])) for each in disputes for a, b in each.pairs]
    rows = [row for each in disputes if (row := each.sides[0].row)]
    methods, datasets = (_in_short([getattr(row, name) for row in rows]) for name in ("method", "dataset"))
    return disputes[0].replace(title=f"{methods} on {datasets}", sides=tuple(sides), pairs=tuple(pairs))


def _in_short(names: list[str]) -> str:
    first, *others = dict.fromkeys(names)
    return f"{first} and {len(others)} more" if others[1:] else " and ".join([first, *others])


def _dispute(view: View, dataset: str, method: str) -> ConflictCase | None:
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
                if len({*sides, *pair}) <= MOST_SIDES:
                    sides += [side for side in pair if side not in sides]
                    pairs.append(pair)
    sides.sort(key=lambda side: (side.date, side.source))
    if not sides or (row := sides[0].row) is None:
        return None
    return ConflictCase(
        id=case_id(dataset, method),
        kind="numeric",
        title=f"{row.method} on {row.dataset}",
        status="open",
        sides=tuple(side.replace(claim=_stating(view, side)) for side in sides),
        pairs=tuple((sides.index(first), sides.index(second)) for first, second in pairs),
    )


def _differing(ours: list[ResultRow], theirs: list[ResultRow]) -> tuple[ResultRow, ResultRow] | None:
    """Two papers' values of one method, dataset and metric that nothing in their stated settings explains."""
    pairs = [(a, b) for a in ours for b in theirs if not a.conditions.clashes(b.conditions)]
    if any(_agree(a, b) for a, b in pairs):
        return None
    pairs = [(a, b) for a, b in pairs if _is_one_test(a, b)]
    # Of a paper's several variants, only one whose setting fits can be the one that the other means.
    return next(((a, b) for a, b in pairs if a.conditions == b.conditions or len(pairs) == 1), None)


def _is_one_test(first: ResultRow, second: ResultRow) -> bool:
    ours, theirs = first.conditions, second.conditions
    # Two papers that each call a method their own have two methods of one name.
    if (first.own and second.own) or SAMPLE in (ours.split, theirs.split):
        return False
    if first.comparison is None or second.comparison is None:
        has_model = ours.rest and _MODEL.search(first.setting)
        return ours.rest == theirs.rest and bool(has_model or not _RECIPE.fullmatch(first.method))
    models = {ours.model or first.method_key, theirs.model or second.method_key}
    return len(models) == 1 and bool(ours.model or not _RECIPE.fullmatch(first.method))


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
