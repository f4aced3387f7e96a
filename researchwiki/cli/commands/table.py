"""`table`."""

import sys
from collections import Counter
from typing import Any

import click

from researchwiki.cli.common import (
    advise,
    finish,
    json_option,
    open_workspace,
    progress_when_needed,
    say,
    show_problems,
    warn,
)
from researchwiki.cli.options import filter_options, max_cost_option, writer_option
from researchwiki.commands.table.presets import PRESETS
from researchwiki.commands.table.table_report import ListedTable, TableReport
from researchwiki.errors import InvalidRequest
from researchwiki.text.plain import count, shortened

_ROWS_SHOWN = 20
_CELL_LENGTH = 200


@click.command()
@click.argument("name", required=False)
@click.option("--column", "columns", multiple=True, metavar="QUESTION", help="Add a column that asks each source this.")
@click.option("--preset", type=click.Choice(list(PRESETS), case_sensitive=False), help="Add the columns of a review.")
@click.option("--drop-column", "drop_columns", multiple=True, metavar="QUESTION", help="Take this column out.")
@click.option("--drop-source", "drop_sources", multiple=True, metavar="ID", help="Take this source's row out.")
@click.option("--drop", is_flag=True, help="Take the whole table out.")
@click.option("--again", is_flag=True, help="Fill every cell again but yours, as with a better model.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Also write this .csv or .xlsx file.")
@writer_option
@max_cost_option
@click.option("--dry-run", is_flag=True, help="Show what is missing and what it would cost. Change nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending. The caps still hold.")
@filter_options
@json_option
def table(name: str | None, drop: bool, yes: bool, **options: Any) -> None:
    """Ask chosen sources your own questions, and keep the checked answers as a table. With no NAME, list the tables.

    The filters choose the rows. Run it again to add a column or a source: only what is new is asked.

    \b
    researchwiki table "Retrieval" --column "Base model?" --column "Is code released?" --tag rag
    researchwiki table "Retrieval" --column "What does it cost?" -o retrieval.xlsx
    """

    def confirm(plan: TableReport) -> bool:
        warn(_plan_line(plan))
        return yes or not plan.estimated_cost_usd or not sys.stdin.isatty() or click.confirm("Go ahead?", err=True)

    source = click.get_current_context().get_parameter_source
    has_options = any(source(option) is click.core.ParameterSource.COMMANDLINE for option in options)
    if name is None and (has_options or drop):
        raise InvalidRequest("The table has no name.", 'Use `researchwiki table "NAME" --column "QUESTION"`.')
    if drop and has_options:
        raise InvalidRequest("--drop takes the whole table out, and goes with no other option.", "See --drop-column.")
    workspace = open_workspace()
    if name is None:
        return finish({"tables": workspace.tables()}, _show_list)
    with progress_when_needed() as progress:
        if drop:
            dropped = {"dropped": name, "archived": workspace.drop_table(name, progress=progress)}
        else:
            report = workspace.table(name, confirm=confirm, progress=progress, **options)
    return finish(dropped, _show_dropped) if drop else finish(report, _show)


def _plan_line(plan: TableReport) -> str:
    work = f"{count(plan.cells_to_fill, 'cell')} to fill from {count(plan.papers_to_read, 'source')}"
    if not plan.model:
        return f"{work}, with no model: each gets the passage that matches best."
    return f"{work} by {plan.model}, for about {plan.estimated_cost_usd:.2f} USD."


def _show(report: TableReport) -> None:
    from researchwiki.commands.table.table_files import cell_words
    from researchwiki.domain.saved_table import as_label

    size = f"{report.name}: {count(len(report.rows), 'row')}, {count(len(report.columns), 'column')}"
    if report.dry_run:
        say(f"{size}. {_plan_line(report) if report.cells_to_fill else 'No cell is missing.'}")
        say("Nothing was written.")
        return show_problems(report.problems, report.notes)
    for row in report.rows if len(report.rows) <= _ROWS_SHOWN and not report.tasks else ():
        say(row.title, bold=True)
        for heading, cell in zip(report.columns, row.cells, strict=True):
            page = next((f"p{item.page}" for item in cell.evidence if item.page), None)
            source = "yours" if cell.status == "yours" else page
            say(
                f"  {as_label(heading)} {shortened(cell_words(cell), _CELL_LENGTH)}"
                + (f" ({source})" if source else "")
            )
    statuses = Counter(cell.status.replace("_", " ") for row in report.rows for cell in row.cells)
    say(f"{size}. Cells: {', '.join(f'{number} {status}' for status, number in statuses.most_common()) or 'none'}.")
    for path in filter(None, (report.page, report.file)):
        say(f"Written: {path}")
    if report.cost_usd:
        say(f"Cost: {report.cost_usd:.2f} USD.")
    return show_problems(report.problems, report.notes)


def _show_list(found: dict[str, list[ListedTable]]) -> None:
    for listed in found["tables"]:
        say(f"{listed.name} ({count(listed.papers, 'row')}): {' | '.join(listed.columns)}")
    if not found["tables"]:
        advise('There is no table yet. Make one with `researchwiki table "NAME" --column "QUESTION"`.')


def _show_dropped(report: dict[str, Any]) -> None:
    say(f"Dropped {report['dropped']}.")
    for path in report["archived"]:
        say(f"Its page has your words in it, and was moved to {path}.")
