"""The sources as pages list them: by day and by month. A day is an ISO date, and a month is YYYY-MM."""

from researchwiki.domain.source import GENERATED
from researchwiki.store.catalog import Catalog
from researchwiki.store.changes import days_with_changes


def last_change(catalog: Catalog) -> str | None:
    return catalog.text("SELECT max(changed) FROM sources")


def source_title(catalog: Catalog, source_id: str) -> str | None:
    return catalog.text("SELECT title FROM sources WHERE id = ?", source_id)


def digest_days(catalog: Catalog) -> list[str]:
    """Each day on which a source was added or had news, or a question or table changed, oldest first."""
    days = catalog.column("SELECT added FROM sources UNION SELECT day FROM updates")
    return sorted({*days, *days_with_changes(catalog)})


def changed_after(catalog: Catalog, time: str, limit: int) -> list[str]:
    """Newest first. `time` is one that `last_change` gave."""
    return catalog.column("SELECT id FROM sources WHERE changed > ? ORDER BY changed DESC, id LIMIT ?", time, limit)


def count_by_day(catalog: Catalog, limit: int) -> dict[str, int]:
    """Newest first."""
    return dict(catalog.rows("SELECT added, count(*) FROM sources GROUP BY added ORDER BY added DESC LIMIT ?", limit))


def count_by_month(catalog: Catalog) -> dict[str, int]:
    """Newest first."""
    return dict(catalog.rows("SELECT month, count(*) FROM sources GROUP BY month ORDER BY month DESC"))


def added_on(catalog: Catalog, day: str) -> list[str]:
    """The reader's own choices first, then by score, and last what a model wrote."""
    return catalog.column(
        "SELECT id FROM sources WHERE added = ? "
        "ORDER BY id IN (SELECT source FROM keys WHERE key = ?), chosen DESC, score DESC, id",
        day,
        GENERATED,
    )


def added_since(catalog: Catalog, day: str) -> list[str]:
    return catalog.column("SELECT id FROM sources WHERE added >= ? ORDER BY added DESC, score DESC, id", day)


def added_in(catalog: Catalog, month: str, *, limit: int, offset: int) -> dict[str, str]:
    """The day of each source, in the order of arrival."""
    sql = "SELECT id, added FROM sources WHERE month = ? ORDER BY ingested, id LIMIT ? OFFSET ?"
    return dict(catalog.rows(sql, month, limit, offset))


def with_news_on(catalog: Catalog, day: str) -> list[str]:
    """Retractions and withdrawals first."""
    return catalog.column(
        "SELECT id FROM updates CROSS JOIN sources ON id = source WHERE day = ? "
        "ORDER BY state NOT IN ('retracted', 'withdrawn'), chosen DESC, id",
        day,
    )
