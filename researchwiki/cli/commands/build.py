"""`build`."""

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.reports import BuildReport
from researchwiki.text.plain import count


@click.command()
@click.option("--restore", multiple=True, metavar="ID", help="Bring back a page that you deleted, or `all`.")
@json_option
def build(restore: tuple[str, ...]) -> None:
    """Render the vault and the export again. Needs no network and no model."""
    workspace = open_workspace()
    with progress_display() as progress:
        report = workspace.build(restore=restore, progress=progress)
    finish(report, _show_build)


def _show_build(report: BuildReport) -> None:
    say(f"The wiki has {count(report.sources, 'source')} and {count(report.pages, 'page')}.")
    say(f"{count(len(report.written), 'page')} changed.")
    if report.deleted_by_reader:
        deleted = count(len(report.deleted_by_reader), "page stays", "pages stay")
        advise(f"{deleted} deleted. `researchwiki build --restore all` brings back what you deleted.")
    show_problems(report.problems, report.notes)
