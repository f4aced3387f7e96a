"""For each dataset and metric that several papers report, who scored what."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from researchwiki.graph.claims.scope import DAY, View, standing
from researchwiki.graph.concepts.meanings import SHARED_BY, Scope
from researchwiki.graph.results.result_rows import ResultRow, Setting, lower_is_better
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About

MOST_ROWS = 120

_SPELLINGS_READ = 20


@dataclass
class TableEntry:
    source: str
    row: ResultRow
    repeated_by: list[str] = field(default_factory=list)  # papers that print the same number as a baseline


@dataclass(frozen=True)
class SettingTable:
    setting: str  # empty for the rows that share no stated setting with another paper
    ranked: bool
    entries: list[TableEntry]


def comparison_id(dataset_key: str, metric_key: str) -> str:
    return f"comparison:{dataset_key}-{metric_key}"


def update_comparison(view: View, dataset: str, metric: str) -> None:
    catalog, page = view.catalog, comparison_id(dataset, metric)
    rows = f"FROM {standing('results', view.scope)} AND dataset = ? AND metric = ?"
    papers = catalog.value(f"SELECT count(DISTINCT source) {rows}", dataset, metric)
    existed = catalog.rows("DELETE FROM comparisons WHERE scope = ? AND id = ? RETURNING 1", view.scope, page)
    if papers >= SHARED_BY:
        spellings = catalog.rows(
            f"SELECT json_extract(body, '$.dataset'), json_extract(body, '$.metric') {rows} ORDER BY source LIMIT ?",
            dataset,
            metric,
            _SPELLINGS_READ,
        )
        names = [
            min(Counter(column).items(), key=lambda pair: (-pair[1], pair[0]))[0]
            for column in zip(*spellings, strict=True)
        ]
        catalog.put("comparisons", scope=view.scope, id=page, dataset=names[0], metric=names[1], papers=papers)
    if existed or papers >= SHARED_BY:
        view.announce(About.COMPARISON, f"{dataset}-{metric}")
        view.announce(About.RESULTS_ON, dataset)


def tables(catalog: Catalog, scope: Scope, page: str) -> tuple[list[SettingTable], int]:
    """Only rows of one stated setting are ranked. Also returns how many older rows were left out."""
    test = page.partition(":")[2].split("-")
    where = f"FROM {standing('results', scope)} AND dataset = ? AND metric = ?"
    found = catalog.rows(
        f"SELECT source, body, {DAY} {where} ORDER BY {DAY} DESC, source, position LIMIT ?", *test, MOST_ROWS
    )
    days = {source: day for source, _, day in found}
    rows = [(source, ResultRow.model_validate_json(body)) for source, body, _ in found]

    entries: dict[tuple[str, float], list[TableEntry]] = defaultdict(list)
    for source, row in sorted(rows, key=lambda pair: (not pair[1].own, days[pair[0]], pair[0])):
        same = entries[row.method_key, row.amount]
        first = next((e for e in same if e.source != source and not e.row.conditions.clashes(row.conditions)), None)
        if first and not row.own:
            first.repeated_by += [] if source in first.repeated_by else [source]
        else:
            same.append(TableEntry(source, row))

    by_setting: dict[Setting, list[TableEntry]] = defaultdict(list)
    for entry in (entry for same in entries.values() for entry in same):
        by_setting[entry.row.conditions].append(entry)
    sign = 1 if rows and lower_is_better(rows[0][1].metric, (row for _, row in rows)) else -1
    made, others = [], []
    for setting, alike in sorted(by_setting.items()):
        alike.sort(key=lambda entry: (sign * entry.row.amount, entry.row.method, entry.source))
        if any(setting) and len({entry.source for entry in alike}) >= SHARED_BY:
            made.append(SettingTable(alike[0].row.setting, True, alike))
        else:
            others += alike
    others.sort(key=lambda entry: (days[entry.source], entry.source), reverse=True)
    made += [SettingTable("", False, others)] if others else []
    return made, catalog.value(f"SELECT count(*) {where}", *test) - len(found)
