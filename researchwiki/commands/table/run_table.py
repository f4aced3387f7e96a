"""Makes or changes a table and fills it; lists the tables; drops one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.table.definition import Changes, changed, find_table, new_table, no_such_table
from researchwiki.commands.table.filling import Filling
from researchwiki.commands.table.table_files import refuse_unwritable, write_table
from researchwiki.commands.table.table_report import ListedTable, TableCell, TableEvidence, TableReport, TableRow
from researchwiki.domain.saved_table import Answer, SavedTable
from researchwiki.domain.source import Snapshot, Source
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.llm.models import Models
from researchwiki.reports import Progress, no_progress
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import forget_page, page_path
from researchwiki.store.privacy import private_sources
from researchwiki.store.run_journal import begin_run, end_run, next_run
from researchwiki.store.saved_tables import delete_table, load_answers, load_tables, save_table
from researchwiki.store.stores import Stores, reading
from researchwiki.store.waiting import WaitingTasks
from researchwiki.text.plain import count
from researchwiki.vault.readers_cells import ReadersCells, readers_cells


@dataclass(frozen=True)
class TableRequest:
    name: str
    changes: Changes
    output: Path | None = None
    writer: WriterName | None = None
    max_cost: float | None = None
    again: bool = False
    dry_run: bool = False


def run_table(
    root: Path, request: TableRequest, confirm: Callable[[TableReport], bool], progress: Progress
) -> TableReport:
    if request.output:
        refuse_unwritable(request.output)
    with (reading if request.dry_run else writing)(root) as stores:
        saved = find_table(stores, request.name)
        if not (saved or request.changes.columns or request.changes.preset):
            raise no_such_table(stores, request.name)
        if not request.dry_run:
            compile_wiki(stores, no_progress)  # finds the page, wherever the reader has moved it
        table = changed(stores, saved or new_table(stores, request.name), request.changes)
        if not (saved or table.rows):
            raise PaperNotFound("No source would be in the table.", "Loosen the filters, or add sources first.")

        run = next_run(stores, "table")
        call_log = CallLog(stores.layout.audit, stores.clock, run.id)
        models = Models(stores.layout, stores.settings, call_log, request.writer, request.max_cost)
        filling, theirs = Filling(stores, models, table), _readers_cells(stores, saved)
        planned = filling.plan(theirs, again=request.again)
        report = TableReport(
            table.name,
            model=filling.model.settings.model if filling.model else None,
            cells_to_fill=sum(work.cells for work in planned),
            papers_to_read=sum(bool(work.cells) for work in planned),
            estimated_cost_usd=round(sum(work.cost_usd for work in planned), 4),
        )
        report.dry_run = request.dry_run or bool(report.cells_to_fill and not confirm(report))
        if not report.dry_run:
            save_table(stores.layout, table)
            if is_paid := report.estimated_cost_usd > 0:
                begin_run(stores, run)
            filling.fill(planned, progress)
            if is_paid:
                month = round(call_log.spent_this_month(), 6)
                end_run(stores, run, run.replace(cost_usd=models.spent_usd, month_cost_usd=month))
            report.model_calls, report.cost_usd, report.tasks = models.calls, models.spent_usd, models.left
            if filling.model:
                WaitingTasks(stores.layout.records).drop_about(table.page_id, but={task.id for task in report.tasks})
            _bring_page_back(stores, table)
            report.problems += compile_wiki(stores, progress).problems
            theirs = _readers_cells(stores, table)
        report.problems += filling.problems
        report.notes += dict.fromkeys(filling.notes)
        _add_cells(report, stores, table, theirs)
        if request.output and not report.dry_run:
            _write(report, table, request.output)
        return report


def list_tables(root: Path) -> list[ListedTable]:
    with reading(root) as stores:
        return [
            ListedTable(
                table.name,
                [column.heading for column in table.columns],
                len(table.rows),
                page_path(stores.catalog, table.page_id),
            )
            for table in load_tables(stores.layout)
        ]


def drop_table(root: Path, name: str, progress: Progress) -> list[str]:
    """Returns the page's new path if it holds the reader's words. The answers were paid for, and are kept."""
    if not name.strip():
        raise InvalidRequest("Name the table to drop.", "`researchwiki table` lists them.")
    with writing(root) as stores:
        if not (table := find_table(stores, name)):
            raise no_such_table(stores, name)
        WaitingTasks(stores.layout.records).drop_about(table.page_id)
        delete_table(stores.layout, table)
        return compile_wiki(stores, progress).archived


def _readers_cells(stores: Stores, table: SavedTable | None) -> ReadersCells:
    return readers_cells(stores.layout, table, page_path(stores.catalog, table.page_id)) if table else ReadersCells()


def _bring_page_back(stores: Stores, table: SavedTable) -> None:
    """The reader may have deleted it, and now asks for the table by name."""
    if not page_path(stores.catalog, table.page_id):
        Bases(stores.layout).delete(table.page_id)
        forget_page(stores.catalog, table.page_id)


def _add_cells(report: TableReport, stores: Stores, table: SavedTable, theirs: ReadersCells) -> None:
    private = private_sources(stores.layout)
    report.page = page_path(stores.catalog, table.page_id)
    report.columns = [*(column.heading for column in table.columns), *(heading for heading, _ in theirs.added)]
    for source in map(stores.library.source, table.rows):
        answers, cells = load_answers(stores.layout, source.id), []
        for column in table.columns:
            typed = theirs.correction(source.id, column.key)
            cells.append(
                _cell(source, *answers.to(column, source)) if typed is None else TableCell("yours", typed or None)
            )
        cells += [TableCell("yours", by_source.get(source.id) or None) for _, by_source in theirs.added]
        report.rows.append(TableRow(source.id, source.title, source.state, source.id in private, cells))


def _cell(source: Source, answer: Answer, snapshot: Snapshot | None) -> TableCell:
    note = snapshot_uri(source, snapshot) if snapshot else ""
    evidence = [TableEvidence(e.quote, e.page, f"{note}#^{e.block}", e.header) for e in answer.shown_evidence]
    return TableCell(answer.status, answer.shown_text, evidence)


def _write(report: TableReport, table: SavedTable, file: Path) -> None:
    """A file gets passed on, so a private source is in it only if the reader named it."""
    rows = [row for row in report.rows if not row.private or row.id in table.named]
    write_table(file, report.columns, rows)
    report.file = str(file)
    if left_out := len(report.rows) - len(rows):
        report.notes.append(f"{file.name} leaves out {count(left_out, 'private source')}. --source ID puts one in.")
