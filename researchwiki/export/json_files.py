"""Keeps `export/` current. Only what changed is serialised, and the index is written after what it lists."""

import json
import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from researchwiki.export.export_paths import Folder, file_name
from researchwiki.export.shapes import ComparisonFile, ConflictFile, ListedSource, SourceFile
from researchwiki.export.source_file import source_file
from researchwiki.graph.claims import public_json
from researchwiki.graph.conflicts.detection import UNPUBLISHED
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import EVERYTHING
from researchwiki.store.files import write_file
from researchwiki.store.index_reader import Entry
from researchwiki.store.library import Library
from researchwiki.store.stamps import stamp

SCHEMA = Path(__file__).with_name("schema.json")

_DETAILS = SourceFile.model_fields.keys() - ListedSource.model_fields.keys()
_WHERE_THEY_APPLY = {"arxiv_id", "arxiv_version", "categories", "rank_score", "doi", "citation_key"}
_PUBLIC = (
    "SELECT id FROM entries WHERE NOT private EXCEPT SELECT id FROM sources WHERE private"  # typed entries included
)
_COMPARISONS = "FROM comparisons WHERE scope = 'public'"
_CONFLICTS = f"FROM conflicts WHERE scope = 'public' AND status NOT IN {UNPUBLISHED}"


def write_export(library: Library, header: Entry) -> None:
    catalog, top = library.catalog, library.layout.export
    changes, sources = public_json.changes(catalog), catalog.column(_PUBLIC)
    touched = catalog.touched("source", "entry", "marks") | changes.sources
    everything = catalog.is_touched(EVERYTHING)

    def update(folder: Folder, ids: list[str], changed: Collection[str], text: Callable[[str], str]) -> set[Path]:
        """Returns the files that are no longer wanted."""
        present = set(os.listdir(top / folder)) if (top / folder).is_dir() else set()  # noqa: PTH208
        for item_id in ids:
            name = file_name(folder, item_id)
            if everything or item_id in changed or name not in present:
                write_file(top / folder / name, text(item_id) + "\n", durable=False)
            present.discard(name)
        return {top / folder / name for name in present if name.endswith(".json")}

    comparisons, conflicts = (catalog.column(f"SELECT id {rows}") for rows in (_COMPARISONS, _CONFLICTS))
    gone = update("sources", sources, touched, partial(_source_text, library))
    gone |= update("comparisons", comparisons, changes.comparisons, partial(_comparison_text, catalog))
    gone |= update("conflicts", conflicts, changes.conflicts, partial(_conflict_text, catalog))
    for source_id in set(catalog.column("SELECT id FROM exported")).difference(sources):
        catalog.execute("DELETE FROM exported WHERE id = ?", source_id)

    changed = bool(everything or touched or changes or gone or catalog.is_touched("exported"))
    _write_lists(catalog, top, header, changed=changed)
    write_file(top / SCHEMA.name, SCHEMA.read_bytes())
    for path in gone:
        path.unlink()


def _source_text(library: Library, source_id: str) -> str:
    source = source_file(library, source_id)
    absent = _WHERE_THEY_APPLY - source.model_fields_set
    listed = source.model_dump_json(exclude=absent | _DETAILS)
    library.catalog.put("exported", id=source_id, added=source.added, json=listed)
    return source.model_dump_json(exclude=absent, indent=1)


def _comparison_text(catalog: Catalog, comparison_id: str) -> str:
    return ComparisonFile.model_validate(public_json.comparison(catalog, comparison_id)).model_dump_json(indent=1)


def _conflict_text(catalog: Catalog, conflict_id: str) -> str:
    return ConflictFile.model_validate(public_json.conflict(catalog, conflict_id)).model_dump_json(indent=1)


def _write_lists(catalog: Catalog, top: Path, header: Entry, *, changed: bool) -> None:
    # The index's own time would tell when a private source changed.
    updated = catalog.value("SELECT max(changed) FROM sources WHERE id IN (SELECT id FROM exported)")
    head = {
        "format_version": header["format_version"],
        "topic": str(header["topic"] or ""),
        "last_updated": updated or str(header["created"]),
    }
    changed = catalog.observe("export-header", json.dumps(head)) or changed
    newest_day = catalog.value("SELECT max(added) FROM exported")
    for name, day in (("index.json", None), ("latest.json", newest_day)):
        if changed or stamp(top / name) != catalog.fingerprint(f"export:{name}"):
            write_file(top / name, _assemble(head, _lists(catalog, day)), durable=False)
            catalog.observe(f"export:{name}", stamp(top / name))


def _lists(catalog: Catalog, day: str | None) -> dict[str, list[str]]:
    """Each item as JSON. With a day, only that day's sources are named, so that the file stands by itself."""
    return {
        "sources": catalog.column(f"SELECT json FROM exported WHERE {_of_day(day)} ORDER BY added, id", day),
        "concepts": _concepts(catalog, day),
        "edges": _citations(catalog, day) + public_json.edge_lines(catalog, day),
        "comparisons": catalog.column(
            f"SELECT json_object('id', id, 'dataset', dataset, 'metric', metric, 'papers', papers) {_COMPARISONS} "
            "AND (?1 IS NULL OR id IN (SELECT 'comparison:' || dataset || '-' || metric "
            "FROM exported CROSS JOIN results ON source = exported.id WHERE added = ?1)) ORDER BY papers DESC, id",
            day,
        ),
        "conflicts": catalog.column(
            f"SELECT json_object('id', id, 'title', title, 'status', status, 'since', since) {_CONFLICTS} "
            "AND (?1 IS NULL OR since = ?1) ORDER BY since DESC, id",
            day,
        ),
    }


def _of_day(day: str | None) -> str:
    """Joined by OR, the two conditions could use no index."""
    return "added = ?1" if day else "?1 IS NULL"


def _concepts(catalog: Catalog, day: str | None) -> list[str]:
    described = "json_object('id', concepts.id, 'name', name, 'aliases', json(aliases), 'kind', kind, 'sources', {})"
    if day is None:
        return catalog.column(
            f"SELECT {described.format('json(sources)')} FROM concepts WHERE scope = 'public' ORDER BY id"
        )
    return catalog.column(
        f"SELECT {described.format('json_group_array(source)')} FROM ("
        "  SELECT DISTINCT concept, source FROM public_sources CROSS JOIN mentions ON source = id"
        "  CROSS JOIN meanings ON scope = 'public' AND key = head WHERE added = ? ORDER BY concept, source"
        ") CROSS JOIN concepts ON scope = 'public' AND concepts.id = concept GROUP BY concept ORDER BY concept",
        day,
    )


def _citations(catalog: Catalog, day: str | None) -> list[str]:
    among = f"IN (SELECT id FROM exported WHERE {_of_day(day)})"
    return catalog.column(
        "SELECT json_object('from', origin, 'to', target, 'type', type) FROM edges "
        # The plus keeps SQLite from trying every pair of sources against the index.
        f"WHERE origin {among} AND +target {among} ORDER BY origin, target, type",
        day,
    )


def _assemble(head: Entry, lists: dict[str, list[str]]) -> bytes:
    """Joins items that are JSON already, one a line, so that 10,000 of them need not be parsed and dumped again."""
    parts = [json.dumps(head, ensure_ascii=False, indent=0).removesuffix("\n}").encode()]
    for key, items in lists.items():
        # As bytes: one emoji would make a joined string four bytes wide throughout.
        parts += [
            f',\n"{key}": ['.encode(),
            *((b"\n", b",\n".join(map(str.encode, items)), b"\n") if items else ()),
            b"]",
        ]
    return b"".join([*parts, b"\n}\n"])
