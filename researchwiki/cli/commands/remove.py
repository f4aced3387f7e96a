"""`remove`."""

import click

from researchwiki.cli.common import finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.reports import RemoveReport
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
