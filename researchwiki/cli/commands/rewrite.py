"""`rewrite`."""

import sys
from typing import Any

import click

from researchwiki.cli.common import finish, json_option, open_workspace, progress_when_needed, say, show_problems, warn
from researchwiki.cli.options import batch_option, figures_option, max_cost_option, writer_option
from researchwiki.reports import RewriteReport
from researchwiki.text.plain import count

_LISTED = 50


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--stale", is_flag=True, expose_value=False, help="The stale records. The default when no ID is given.")
@click.option("--reparse", is_flag=True, help="Parse the originals again and move the evidence, with no model.")
@click.option("--html", is_flag=True, help="As --reparse, but first ask arXiv for the HTML of papers that lack it.")
@click.option("--check", is_flag=True, help="Only have a critic read the records that have had none.")
@writer_option
@max_cost_option
@batch_option
@figures_option
@click.option("--dry-run", is_flag=True, help="Show why each is stale and what it would cost. Change nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending. The caps still hold.")
@json_option
def rewrite(ids: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Write the named records, or the stale ones, again with today's writer and prompts."""

    def confirm(plan: RewriteReport) -> bool:
        if yes or not plan.estimated_cost_usd or not sys.stdin.isatty():
            return True
        for line in _plan_lines(plan):
            warn(line)
        return click.confirm("Go ahead?", err=True)

    workspace = open_workspace()
    with progress_when_needed() as progress:
        report = workspace.rewrite(ids, confirm=confirm, progress=progress, **options)
    finish(report, _show_rewrite)


def _plan_lines(plan: RewriteReport) -> list[str]:
    lines = [f"{record.id}: {'; '.join(record.reasons)}" for record in plan.records[:_LISTED]]
    return [*lines, f"{count(len(plan.records), 'record')} to write, for about {plan.estimated_cost_usd:.2f} USD."]


def _show_rewrite(report: RewriteReport) -> None:
    if report.records:
        for line in _plan_lines(report):
            say(line)
    elif not (report.waiting or report.updated):
        say("No record is stale.")
    if report.dry_run:
        if report.waiting:
            say(f"In a batch already: {count(len(report.waiting), 'source')}.")
        say("Nothing was written.")
    elif report.updated or report.cost_usd:
        say(f"Wrote {count(len(report.updated), 'record')}, for {report.cost_usd:.2f} USD.")
    show_problems(report.problems, report.notes)
