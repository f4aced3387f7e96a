"""`eval`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.cli.options import max_cost_option, writer_option
from researchwiki.errors import InvalidRequest
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.eval.calibration import CalibrationReport
    from researchwiki.commands.eval.page_scores import PagesReport, Shares
    from researchwiki.commands.eval.statement_scores import StatementsReport
    from researchwiki.settings.writer_names import WriterName

_LISTED = 20
_BAR = 20


@click.group()
def eval() -> None:
    """Score the checks or the pages, to try a new prompt or a cheaper model."""


@eval.command()
@click.argument("file", type=click.Path(path_type=Path))
@writer_option
@max_cost_option
@json_option
def statements(file: Path, writer: WriterName | None, max_cost: float | None) -> None:
    """Score both halves of the check on labelled statements. --writer names the critic.

    Each line of FILE is a JSON object with `text`, `quotes`, `true` and, if you like, a `source` of this wiki.
    """
    from researchwiki.commands.eval.statement_scores import eval_statements

    root = open_workspace().root
    with progress_display() as progress:
        report = eval_statements(root, file.expanduser(), writer, max_cost, progress)
    finish(report, _show_statements)


@eval.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--repeats", type=click.IntRange(1, 20), metavar="N", help="Readings of each page. Default: 2.")
@writer_option
@max_cost_option
@json_option
def pages(ids: tuple[str, ...], repeats: int | None, writer: WriterName | None, max_cost: float | None) -> None:
    """Have a judge score the named pages, or the newest. --writer names the judge.

    It exits with 1 if a share misses its threshold under `eval` in the settings.
    """
    from researchwiki.commands.eval.page_scores import eval_pages

    root = open_workspace().root
    with progress_display() as progress:
        report = eval_pages(root, ids, repeats, writer, max_cost, progress)
    finish(report, _show_pages)


@eval.command()
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Draw the plot in this SVG file.")
@json_option
def calibration(output: Path | None) -> None:
    """Set the claims' scores and the critic's verdicts against your decisions in review."""
    from researchwiki.commands.eval.calibration import eval_calibration
    from researchwiki.commands.eval.reliability_plot import reliability_plot
    from researchwiki.store.files import write_file

    if output and output.suffix.lower() != ".svg":
        raise InvalidRequest("The plot is drawn as SVG.", "Give the file a name that ends in .svg.")
    report = eval_calibration(open_workspace().root)
    if output:
        write_file(output.expanduser().resolve(), reliability_plot(report))
    finish(report, _show_calibration)


def _show_calibration(report: CalibrationReport) -> None:
    from researchwiki.commands.eval.calibration import FEWEST_DECISIONS, MOST_ECE

    for name, found in (("Claim scores", report.scores), ("The critic's verdicts", report.critic)):
        figures = f", Brier score {found.brier:.3f}, ECE {found.ece:.3f}" if found.decisions else ""
        say(f"{name}: {count(found.decisions, 'decision')}{figures}", bold=True)
        for each in found.bins:
            bar = ("█" * round(_BAR * each.held)).ljust(_BAR, "·")
            say(f"  forecast {each.forecast:.2f} {bar} {each.held:.2f} accepted, of {each.decisions}")
        if found.verdict == "too_few":
            say(f"  Too few decisions to tell. It takes {FEWEST_DECISIONS}.")
        elif found.verdict == "miscalibrated":
            say(f"  warning: the ECE is above {MOST_ECE}, so these are a poor guide to what you accept.", fg="yellow")
    if report.scores.verdict == "too_few":
        advise("`researchwiki standing SOURCE` lists a source's claims with their ids.")
        advise("Decide with `researchwiki review accept ID` or `researchwiki review dismiss ID`.")


def _show_statements(report: StatementsReport) -> None:
    true, false = report.true_statements, report.false_statements
    say("Code's half alone:", bold=True)
    say(f"  true statements refused: {_of(report.true_refused_by_code, true)}")
    say(f"  false statements refused: {_of(report.false_refused_by_code, false)}")
    if report.tasks or report.problems:
        say("The critic has not read them all, so there is no score for both halves yet.")
    else:
        say(f"With {report.judged_by}:", bold=True)
        say(f"  true statements withheld or reworded: {_of(report.true_withheld, true)}")
        say(f"  false statements published: {_of(report.false_published, false)}")
        wrong = [item for item in report.items if item.true != item.published]
        for item in wrong[:_LISTED]:
            say(f"withheld: {item.text} ({'; '.join(item.reasons)})" if item.true else f"published: {item.text}")
        if wrong[_LISTED:]:
            say(f"and {len(wrong) - _LISTED} more, which --json lists.")
    _show_ending(report)


def _show_pages(report: PagesReport) -> None:
    if not report.tasks:
        for page in report.pages:
            say(f"{page.id}: {_shares(page.shares)}", bold=True)
            for name, texts in (
                ("missed", page.missed),
                ("qualifier lost", page.lost_qualifiers),
                ("invented", page.invented),
            ):
                for text in texts:
                    say(f"  {name}: {text}")
        if report.pages:
            say(
                f"{count(len(report.pages), 'page')}, judged by {report.judged_by}: {_shares(report.shares)}", bold=True
            )
        for number, shares in enumerate(report.repeats if report.repeats[1:] else (), 1):
            say(f"  reading {number}: {_shares(shares)}")
    for failure in report.failed:
        advise(f"failed: {failure}", fg="red")
    _show_ending(report)


def _show_ending(report: StatementsReport | PagesReport) -> None:
    show_problems(report.problems)
    if report.cost_usd:
        say(f"Cost: {report.cost_usd:.2f} USD.")


def _of(part: int, total: int) -> str:
    return f"{part} of {total}" + (f" ({part / total:.1%})" if total else "")


def _shares(shares: Shares) -> str:
    named = {
        "recall": shares.recall,
        "qualifiers kept": shares.qualifiers,
        "null results": shares.null_results,
        "invention": shares.invention,
    }
    return ", ".join(f"{name} {share:.0%}" for name, share in named.items() if share is not None)
