"""`export`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import finish, json_option, open_workspace, say
from researchwiki.text.plain import count

if TYPE_CHECKING:
    pass


@click.command()
@json_option
def export() -> None:
    """Write export/, the JSON that a dashboard reads."""
    finish(
        open_workspace().export(), lambda report: say(f"Exported {count(report.sources, 'source')} to {report.path}")
    )
