"""The entries of the index: from `index.yaml` or, where that is missing, from the pages."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from researchwiki.parse.properties import split_properties
from researchwiki.search.page_text import read_unknown_page
from researchwiki.store.index_reader import Entry, load_index
from researchwiki.store.layout import Layout
from researchwiki.text.notes import decode
from researchwiki.text.plain import storable


def entries_from_index(layout: Layout) -> dict[str, str]:
    return {entry["id"]: _dump(entry) for entry in load_index(layout.index)["sources"]}


def entries_from_pages(layout: Layout, paths: Mapping[str, str]) -> dict[str, str]:
    """An entry for each source's page: as it was last written, or else made of what the page says."""
    written = dict(_last_written(layout))
    snapshots = {path.stem: path.relative_to(layout.vault).as_posix() for path in layout.vault.glob("raw/*/*.md")}
    return {
        page_id: _dump(written.get(page_id) or _entry_on(layout.vault, page_id, path, snapshots))
        for page_id, path in paths.items()
        if ":" not in page_id
    }


def _dump(entry: Entry) -> str:
    return json.dumps(entry, ensure_ascii=False, default=list)


def _last_written(layout: Layout) -> Iterator[tuple[str, Entry]]:
    for path in layout.records.glob("bases/index/*.json"):
        try:
            yield from ((entry_id, versions[-1]) for entry_id, versions in json.loads(path.read_bytes()).items())
        except ValueError:
            continue  # the pages stand in for a damaged copy


def _entry_on(vault: Path, page_id: str, path: str, snapshots: Mapping[str, str]) -> Entry:
    note = storable(decode((vault / path).read_bytes()))
    properties, page = split_properties(note)[0], read_unknown_page(note)
    statements = page.statements
    single = {"title": "title", "published_date": "published", "ingested": "added", "arxiv_id": "arxiv_id"}
    return {
        "id": page_id,
        **{key: " ".join(properties.get(name, ())) for key, name in single.items()},
        "authors": list(properties.get("authors", ())),
        "summary": " ".join(page.tldr[:2] or [statement.text for statement in statements[:2]]),
        "uri_full": snapshots.get(statements[0].snapshot) if statements else None,
        "uri_source_page": path,
        "private": True,  # nothing here tells the reader's words from ours
    }
