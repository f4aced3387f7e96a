"""`release`."""

import click

from researchwiki.cli.common import finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.reports import ReleaseReport
from researchwiki.text.plain import count


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@json_option
def release(ids: tuple[str, ...]) -> None:
    """Let private sources into the export, the API, MCP and remote models.

    Example: researchwiki release my-draft
    """
    workspace = open_workspace()
    with progress_display() as progress:
        report = workspace.release(ids, progress=progress)
    finish(report, _show)


def _show(report: ReleaseReport) -> None:
    say(f"Released {count(len(report.released), 'source')}.", bold=True)
    if report.released:
        say(f"To have a model write them: researchwiki rewrite {' '.join(report.released)}")
    show_problems(report.problems, (f"{source_id} was not private." for source_id in report.unchanged))
