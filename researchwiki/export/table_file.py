"""What the export says of the reader's tables: the rows of public sources, without a word that the reader typed."""

import json
from collections.abc import Collection

from researchwiki.domain.saved_table import SavedTable
from researchwiki.export.shapes import TableCell, TableFile, TableRow
from researchwiki.export.source_file import placed
from researchwiki.store.catalog import Catalog
from researchwiki.store.exported_table import exported_among
from researchwiki.store.facts import About
from researchwiki.store.library import Library
from researchwiki.store.page_table import page_path
from researchwiki.store.saved_tables import load_answers, observed_tables
from researchwiki.store.stamps import stamp
from researchwiki.vault.readers_cells import readers_cells


def public_tables(catalog: Catalog, day: str | None = None) -> dict[str, SavedTable]:
    """By page id. With a day, only those that have a source which was added on it."""
    tables = observed_tables(catalog)
    return {table.page_id: table for table in tables if exported_among(catalog, table.rows, day)}


def changed_tables(library: Library, tables: Collection[SavedTable], changed_sources: Collection[str]) -> set[str]:
    catalog = library.catalog
    changed = {*changed_sources, *catalog.touched(About.CELLS)}
    for table in tables:  # the reader may have corrected a cell
        path = page_path(catalog, table.page_id)
        catalog.observe(About.EXPORT_FILE.of(table.page_id), stamp(library.layout.vault / path) if path else "")
    return {
        table.page_id
        for table in tables
        if catalog.is_touched(About.TABLE.of(table.id))
        or catalog.is_touched(About.EXPORT_FILE.of(table.page_id))
        or not changed.isdisjoint(table.rows)
    }


def table_lines(catalog: Catalog, day: str | None) -> list[str]:
    return [json.dumps(_listed(catalog, table), ensure_ascii=False) for table in public_tables(catalog, day).values()]


def table_file(library: Library, table: SavedTable) -> TableFile:
    catalog, rows = library.catalog, []
    theirs = readers_cells(library.layout, table, page_path(catalog, table.page_id))
    for source in map(library.source, filter(library.__contains__, exported_among(catalog, table.rows))):
        answers, cells = load_answers(library.layout, source.id), []
        for column in table.columns:
            answer, snapshot = answers.to(column, source)
            evidence = placed(answer.shown_evidence, source, snapshot)
            ours = {"status": answer.status, "text": answer.shown_text, "evidence": evidence}
            is_edited = theirs.correction(source.id, column.key) is not None
            cells.append(
                TableCell.model_validate({"status": "edited", "text": None, "evidence": []} if is_edited else ours)
            )
        rows.append(TableRow(id=source.id, title=source.title, state=source.state, cells=cells))
    questions = [column.question for column in table.columns]
    return TableFile.model_validate(_listed(catalog, table) | {"questions": questions, "rows": rows})


def _listed(catalog: Catalog, table: SavedTable) -> dict[str, object]:
    columns = [column.heading for column in table.columns]
    papers = len(exported_among(catalog, table.rows))
    return {"id": table.page_id, "name": table.name, "columns": columns, "papers": papers}
