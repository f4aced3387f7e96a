"""`standing`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import finish, json_option, open_workspace, say
from researchwiki.search.query_result import FLAGGED

if TYPE_CHECKING:
    from researchwiki.commands.standing import StandingReport

_WORDS = {
    "too_few": "too few papers to tell a trend",
    "critic": "a critic",
    "reader": "you",
    "independent_paper": "an independent paper",
    "peer_review": "peer review",
    "null_result": "has a null result",
}


@click.command()
@click.argument("name", metavar="ID")
@json_option
def standing(name: str) -> None:
    """Show the claims of a source, or one claim, with their support over time and who has checked them.

    Example: researchwiki standing 2210.03629
    """
    from researchwiki.commands.standing import standing

    finish(standing(open_workspace().root, name), _show)


def _show(report: StandingReport) -> None:
    say(f"[{report.state.upper()}] {report.title}" if report.state in FLAGGED else report.title, bold=True)
    for claim in report.claims:
        say()
        say(f"{claim.id}  {claim.text}")
        checks = ", ".join(_WORDS.get(check, check) for check in claim.checked_by) or "nobody"
        say(
            f"  Support {claim.support / 1000:.2f}, {_WORDS.get(claim.trend, claim.trend)}. Checked by {checks}.",
            dim=True,
        )
        for point in claim.history:
            stance = _WORDS.get(point.stance, point.stance)
            say(f"  {point.date:10}  {point.support / 1000:.2f}  {point.source} {stance}")
    if not report.claims:
        say("It has no claims yet.")
