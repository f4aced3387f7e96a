"""Hands what a compile changed to the search cache, so that no query has to find it out."""

from collections.abc import Collection

from researchwiki.reports import Progress
from researchwiki.search.refresh import Compiled, with_cache
from researchwiki.store.stores import Stores


def update_search(
    stores: Stores, index_before: str | None, sources: Collection[str], pages: Collection[str], progress: Progress
) -> None:
    catalog = stores.catalog
    compiled = Compiled(
        index_before=index_before,
        index_after=catalog.fingerprint("index"),
        changed={key: catalog.value("SELECT json FROM entries WHERE id = ?", key) for key in sorted(sources)},
        entries=lambda: dict(catalog.rows("SELECT id, json FROM entries ORDER BY ingested, id")),
        pages=set(pages),
    )
    with_cache(stores.layout.root, lambda _: None, progress, compiled)
