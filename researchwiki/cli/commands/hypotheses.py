"""`hypotheses`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import finish, json_option, open_workspace, place_of, say

if TYPE_CHECKING:
    from researchwiki.commands.hypotheses import HypothesesReport, Statement


@click.command()
@click.argument("concept")
@click.argument("other", required=False)
@click.option("--hops", type=click.IntRange(2, 3), default=3, metavar="N", help="The longest chain: 2, or 3.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=5, metavar="N", help="The most chains to show. Default: 5."
)
@json_option
def hypotheses(concept: str, other: str | None, hops: int, limit: int) -> None:
    """Chain claims of several papers, from CONCEPT to OTHER or to what no paper links it with. None is a finding.

    Example: researchwiki hypotheses "self-consistency" "tool use"
    """
    from researchwiki.commands.hypotheses import hypotheses

    finish(hypotheses(open_workspace().root, concept, other, hops, limit), _show)


def _show(report: HypothesesReport) -> None:
    if report.stated:
        say(f"A paper links {' and '.join(report.concepts)} by itself, so no chain is needed:", bold=True)
    elif report.hypotheses:
        say("Investigative hypotheses. Each hop is a checked claim, and no paper makes the chain.", dim=True)
    else:
        say(f"No {'open ' * bool(report.blocked)}chain leads from {' to '.join(report.concepts)}.")
    for statement in report.stated:
        _show_statement(statement)
    for number, chain in enumerate(report.hypotheses, 1):
        say()
        say(f"{number}. {' → '.join(chain.concepts)}? (score {chain.score / 1000:.2f})", bold=True)
        for hop in chain.hops:
            _show_statement(hop)
    for chain in report.blocked:
        if chain.blocked_by:
            say()
            say(f"Blocked by a null result: {' → '.join(chain.concepts)}", fg="yellow")
            _show_statement(chain.blocked_by)


def _show_statement(statement: Statement) -> None:
    say(f"   {statement.text}")
    say(f"     {statement.title} · {place_of(statement.evidence[0])}", dim=True)
