"""Keeps `export/` current. Only what changed is serialised, and the index is written after what it lists."""

import json
import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from researchwiki.export.explanation_file import explanation_file, listed_explanation, public_explanations
from researchwiki.export.export_paths import Folder, file_name
from researchwiki.export.question_file import PublicQuestions
from researchwiki.export.shapes import ComparisonFile, ConflictFile, ListedSource, SourceFile, json_schema
from researchwiki.export.source_file import source_file
from researchwiki.export.table_file import changed_tables, public_tables, table_file, table_lines
from researchwiki.graph import public_lists
from researchwiki.graph.claims import public_json
from researchwiki.hashing import digest
from researchwiki.store import exported_table
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import EVERYTHING, EXPORT_HEADER, EXPORTED_CONCEPTS, About
from researchwiki.store.files import write_file
from researchwiki.store.index_reader import Entry
from researchwiki.store.library import Library
from researchwiki.store.privacy import public_entry_ids
from researchwiki.store.stamps import stamp, stamps_under

_DETAILS = SourceFile.model_fields.keys() - ListedSource.model_fields.keys()
_WHERE_THEY_APPLY = {"arxiv_id", "arxiv_version", "categories", "rank_score", "doi", "citation_key"}


def write_export(library: Library, header: Entry) -> None:
    catalog, top = library.catalog, library.layout.export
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

    sources = public_entry_ids(catalog)
    changed_sources = catalog.touched(About.SOURCE, About.ENTRY, About.MARKS, About.PUBLIC_CLAIMS)
    changed_comparisons = {f"comparison:{key}" for key in catalog.touched(About.PUBLIC_COMPARISON)}
    changed_conflicts = {f"conflict:{key}" for key in catalog.touched(About.PUBLIC_CONFLICT)}
    comparisons, conflicts = public_lists.comparison_ids(catalog), public_lists.conflict_ids(catalog)
    gone = update("sources", sources, changed_sources, partial(_source_text, library))
    gone |= update("comparisons", comparisons, changed_comparisons, partial(_comparison_text, catalog))
    gone |= update("conflicts", conflicts, changed_conflicts, partial(_conflict_text, catalog))
    exported_table.keep_only_exported(catalog, sources)
    tables = public_tables(catalog)
    refilled = changed_tables(library, tables.values(), changed_sources)
    gone |= update(
        "tables", [*tables], refilled, lambda key: table_file(library, tables[key]).model_dump_json(indent=1)
    )
    explanations, rewritten = public_explanations(catalog), catalog.touched(About.EXPLANATION)
    gone |= update(
        "explanations",
        [*explanations],
        {key for key, standing in explanations.items() if standing.page in rewritten},
        lambda key: explanation_file(library, key, explanations[key]).model_dump_json(indent=1),
    )

    asked = PublicQuestions(library)
    revised = asked.changed()
    gone |= update("questions", [*asked.files], revised, lambda key: asked.files[key].model_dump_json(indent=1))
    refilled |= rewritten | revised | catalog.touched(About.CHANGES)

    files_changed = bool(everything or changed_sources or changed_comparisons or changed_conflicts or refilled or gone)
    _write_lists(catalog, top, header, asked, changed=files_changed or catalog.is_touched(EXPORTED_CONCEPTS))
    _write_schema(catalog, top / "schema.json")
    for path in gone:
        path.unlink()


def _source_text(library: Library, source_id: str) -> str:
    source = source_file(library, source_id)
    absent = _WHERE_THEY_APPLY - source.model_fields_set
    listed = source.model_dump_json(exclude=absent | _DETAILS)
    exported_table.note_exported(library.catalog, source_id, source.added, listed)
    return source.model_dump_json(exclude=absent, indent=1)


def _comparison_text(catalog: Catalog, comparison_id: str) -> str:
    return ComparisonFile.model_validate(public_json.comparison(catalog, comparison_id)).model_dump_json(indent=1)


def _conflict_text(catalog: Catalog, conflict_id: str) -> str:
    return ConflictFile.model_validate(public_json.conflict(catalog, conflict_id)).model_dump_json(indent=1)


def _write_schema(catalog: Catalog, path: Path) -> None:
    """Making it takes 30 ms, which a build spends only if the file or the code of the shapes has changed."""
    fact = About.EXPORT_FILE.of(path.name)
    code = digest(*sorted(stamps_under(Path(__file__).parent, (".py",)).values()))
    if catalog.fingerprint(fact) != f"{code} {stamp(path)}":
        write_file(path, json_schema())
        catalog.observe(fact, f"{code} {stamp(path)}")


def _write_lists(catalog: Catalog, top: Path, header: Entry, asked: PublicQuestions, *, changed: bool) -> None:
    # The index's own time would tell when a private source changed.
    updated = exported_table.last_exported_change(catalog)
    head = {
        "format_version": header["format_version"],
        "topic": str(header["topic"] or ""),
        "last_updated": updated or str(header["created"]),
    }
    changed = catalog.observe(EXPORT_HEADER, json.dumps(head)) or changed
    newest_day = exported_table.newest_exported_day(catalog)
    for name, day in (("index.json", None), ("latest.json", newest_day)):
        if changed or stamp(top / name) != catalog.fingerprint(About.EXPORT_FILE.of(name)):
            write_file(top / name, _assemble(head, _lists(catalog, day) | asked.lists(day)), durable=False)
            catalog.observe(About.EXPORT_FILE.of(name), stamp(top / name))


def _lists(catalog: Catalog, day: str | None) -> dict[str, list[str]]:
    """Each item as JSON. With a day, only that day's sources are named, so that the file stands by itself."""
    return {
        "sources": exported_table.source_lines(catalog, day),
        "concepts": public_lists.concept_lines(catalog, day),
        "edges": public_lists.citation_lines(catalog, day) + public_lists.claim_edge_lines(catalog, day),
        "comparisons": public_lists.comparison_lines(catalog, day),
        "conflicts": public_lists.conflict_lines(catalog, day),
        "tables": table_lines(catalog, day),
        "explanations": [
            listed_explanation(*each).model_dump_json()
            for each in ({} if day else public_explanations(catalog)).items()
        ],
    }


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
