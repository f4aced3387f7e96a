"""What pages ask about results. The answers cover every source, private ones too."""

from typing import NamedTuple

from researchwiki.graph.results.comparisons import comparison_id
from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.store.catalog import Catalog

_COMPARISONS = "SELECT id, dataset, metric, papers FROM comparisons WHERE scope = 'all'"


class ComparisonRow(NamedTuple):
    id: str
    dataset: str
    metric: str
    papers: int


def all_comparisons(catalog: Catalog) -> list[ComparisonRow]:
    return _comparisons(catalog, "ORDER BY id")


def comparison_count(catalog: Catalog) -> int:
    return int(catalog.value("SELECT count(*) FROM comparisons WHERE scope = 'all'"))


def comparison_by_id(catalog: Catalog, page_id: str) -> ComparisonRow:
    return _comparisons(catalog, "AND id = ?", page_id)[0]


def largest_comparisons(catalog: Catalog, limit: int) -> list[ComparisonRow]:
    return _comparisons(catalog, "ORDER BY papers DESC, id LIMIT ?", limit)


def comparisons_of_dataset(catalog: Catalog, dataset_key: str) -> list[ComparisonRow]:
    """The largest first."""
    bounds = (f"comparison:{dataset_key}-", f"comparison:{dataset_key}.")
    return _comparisons(catalog, "AND id > ? AND id < ? ORDER BY papers DESC, id", *bounds)


def comparison_ids_for(catalog: Catalog, source_id: str) -> list[str]:
    """One for each dataset and metric that the source reports, whether or not another source does."""
    sql = "SELECT dataset, metric FROM results WHERE source = ? GROUP BY 1, 2 ORDER BY min(position)"
    return [comparison_id(dataset, metric) for dataset, metric in catalog.rows(sql, source_id)]


def first_rows_on(catalog: Catalog, dataset_key: str) -> dict[str, ResultRow]:
    """For each source with results on the dataset, a row of its own method if it has one."""
    sql = "SELECT source, body, max(own) FROM results WHERE dataset = ? GROUP BY source"
    return {source: ResultRow.model_validate_json(body) for source, body, _ in catalog.rows(sql, dataset_key)}


def has_own_result(catalog: Catalog, source_id: str) -> bool:
    return bool(catalog.value("SELECT 1 FROM results WHERE source = ? AND own LIMIT 1", source_id))


def _comparisons(catalog: Catalog, clauses: str, *values: object) -> list[ComparisonRow]:
    return [ComparisonRow(*row) for row in catalog.rows(f"{_COMPARISONS} {clauses}", *values)]
