"""`standing`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import (
    finish,
    json_option,
    open_workspace,
    place_of,
    progress_when_needed,
    say,
    show_problems,
)
from researchwiki.cli.options import max_cost_option, writer_option
from researchwiki.search.query_result import FLAGGED

if TYPE_CHECKING:
    from researchwiki.commands.standing import StandingReport
    from researchwiki.settings.writer_names import WriterName

_WORDS = {
    "too_few": "too few papers to tell a trend",
    "critic": "a critic",
    "reader": "you",
    "independent_paper": "an independent paper",
    "peer_review": "peer review",
    "agrees": "Agrees",
    "disputes": "Disputes it",
    "null_result": "Finds no effect",
}


@click.command()
@click.argument("name", metavar="ID")
@writer_option
@max_cost_option
@json_option
def standing(name: str, writer: WriterName | None, max_cost: float | None) -> None:
    """Show the claims of a source, or one claim, with their support over time and who has checked them.

    For one claim, a model reads what other papers found, and the result is stored.

    Example: researchwiki standing 2210.03629
    """
    from researchwiki.commands.standing import standing

    root = open_workspace().root
    with progress_when_needed() as progress:
        report = standing(root, name, writer, max_cost, progress)
    finish(report, _show)


def _show(report: StandingReport) -> None:
    if report.tasks:
        return
    say(f"[{report.state.upper()}] {report.title}" if report.state in FLAGGED else report.title, bold=True)
    for claim in report.claims:
        say()
        say(f"{claim.id}  {claim.text}")
        checks = ", ".join(_WORDS.get(check, check) for check in claim.checked_by) or "nobody"
        trend = _WORDS.get(claim.trend, claim.trend)
        support = claim.history[-1].support if claim.history else claim.support
        on_page = "" if support == claim.support else f" ({claim.support / 1000:.2f} on its page)"
        say(f"  Support {support / 1000:.2f}{on_page}, {trend}. Checked by {checks}.", dim=True)
        for point in claim.history:
            say(f"  {point.date:10}  {point.support / 1000:.2f}  {_WORDS[point.stance]}: {point.text}")
            for place in dict.fromkeys(map(place_of, point.evidence)):
                say(f"    {report.titles.get(point.source, point.source)} · {place}", dim=True)
    if not report.claims:
        say("It has no claims yet.")
    if report.judged_by:
        cost = f" Cost: {report.cost_usd:.4f} USD." if report.cost_usd else ""
        has_found = any(point.judged_by for claim in report.claims for point in claim.history)
        outcome = "" if has_found else ", and has nothing to add"
        say(f"{report.judged_by} read the nearest passages of other papers{outcome}.{cost}", dim=True)
    show_problems(report.problems, report.notes)
