"""Questions about conflicts. The answers cover every source, private ones too."""

from collections.abc import Sequence

from researchwiki.graph.conflicts.detection import UNPUBLISHED, UNSETTLED, ConflictCase
from researchwiki.store.catalog import Catalog

_CONFLICTS = "FROM conflicts WHERE scope = 'all'"


def published_titles(catalog: Catalog) -> dict[str, str]:
    """By id, for each conflict that has a page."""
    return dict(catalog.rows(f"SELECT id, title {_CONFLICTS} AND status NOT IN {UNPUBLISHED} ORDER BY id"))


def titles_new_on(catalog: Catalog, day: str, limit: int) -> dict[str, str]:
    sql = f"SELECT id, title {_CONFLICTS} AND since = ? AND +status NOT IN {UNPUBLISHED} ORDER BY title, id LIMIT ?"
    return dict(catalog.rows(sql, day, limit))


def count_by_status(catalog: Catalog) -> dict[str, int]:
    return dict(catalog.rows(f"SELECT status, count(*) {_CONFLICTS} GROUP BY status"))


def newest_conflicts(catalog: Catalog, statuses: Sequence[str], limit: int) -> list[ConflictCase]:
    marks = ", ".join("?" * len(statuses))
    sql = f"SELECT body {_CONFLICTS} AND status IN ({marks}) ORDER BY since DESC, title, id LIMIT ?"
    return [ConflictCase.model_validate_json(body) for body in catalog.column(sql, *statuses, limit)]


def unsettled_on_dataset(catalog: Catalog, dataset_key: str) -> list[ConflictCase]:
    bodies = catalog.column(f"SELECT body {_unsettled_over('dataset')}", dataset_key)
    return [ConflictCase.model_validate_json(body) for body in bodies]


def newest_unsettled_about(catalog: Catalog, keys: Sequence[str], limit: int) -> list[ConflictCase]:
    """Over the numbers of a method or a dataset, which is given by its names' keys."""
    sql = (
        f"SELECT since, id, body {_unsettled_over('dataset')} UNION SELECT since, id, body {_unsettled_over('method')} "
        "ORDER BY since DESC, id LIMIT ?2"
    )
    rows = sorted({row for key in keys for row in catalog.rows(sql, key, limit)}, reverse=True)
    return [ConflictCase.model_validate_json(body) for _, _, body in rows[:limit]]


def _unsettled_over(column: str) -> str:
    disputed = f"SELECT conflict FROM disputes WHERE scope = 'all' AND {column} = ?1"
    return f"{_CONFLICTS} AND id IN ({disputed}) AND +status IN {UNSETTLED}"


def stored_conflict(catalog: Catalog, conflict_id: str) -> ConflictCase:
    return ConflictCase.model_validate_json(catalog.value(f"SELECT body {_CONFLICTS} AND id = ?", conflict_id))


def proposed_conflict_ids(catalog: Catalog, only: str | None = None) -> list[str]:
    """Newest first. With `only`, those that concern one source."""
    return catalog.column(
        "SELECT id FROM conflicts WHERE scope = 'all' AND status = 'proposed' AND (?1 IS NULL OR id IN "
        "(SELECT conflict FROM parties WHERE scope = 'all' AND source = ?1)) ORDER BY since DESC, id",
        only,
    )
