"""`schedule`."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from researchwiki.cli.commands.ingest import show_ingest
from researchwiki.cli.common import (
    advise,
    finish,
    json_option,
    open_workspace,
    progress_display,
    say,
    show_problems,
    stoppable,
)

if TYPE_CHECKING:
    from researchwiki.commands.schedule.installation import ManagerName, ScheduleReport

_TIME = click.DateTime(["%H:%M", "%H.%M", "%H", "%H:%M:00", "%I:%M%p", "%I:%M %p", "%I%p", "%I %p"])
_PORT = 8765

_manager_option = click.option(
    "--manager",
    type=click.Choice(["launchd", "systemd"], case_sensitive=False),
    help="Default: launchd on macOS, else systemd.",
)


@click.group()
def schedule() -> None:
    """Have the daily run start by itself."""


@schedule.command()
@click.option("--at", type=_TIME, default="08:00", metavar="HH:MM", help="By this computer's clock. Default: 08:00.")
@click.option("--serve", is_flag=True, help="Also keep `serve` running.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help=f"The port for that. Default: {_PORT}.")
@_manager_option
@click.option("--dry-run", is_flag=True, help="Show the files. Write and start nothing.")
@json_option
def install(at: datetime, serve: bool, port: int | None, manager: ManagerName | None, dry_run: bool) -> None:
    """Set up a launchd agent or a systemd user timer for this workspace.

    The keys that are set in this shell are saved to a file outside the workspace, which only you can read.
    """
    from researchwiki.commands.schedule import installation

    port = port or (_PORT if serve else None)
    finish(installation.install(open_workspace().root, at.time(), port, manager, dry_run=dry_run), _show)


@schedule.command()
@_manager_option
@json_option
def status(manager: ManagerName | None) -> None:
    """Show what is scheduled, and check that it can run."""
    from researchwiki.commands.schedule import installation

    finish(installation.status(open_workspace().root, manager), _show)


@schedule.command()
@_manager_option
@json_option
@click.pass_obj
def remove(named: str | None, manager: ManagerName | None) -> None:
    """Stop the jobs, and delete their files and the saved keys. With -w, the workspace may be gone already."""
    from researchwiki.commands.schedule import installation

    root = Path(named).expanduser().resolve() if named else open_workspace().root
    finish(installation.remove(root, manager), _show)


@schedule.command()
@click.option("--env-file", type=click.Path(path_type=Path), metavar="FILE", help="NAME=value lines, such as keys.")
@json_option
def run(env_file: Path | None) -> None:
    """What the timer starts: `ingest`, which waits for the network and shows a failure on the home page."""
    from researchwiki.commands.schedule.unattended import run_unattended

    root = open_workspace().root
    with stoppable(), progress_display() as progress:
        report = run_unattended(root, env_file and env_file.expanduser(), progress)
    finish(report, show_ingest)


def _show(report: ScheduleReport) -> None:
    for path, text in report.planned.items():
        say(f"Would write {path}:", bold=True)
        for line in text.expandtabs(2).splitlines():
            say(f"  {line}")
    for job in report.jobs:
        what = f"Every day at {job.at}" if job.at else "The API" if "serve" in job.command else job.name
        say(f"{what}, by {report.manager}: {'on' if job.active else 'off'}", bold=True)
        for path in job.files:
            say(f"  File: {path}")
        say(f"  Log: {job.log}")
    if report.variables:
        say(
            f"{'Would save' if report.planned else 'Saved'} in {report.environment_file}: {', '.join(report.variables)}"
        )
    if report.last_run:
        say(f"Last run: {report.last_run}")
    for path in report.removed:
        say(f"Deleted {path}")
    if not (report.planned or report.jobs or report.removed):
        advise("Nothing is scheduled for this workspace. `researchwiki schedule install` sets up the daily run.")
    show_problems(report.problems, report.notes)
