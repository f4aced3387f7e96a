"""`init` and `demo`."""

import os
from pathlib import Path

import click

from researchwiki.cli.common import finish, json_option, progress_display, say
from researchwiki.cli.ingest import show_ingest
from researchwiki.reports import IngestReport, StatusReport
from researchwiki.workspace import Workspace

_folder = click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False))


@click.command()
@_folder
@json_option
@click.pass_obj
def init(workspace: str | None, folder: str | None) -> None:
    """Make a workspace in DIR, or here. No existing file is replaced."""

    def show(report: StatusReport) -> None:
        say(f"The workspace is ready: {report.workspace}")
        say("  1. Put your interests in config/watchlist.json, and your categories in config/settings.yaml.")
        say("  2. Run `researchwiki ingest` there. Set ANTHROPIC_API_KEY first if Claude should write the pages.")
        say(f"  3. In Obsidian, open this folder as a vault: {report.vault}")

    finish(Workspace.init(folder or workspace or os.environ.get("RESEARCHWIKI_WORKSPACE") or ".").status(), show)


@click.command()
@_folder
@json_option
@click.pass_obj
def demo(workspace: str | None, folder: str | None) -> None:
    """Compile invented sample papers into DIR, or ./demo. Needs no key and no network."""
    from researchwiki.pipeline.create import create_demo

    root = Path(folder or workspace or "demo").expanduser().resolve()

    def show(report: IngestReport) -> None:
        show_ingest(report)
        say(f"These papers are invented. In Obsidian, open this folder as a vault first: {root / 'vault'}")

    with progress_display() as progress:
        report = create_demo(root, progress)
    finish(report, show)
