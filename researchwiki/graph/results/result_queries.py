"""What pages ask about results. The answers cover every source, private ones too."""

from typing import NamedTuple

from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.store.catalog import Catalog

_DATASETS = "SELECT key, name, papers FROM datasets WHERE scope = 'all'"


class DatasetRow(NamedTuple):
    key: str
    name: str
    papers: int


class ComparisonRow(NamedTuple):
    id: str
    metric: str


def all_datasets(catalog: Catalog) -> list[DatasetRow]:
    return _datasets(catalog, "ORDER BY key")


def dataset_count(catalog: Catalog) -> int:
    return int(catalog.value("SELECT count(*) FROM datasets WHERE scope = 'all'"))


def dataset_by_key(catalog: Catalog, key: str) -> DatasetRow:
    return _datasets(catalog, "AND key = ?", key)[0]


def largest_datasets(catalog: Catalog, limit: int) -> list[DatasetRow]:
    return _datasets(catalog, "ORDER BY papers DESC, key LIMIT ?", limit)


def comparisons_of_dataset(catalog: Catalog, dataset_key: str) -> list[ComparisonRow]:
    """The largest first."""
    sql = "SELECT id, metric FROM comparisons WHERE scope = 'all' AND dataset_key = ? ORDER BY papers DESC, id"
    return [ComparisonRow(*row) for row in catalog.rows(sql, dataset_key)]


def datasets_of(catalog: Catalog, source_id: str) -> list[str]:
    """The key of each that the source reports, whether or not another source does."""
    tabled = catalog.column("SELECT dataset FROM results WHERE source = ? GROUP BY 1 ORDER BY min(position)", source_id)
    return tabled + catalog.column("SELECT dataset FROM findings WHERE source = ? ORDER BY 1", source_id)


def first_rows_on(catalog: Catalog, dataset_key: str) -> dict[str, ResultRow]:
    """For each source with results on the dataset, a row of its own method if it has one."""
    sql = "SELECT source, body, max(own) FROM results WHERE dataset = ? GROUP BY source"
    return {source: ResultRow.model_validate_json(body) for source, body, _ in catalog.rows(sql, dataset_key)}


def has_own_result(catalog: Catalog, source_id: str) -> bool:
    return bool(catalog.value("SELECT 1 FROM results WHERE source = ? AND own LIMIT 1", source_id))


def _datasets(catalog: Catalog, clauses: str, *values: object) -> list[DatasetRow]:
    return [DatasetRow(*row) for row in catalog.rows(f"{_DATASETS} {clauses}", *values)]
