"""`records/tables/` has each table's definition. `records/cells/` has each source's answers, which tables share."""

from pathlib import Path

from researchwiki.domain.saved_table import Answers, SavedTable
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamps_under


def load_tables(layout: Layout) -> list[SavedTable]:
    """A sync tool's second copy of a file is left alone."""
    found = ((path, read_value(path, SavedTable)) for path in sorted((layout.records / "tables").glob("*.json")))
    return [table for path, table in found if path.stem == table.id]


def save_table(layout: Layout, table: SavedTable) -> None:
    write_value(_table_file(layout, table.id), table)


def delete_table(layout: Layout, table: SavedTable) -> None:
    _table_file(layout, table.id).unlink(missing_ok=True)


def load_answers(layout: Layout, source_id: str) -> Answers:
    path = _answers_file(layout, source_id)
    return read_value(path, Answers) if path.exists() else Answers()


def save_answers(layout: Layout, source_id: str, answers: Answers) -> None:
    write_value(_answers_file(layout, source_id), answers)


def forget_source(layout: Layout, source_id: str) -> None:
    for table in load_tables(layout):
        if (without := table.without(source_id)) != table:
            save_table(layout, without)
    _answers_file(layout, source_id).unlink(missing_ok=True)


def observe_tables(layout: Layout, catalog: Catalog) -> None:
    """Touches the tables and the answers whose files have changed. A table's fingerprint is its definition."""
    tables = {table.id: table.model_dump_json() for table in load_tables(layout)}
    files = stamps_under(layout.records / "cells", (".json",))
    answers = {name.removesuffix(".json"): found for name, found in files.items()}
    catalog.observe_all(About.TABLE, tables)
    catalog.observe_all(About.CELLS, answers)


def observed_tables(catalog: Catalog) -> list[SavedTable]:
    return [SavedTable.model_validate_json(text) for _, text in sorted(catalog.fingerprints(About.TABLE).items())]


def _table_file(layout: Layout, table_id: str) -> Path:
    return layout.records / "tables" / f"{table_id}.json"


def _answers_file(layout: Layout, source_id: str) -> Path:
    return layout.records / "cells" / f"{source_id}.json"
