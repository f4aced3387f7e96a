"""The saved tables' part in a run's upkeep: new papers join them, and rows follow their papers' new versions."""

from collections.abc import Iterator
from functools import partial

from researchwiki.commands.table.definition import with_rows
from researchwiki.commands.table.filling import Filling, RowWork
from researchwiki.commands.upkeep.chore import ASKED_FOR, Chore, Upkeep, failing
from researchwiki.domain.saved_table import SavedTable
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.store.page_table import page_path
from researchwiki.store.saved_tables import load_answers, load_tables, save_table
from researchwiki.store.stores import Stores
from researchwiki.text.titles import short_title
from researchwiki.vault.readers_cells import readers_cells

_ROWS_A_RUN = 50  # of one table, since planning a row opens its paper


def chores(upkeep: Upkeep) -> Iterator[Chore]:
    """A chore is one row. Rows are dear, so past half of the allowance they go after other pages."""
    stores, tokens = upkeep.stores, 0
    for saved in load_tables(stores.layout):
        if not (path := page_path(stores.catalog, saved.page_id)):
            continue
        try:
            table = with_rows(stores, saved)
        except (InvalidRequest, PaperNotFound) as error:
            yield failing("table", saved.name, error)
            continue
        table = table.replace(joined=table.joined | dict.fromkeys(row for row in table.rows if row not in saved.rows))
        has_model = bool(upkeep.models.for_kind("table"))
        due = [row for row in reversed(table.rows) if _is_due(stores, table, row, has_model=has_model)][:_ROWS_A_RUN]
        filling = Filling(stores, upkeep.models, table.replace(rows=tuple(due)))
        planned = {work.source.id: work for work in filling.plan(readers_cells(stores.layout, saved, path))}
        mark = partial(save_table, stores.layout, table) if table != saved else None
        if mark and not due:
            yield Chore("table", table.name, 0, ASKED_FOR, [], list, mark_behind=mark)
        for row in due:
            if not (work := planned.get(row)) and table.joined.get(row, True):
                continue
            title, usage = stores.library.source(row).title, work.usage if work else ()
            tokens += sum(each.tokens_in + each.tokens_out for each in usage)
            care = ASKED_FOR if tokens <= stores.settings.upkeep.tokens / 2 else 1
            run = partial(_fill, upkeep, table, row, work)
            yield Chore("table", f"{table.name}: {short_title(title) or title}", 1, care, usage, run, mark_behind=mark)
            mark = None


def _is_due(stores: Stores, table: SavedTable, row: str, *, has_model: bool) -> bool:
    """The rows that the reader had filled stay as they chose to fill them, until their text changes."""
    if not table.joined.get(row, True):
        return True
    source, answers = stores.library.source(row), load_answers(stores.layout, row)
    return any(
        (read and read != source.current)
        or (row in table.joined and (answer.status == "waiting" or (has_model and not answer.model)))
        for answer, read in (answers.to(column, source) for column in table.columns)
    )


def _fill(upkeep: Upkeep, table: SavedTable, row: str, work: RowWork | None) -> list[str]:
    """With no work, another table has asked the same questions."""
    stores, filling = upkeep.stores, Filling(upkeep.stores, upkeep.models, table)
    if work:
        filling.fill_row(work, upkeep.progress)
    for saved in load_tables(stores.layout):
        if saved.id == table.id and not saved.joined.get(row, True):
            save_table(stores.layout, saved.replace(joined=saved.joined | {row: stores.clock.today()}))
    return filling.notes
