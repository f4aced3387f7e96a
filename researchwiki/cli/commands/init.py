"""`init`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import finish, json_option, say
from researchwiki.cli.options import folder_argument

if TYPE_CHECKING:
    from researchwiki.reports import StatusReport


@click.command()
@folder_argument
@json_option
@click.pass_obj
def init(workspace: str | None, folder: str | None) -> None:
    """Make a workspace in DIR, or here. No existing file is replaced."""
    from researchwiki.workspace import Workspace

    def show(report: StatusReport) -> None:
        say(f"The workspace is ready: {report.workspace}")
        say("  1. Put your interests in config/watchlist.json, and your categories in config/settings.yaml.")
        say("  2. Run `researchwiki ingest` there. Set ANTHROPIC_API_KEY first if Claude should write the pages.")
        say(f"  3. In Obsidian, open this folder as a vault: {report.vault}")

    finish(Workspace.init(folder or workspace or os.environ.get("RESEARCHWIKI_WORKSPACE") or ".").status(), show)
