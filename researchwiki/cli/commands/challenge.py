"""`challenge`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import (
    advise,
    finish,
    json_option,
    open_workspace,
    place_of,
    progress_when_needed,
    say,
    show_problems,
)
from researchwiki.cli.options import lexical_option, max_cost_option, writer_option
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.challenge.run_challenge import ChallengeReport
    from researchwiki.search.query_result import AnswerEvidence
    from researchwiki.settings.writer_names import WriterName


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@lexical_option
@writer_option
@max_cost_option
@json_option
def challenge(words: tuple[str, ...], lexical: bool, writer: WriterName | None, max_cost: float | None) -> None:
    """Find the strongest evidence in the wiki against a sentence, or against the claim with this id.

    Example: researchwiki challenge "Retrieving more documents gives better answers"
    """
    from researchwiki.commands.challenge import run_challenge

    root = open_workspace().root
    with progress_when_needed() as progress:
        report = run_challenge.challenge(root, " ".join(words), writer, max_cost, lexical, progress)
    finish(report, _show)


def _show(report: ChallengeReport) -> None:
    if report.tasks:
        return
    say(f"Claim: {report.claim}", bold=True)
    for number, objection in enumerate(report.against, 1):
        say()
        say(f"{number}. {objection.kind.replace('_', ' ').capitalize()}: {objection.text}")
        _show_places(report, objection.evidence)
    say()
    if report.would_settle:
        say(f"What would settle it, as the model suggests: {report.would_settle}")
    if not report.sources_read:
        say("No passage in the wiki was found to bear on it.")
    elif not report.judged_by:
        advise("No model judged it. These are the nearest limits and results, which may not speak against it:")
    elif not report.against:
        say("No objection passed the check." if report.withheld else "No evidence against it was found in the wiki.")
    for passage, quotation in zip(report.passages, report.quotations, strict=True):
        say()
        say(f"“{quotation}”")
        _show_places(report, passage)
    if report.judged_by:
        cost = f" Cost: {report.cost_usd:.4f} USD." if report.cost_usd else ""
        say(f"{report.judged_by} read passages of {count(len(report.sources_read), 'source')}.{cost}", dim=True)
    show_problems(report.problems, report.notes)


def _show_places(report: ChallengeReport, evidence: list[AnswerEvidence]) -> None:
    for line in dict.fromkeys(f"   {report.sources_read[item.source]} · {place_of(item)}" for item in evidence):
        say(line, dim=True)
