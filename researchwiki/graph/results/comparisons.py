"""For each dataset that several papers report, who scored what by each metric."""

from collections import Counter
from dataclasses import dataclass

from researchwiki.graph.claims.scope import DAY, View, standing
from researchwiki.graph.concepts.meanings import SHARED_BY, Scope
from researchwiki.graph.results.ranking import SettingTable, TableEntry, ranked_tables
from researchwiki.graph.results.result_rows import ResultRow, lower_is_better
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About

MOST_ROWS = 120  # of one metric
MOST_METRICS = 12

_SPELLINGS_READ = 20


@dataclass(frozen=True)
class Compared:
    lower_is_better: bool
    tables: list[SettingTable]
    left_out: int  # older rows


def comparison_id(dataset_key: str, metric_key: str) -> str:
    return f"comparison:{dataset_key}-{metric_key}"


def results_page_id(dataset_key: str) -> str:
    return f"results:{dataset_key}"


def update_dataset(view: View, dataset: str) -> None:
    catalog, scope = view.catalog, view.scope
    rows = f"FROM {standing('results', scope)} AND dataset = ?"
    tabled = catalog.value(f"SELECT count(DISTINCT source) {rows}", dataset)
    papers = tabled + catalog.value(f"SELECT count(*) FROM {standing('findings', scope)} AND dataset = ?", dataset)
    catalog.execute("DELETE FROM datasets WHERE scope = ? AND key = ?", scope, dataset)
    changed = catalog.column("DELETE FROM comparisons WHERE scope = ? AND dataset_key = ? RETURNING id", scope, dataset)
    if tabled and papers >= SHARED_BY:
        name = _usual_spelling(catalog, "dataset", rows, dataset)
        catalog.put("datasets", scope=scope, key=dataset, name=name, papers=papers)
        sql = f"SELECT metric, count(DISTINCT source) {rows} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"
        for metric, count in catalog.rows(sql, dataset, MOST_METRICS):
            changed.append(key := comparison_id(dataset, metric))
            spelling = _usual_spelling(catalog, "metric", f"{rows} AND metric = ?", dataset, metric)
            catalog.put(
                "comparisons", scope=scope, id=key, dataset_key=dataset, dataset=name, metric=spelling, papers=count
            )
    if changed:
        view.announce(About.COMPARISON, *(key.partition(":")[2] for key in changed))
        view.announce(About.RESULTS_ON, dataset)


def compared(catalog: Catalog, scope: Scope, comparison: str) -> Compared:
    test = comparison.partition(":")[2].split("-")
    where = f"FROM {standing('results', scope)} AND dataset = ? AND metric = ?"
    found = catalog.rows(
        f"SELECT source, {DAY}, body {where} ORDER BY {DAY} DESC, source, position LIMIT ?", *test, MOST_ROWS
    )
    entries = [TableEntry(source, day, ResultRow.model_validate_json(body)) for source, day, body in found]
    is_lower = bool(entries) and lower_is_better(entries[0].row.metric, (entry.row for entry in entries))
    left_out = catalog.value(f"SELECT count(*) {where}", *test) - len(found)
    return Compared(is_lower, ranked_tables(entries, lower_is_better=is_lower), left_out)


def _usual_spelling(catalog: Catalog, field: str, rows: str, *keys: str) -> str:
    sql = f"SELECT DISTINCT json_extract(body, '$.{field}'), source {rows} ORDER BY source, 1 LIMIT ?"
    counts: Counter[str] = Counter(catalog.column(sql, *keys, _SPELLINGS_READ))
    return min(counts, key=lambda spelling: (-counts[spelling], spelling))
