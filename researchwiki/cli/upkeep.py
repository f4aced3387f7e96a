"""`remove` and `rewrite`."""

import sys
from typing import Any

import click

from researchwiki.cli.common import finish, json_option, open_workspace, progress_display, say, show_problems, warn
from researchwiki.cli.ingest import max_cost_option, writer_option
from researchwiki.reports import RemoveReport, RewriteReport
from researchwiki.text.plain import count

_LISTED = 50


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--run", metavar="RUN", help="Take out what this ingest added. Run ids are in log.md; `last` is the newest."
)
@click.option("--dry-run", is_flag=True, help="Show what would go. Change nothing.")
@click.option("--yes", "-y", is_flag=True, expose_value=False, help="Ask nothing.")
@json_option
def remove(ids: tuple[str, ...], run: str | None, dry_run: bool) -> None:
    """Take sources out. The feed will not bring them back, and pages with your words are archived.

    An ID is a source's id, arXiv id, DOI or title.

    Example: researchwiki remove 1706.03762
    """
    workspace = open_workspace()
    with progress_display() as progress:
        report = workspace.remove(ids, run=run, dry_run=dry_run, progress=progress)
    finish(report, _show_removal)


def _show_removal(report: RemoveReport) -> None:
    say(f"{'Would remove' if report.dry_run else 'Removed'} {count(len(report.removed), 'source')}.", bold=True)
    for source_id in report.removed[:_LISTED]:
        say(f"  {source_id}")
    show_problems(report.problems, (f"Kept with your work, as {path}" for path in report.archived))


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--stale", is_flag=True, expose_value=False, help="The stale records. The default when no ID is given.")
@click.option("--reparse", is_flag=True, help="Parse the originals again and move the evidence, with no model.")
@writer_option
@max_cost_option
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
    with progress_display() as progress:
        report = workspace.rewrite(ids, confirm=confirm, progress=progress, **options)
    finish(report, _show_rewrite)


def _plan_lines(plan: RewriteReport) -> list[str]:
    lines = [f"{record.id}: {'; '.join(record.reasons)}" for record in plan.records[:_LISTED]]
    return [*lines, f"{count(len(plan.records), 'record')} to write, for about {plan.estimated_cost_usd:.2f} USD."]


def _show_rewrite(report: RewriteReport) -> None:
    for line in _plan_lines(report) if report.records else ["No record is stale."]:
        say(line)
    if report.dry_run:
        say("Nothing was written.")
    elif report.records:
        say(f"Wrote {count(len(report.updated), 'record')}, for {report.cost_usd:.2f} USD.")
    show_problems(report.problems, report.notes)
