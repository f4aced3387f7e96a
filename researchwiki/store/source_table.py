"""Questions to the catalogue's `sources` and `keys` tables, which `Library` keeps in step with the files."""

from datetime import date, datetime

from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About

_PUBLIC_WITH_PAGES = "public_sources CROSS JOIN sources USING (id) LEFT JOIN pages USING (id)"
_NEWEST_FIRST = "ORDER BY sources.added DESC, published DESC, id"


def has_sources(catalog: Catalog) -> bool:
    return bool(catalog.value("SELECT 1 FROM sources"))


def source_count(catalog: Catalog) -> int:
    return int(catalog.value("SELECT count(*) FROM sources"))


def counts_by_state(catalog: Catalog) -> dict[str, int]:
    return dict(catalog.rows("SELECT state, count(*) FROM sources GROUP BY state"))


def counts_by_writer(catalog: Catalog) -> dict[str, int]:
    return dict(catalog.rows("SELECT writer, count(*) FROM sources WHERE writer IS NOT NULL GROUP BY writer"))


def held_back_counts(catalog: Catalog, only: str | None = None, *, pressing: bool | None = None) -> dict[str, int]:
    """How many statements each source holds back, newest source first: those that need a person, the others or all."""
    held = {None: "held_back", True: "pressing", False: "held_back - pressing"}[pressing]
    sql = f"SELECT id, {held} FROM sources WHERE {held} > 0 AND coalesce(?, id) = id ORDER BY added DESC, id"
    return dict(catalog.rows(sql, only))


def titles(catalog: Catalog) -> dict[str, str]:
    """By id, in the order of ingestion."""
    return dict(catalog.rows("SELECT id, title FROM sources ORDER BY ingested, id"))


def ids_titled(catalog: Catalog, title: str) -> list[str]:
    return catalog.column("SELECT id FROM sources WHERE title = ? COLLATE NOCASE", title)


def ids_needing_attention(catalog: Catalog) -> list[str]:
    """Newest first."""
    return catalog.column("SELECT id FROM sources WHERE state = 'needs_attention' ORDER BY added DESC, id")


def runs_that_added(catalog: Catalog) -> dict[str, datetime]:
    """By run id, when the first of its sources that are still here arrived."""
    rows = catalog.rows("SELECT run, min(ingested) FROM sources GROUP BY run")
    return {run_id: datetime.fromisoformat(ingested) for run_id, ingested in rows}


def ids_added_by(catalog: Catalog, run_id: str) -> list[str]:
    return catalog.column("SELECT id FROM sources WHERE run = ? ORDER BY id", run_id)


def ids_updated_by(catalog: Catalog, run_id: str, started: datetime) -> list[str]:
    """Those that another run added, and that changed since this one started."""
    sql = "SELECT id FROM sources WHERE run != ? AND changed >= ? ORDER BY id"
    return catalog.column(sql, run_id, started.isoformat())


def touched_ids_changed_since(catalog: Catalog, since: datetime) -> list[str]:
    return catalog.column(
        "SELECT id FROM touched CROSS JOIN sources ON id = substr(fact, ?) "
        "WHERE fact GLOB ? AND changed >= ? ORDER BY id",
        len(About.SOURCE.of("")) + 1,
        About.SOURCE.of("*"),
        since.isoformat(),
    )


def public_ids(catalog: Catalog) -> list[str]:
    """Newest first."""
    return catalog.column(f"SELECT id FROM {_PUBLIC_WITH_PAGES} {_NEWEST_FIRST}")


def public_ratings(catalog: Catalog) -> dict[str, float]:
    """Newest source first."""
    return dict(catalog.rows(f"SELECT id, rating FROM {_PUBLIC_WITH_PAGES} WHERE rating NOT NULL {_NEWEST_FIRST}"))


def public_ids_chosen_and_unrated(catalog: Catalog) -> list[str]:
    """Newest first."""
    return catalog.column(f"SELECT id FROM {_PUBLIC_WITH_PAGES} WHERE chosen AND rating IS NULL {_NEWEST_FIRST}")


def public_preprints_without_doi(catalog: Catalog, published_before: date) -> list[str]:
    """The arXiv papers that the reader chose or rated, sorted by id."""
    return catalog.column(
        f"SELECT id FROM {_PUBLIC_WITH_PAGES} WHERE (chosen OR rating NOT NULL) AND published < ? "
        "AND id IN (SELECT source FROM keys WHERE key GLOB 'arxiv:*') "
        "AND id NOT IN (SELECT source FROM keys WHERE key GLOB 'doi:*') ORDER BY id",
        str(published_before),
    )


def ids_with_key(catalog: Catalog, key: str) -> list[str]:
    return catalog.column("SELECT source FROM keys WHERE key = ?", key)


def days_added_by_identifier(catalog: Catalog, kind: str) -> dict[str, str]:
    """For every identifier of a kind, such as `doi`, in their order: the last day that a source with it was added."""
    rows = catalog.rows(
        "SELECT substr(key, ?), max(added) FROM keys CROSS JOIN sources ON sources.id = source "
        "WHERE key GLOB ? GROUP BY key ORDER BY key",
        len(kind) + 2,
        f"{kind}:*",
    )
    return dict(rows)


def shared_identifiers(catalog: Catalog) -> dict[str, list[str]]:
    """The arXiv ids, DOIs and paths that lead to more than one source, as keys, with those sources."""
    rows = catalog.rows(
        "SELECT key, group_concat(source, char(10)) FROM keys "
        "WHERE key GLOB 'arxiv:*' OR key GLOB 'doi:*' OR key GLOB 'path:*' GROUP BY key HAVING count(*) > 1"
    )
    return {key: sources.split("\n") for key, sources in rows}


def sources_by_identifier(catalog: Catalog, prefix: str) -> dict[str, str]:
    """The source that each key with this prefix leads to, by the rest of the key."""
    rows = catalog.rows("SELECT key, source FROM keys WHERE key GLOB ?", f"{prefix}*")
    return {key.removeprefix(prefix): source_id for key, source_id in rows}
