"""`upkeep`."""

from typing import Any

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.cli.options import max_cost_option, writer_option
from researchwiki.reports import UpkeepReport
from researchwiki.text.plain import count


@click.command()
@writer_option
@max_cost_option
@click.option("--dry-run", is_flag=True, help="Show what is behind and what it would cost. Write nothing.")
@json_option
def upkeep(**options: Any) -> None:
    """Bring explanations, saved questions and tables up to date, within one run's allowance.

    Every `ingest` ends with this. Run it by itself to catch up sooner, or after your agent has answered its tasks.
    """
    from researchwiki.commands.upkeep.run_upkeep import run_upkeep

    root = open_workspace().root
    with progress_display() as progress:
        report = run_upkeep(root, progress, **options)
    finish(report, _show)


def show_chores(report: UpkeepReport) -> None:
    shown = [chore for chore in report.chores if report.dry_run or chore.state == "done"]
    if shown and report.dry_run:
        tokens = f"{sum(chore.tokens for chore in shown):,} of its {report.allowance_tokens:,} tokens"
        say(f"Upkeep would take up to {tokens}, about {report.estimated_cost_usd:.2f} USD:", bold=True)
    elif shown:
        say("Brought up to date:", bold=True)
    for chore in shown:
        behind = f", {count(chore.behind, 'paper')} behind" if report.dry_run and chore.behind else ""
        say(f"  {chore.name} ({chore.kind}{behind})")
    if report.put_off:
        advise(f"{count(report.put_off, 'more page waits', 'more pages wait')} for a later run's `upkeep.tokens`.")
    if report.tasks:
        advise("Once the tasks are answered, `researchwiki upkeep --writer agent` goes on.")


def _show(report: UpkeepReport) -> None:
    show_chores(report)
    if not report.allowance_tokens:
        advise("Upkeep is off: `upkeep.tokens` is 0 in config/settings.yaml.")
    elif not (report.chores or report.put_off or report.notes):
        say("Nothing to do: no page is behind, or there is no model to ask.")
    show_problems((), report.notes)
    if report.model_calls:
        say(f"{count(report.model_calls, 'model call')}, {report.cost_usd:.2f} USD.")
