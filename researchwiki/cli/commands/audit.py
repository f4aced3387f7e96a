"""`audit`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.cli.options import max_cost_option, writer_option
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.audit.receipts import AuditReport

_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@click.argument("drafts", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option("--bib", multiple=True, type=_FILE, help="A bibliography, besides those that the draft names.")
@click.option("--strict", is_flag=True, help="Fail on every verdict but VALID.")
@writer_option
@max_cost_option
@json_option
def audit(drafts: tuple[str, ...], **options: Any) -> None:
    """Check each citation of a Markdown or LaTeX draft against the full text of its source.

    The receipts go beside the draft, which is never changed. Exit status 1 means ADJUST, INVALID, UNKNOWN or RETRACTED.
    """
    workspace = open_workspace()
    with progress_display() as progress:
        report = workspace.audit(drafts, progress=progress, **options)
    finish(report, _show)


def _show(report: AuditReport) -> None:
    from researchwiki.commands.audit.receipt_file import quoted
    from researchwiki.commands.audit.receipts import FAULTS

    for receipt in report.receipts:
        if receipt.verdict == "VALID":
            continue
        place = f"{os.path.relpath(receipt.file)}:{receipt.line}"
        say(f"{place}: {receipt.verdict} {receipt.citation}", fg="red" if receipt.verdict in FAULTS else "yellow")
        say(f"  you:   {receipt.sentence}")
        for item in [item for item in receipt.evidence if item.decisive] or receipt.evidence:
            page = f" ({item.place})" if item.place else ""
            say(f"  paper: {quoted(item)}{page}")
        advise(f"  why:   {'; '.join(receipt.reasons)}")
        say()
    tally = ", ".join(f"{number} {verdict}" for verdict, number in sorted(report.counts.items()))
    say(f"{count(len(report.receipts), 'citation')}{': ' * bool(tally)}{tally}.", bold=True)
    show_problems((), report.notes)
    if report.cost_usd:
        say(f"Cost: {report.cost_usd:.4f} USD.")
    for file in report.files:
        say(f"Receipts: {os.path.relpath(file)}")
