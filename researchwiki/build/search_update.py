"""Hands what a compile changed to the search cache, so that no query has to find it out."""

from collections.abc import Collection

from researchwiki.reports import Progress
from researchwiki.search.refresh import Compiled, with_cache
from researchwiki.store.entry_table import entries_json, entry_json
from researchwiki.store.facts import INDEX
from researchwiki.store.stores import Stores


def update_search(
    stores: Stores, index_before: str | None, sources: Collection[str], pages: Collection[str], progress: Progress
) -> None:
    catalog = stores.catalog
    compiled = Compiled(
        index_before=index_before,
        index_after=catalog.fingerprint(INDEX),
        changed={key: entry_json(catalog, key) for key in sorted(sources)},
        entries=lambda: entries_json(catalog),
        pages=set(pages),
    )
    with_cache(stores.layout.root, lambda _: None, progress, compiled)
