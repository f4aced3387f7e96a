"""The catalogue's `raw_files` table: the files under `raw/` that each source had when it was last built."""

from collections.abc import Iterable

from researchwiki.store.catalog import Catalog


def raw_file_sources(catalog: Catalog, ending: str = "") -> dict[str, str]:
    """The source of each file, by the file's path from the vault folder."""
    return dict(catalog.rows("SELECT uri, source FROM raw_files WHERE uri GLOB ?", f"*{ending}"))


def note_raw_files(catalog: Catalog, source_id: str, uris: Iterable[str]) -> None:
    forget_raw_files(catalog, source_id)
    for uri in uris:
        catalog.put("raw_files", uri=uri, source=source_id)


def forget_raw_files(catalog: Catalog, source_id: str) -> None:
    catalog.execute("DELETE FROM raw_files WHERE source = ?", source_id)
