"""Finds a table by its name, applies what the reader asked to change, and chooses its rows."""

import difflib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

from researchwiki.commands.stored_filters import stored_filters
from researchwiki.commands.table.presets import PRESETS
from researchwiki.domain.saved_table import Column, FilterValue, SavedTable, question_key
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.hashing import digest
from researchwiki.reports import no_progress
from researchwiki.search.filters import passing_ids
from researchwiki.search.refresh import with_cache
from researchwiki.search.request import Filters, Request
from researchwiki.store.saved_tables import load_tables
from researchwiki.store.stores import Stores
from researchwiki.text.plain import one_line
from researchwiki.vault.file_names import slug

MOST_COLUMNS = 20
MOST_ROWS = 500
LONGEST_QUESTION = 300
LONGEST_NAME = 100


@dataclass(frozen=True)
class Changes:
    columns: Sequence[str] = ()
    preset: str | None = None
    filters: Filters = field(default_factory=Filters)
    drop_columns: Sequence[str] = ()
    drop_sources: Sequence[str] = ()


def find_table(stores: Stores, name: str) -> SavedTable | None:
    tables, name = load_tables(stores.layout), _clean(name)
    return next((table for table in tables if table.name.casefold() == name.casefold()), None)


def no_such_table(stores: Stores, name: str) -> PaperNotFound:
    near = difflib.get_close_matches(name, [table.name for table in load_tables(stores.layout)], n=1)
    hint = f"Did you mean {near[0]}?" if near else "`researchwiki table` lists them, and --column makes a new one."
    return PaperNotFound(f"There is no table called {name}.", hint)


def new_table(stores: Stores, name: str) -> SavedTable:
    name = _clean(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise InvalidRequest(f"A table's name has 1 to {LONGEST_NAME} characters.", "Give questions with --column.")
    is_taken = any(table.id == slug(name) for table in load_tables(stores.layout))
    return SavedTable(id=f"{slug(name)}-{digest(name, length=6)}" if is_taken else slug(name), name=name)


def changed(stores: Stores, table: SavedTable, changes: Changes) -> SavedTable:
    """Columns and named sources are added. Other filters take the place of the saved ones."""
    filters = stored_filters(Request("", filters=changes.filters).filters)
    if "source" in filters:
        named = [each for name in _texts(filters["source"]) for each in _passing(stores, filters | {"source": name})]
        table = table.replace(
            named=tuple(dict.fromkeys([*table.named, *named])),
            dropped=tuple(each for each in table.dropped if each not in named),
        )
    elif filters or not table.columns:
        table = table.replace(filters=filters)
    for source_id in _passing(stores, {"source": tuple(changes.drop_sources)}) if changes.drop_sources else ():
        table = table.without(source_id)
        table = table.replace(dropped=(*table.dropped, source_id))
    return with_rows(stores, table.replace(columns=_columns(table, changes)))


def with_rows(stores: Stores, table: SavedTable) -> SavedTable:
    """The rows that its filters choose now. Those that it has keep their places."""
    passing = [] if table.filters is None else _passing(stores, table.filters)
    chosen = [each for each in (*table.named, *passing) if each in stores.library and each not in table.dropped]
    still = set(chosen)
    rows = tuple(dict.fromkeys([*(each for each in table.rows if each in still), *chosen]))
    if len(rows) > MOST_ROWS:
        raise InvalidRequest(
            f"The table would have {len(rows):,} rows, and the most is {MOST_ROWS}.",
            "Choose fewer, with a filter such as --tag, --from or --min-rating.",
        )
    return table.replace(rows=rows, joined={row: day for row, day in table.joined.items() if row in still})


def _columns(table: SavedTable, changes: Changes) -> tuple[Column, ...]:
    if changes.preset is not None and changes.preset not in PRESETS:
        raise InvalidRequest(f"There is no preset {changes.preset}.", f"Use {', '.join(PRESETS)}.")
    columns = list(table.columns)
    for name in changes.drop_columns:
        if not (found := _called(columns, name)):
            raise InvalidRequest(
                f"{table.name} has no column called {name}.",
                f"Its columns are: {'; '.join(column.heading for column in columns)}",
            )
        columns.remove(found)
    preset = PRESETS[changes.preset] if changes.preset else {}
    for heading, question in (*preset.items(), *((text, text) for text in map(_clean, changes.columns))):
        if not question_key(question) or len(question) > LONGEST_QUESTION:
            raise InvalidRequest(f"A column is a question of 1 to {LONGEST_QUESTION} characters.")
        if not (_called(columns, heading) or _called(columns, question)):
            columns.append(Column(heading=heading, question=question))
    if not columns:
        raise InvalidRequest("A table needs a column.", "To take the whole table out, use --drop.")
    if len(columns) > MOST_COLUMNS:
        raise InvalidRequest(f"A table has at most {MOST_COLUMNS} columns.", "Put the others in a second table.")
    return tuple(columns)


def _called(columns: Sequence[Column], name: str) -> Column | None:
    key = question_key(_clean(name))
    return next((column for column in columns if key in (question_key(column.heading), column.key)), None)


def _passing(stores: Stores, filters: dict[str, FilterValue]) -> list[str]:
    return with_cache(stores.layout.root, lambda wiki: passing_ids(wiki.cache, cast(Filters, filters)), no_progress)


def _texts(value: FilterValue) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (str(value),)


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))
