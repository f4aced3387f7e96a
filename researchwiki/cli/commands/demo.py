"""`demo`."""

from pathlib import Path

import click

from researchwiki.cli.commands.ingest import show_ingest
from researchwiki.cli.common import finish, json_option, progress_display, say
from researchwiki.cli.options import folder_argument
from researchwiki.reports import IngestReport


@click.command()
@folder_argument
@json_option
@click.pass_obj
def demo(workspace: str | None, folder: str | None) -> None:
    """Compile invented sample papers into DIR, or ./demo. Needs no key and no network."""
    from researchwiki.commands.demo.demo_workspace import create_demo

    root = Path(folder or workspace or "demo").expanduser().resolve()

    def show(report: IngestReport) -> None:
        show_ingest(report)
        say(f"These papers are invented. In Obsidian, open this folder as a vault first: {root / 'vault'}")

    with progress_display() as progress:
        report = create_demo(root, progress)
    finish(report, show)
