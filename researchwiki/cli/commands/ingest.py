"""`ingest`."""

from datetime import datetime
from typing import Any

import click

from researchwiki.cli.commands.upkeep import show_chores
from researchwiki.cli.common import finish, json_option, open_workspace, progress_display, say, show_problems, stoppable
from researchwiki.cli.options import DATE, batch_option, figures_option, max_cost_option, writer_option
from researchwiki.reports import IngestReport, Plan, SourceSummary
from researchwiki.text.plain import count

_LISTED = 30


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--top", type=click.IntRange(min=0), metavar="N", help="Papers for each announcement day. Default: 25.")
@click.option("--query", metavar="TEXT", help="Search arXiv for this, in place of the daily feed.")
@click.option("--from", "date_from", type=DATE, metavar="DATE", help="Papers submitted on or after this day.")
@click.option("--to", "date_to", type=DATE, metavar="DATE", help="Papers submitted on or before this day.")
@click.option(
    "--zotero",
    is_flag=False,
    flag_value="",
    metavar="[COLLECTION]",
    help="Take what is new or changed in the running Zotero, or in one collection.",
)
@click.option("--readwise", is_flag=True, help="Take what is new or changed in Readwise.")
@click.option(
    "--with", "parts", multiple=True, metavar="PART", help="A supplement, folder, repository or dataset of the SOURCE."
)
@click.option("--without", multiple=True, metavar="NAME", help="Take this part out of the SOURCE's bundle.")
@click.option("--notebooklm", is_flag=True, help="The files are what NotebookLM wrote: keep them, and never cite them.")
@writer_option
@max_cost_option
@batch_option
@figures_option
@click.option("--private", is_flag=True, help="Keep these sources from the export and from remote models.")
@click.option("--dry-run", is_flag=True, help="Show the picks, files, time and cost. Write nothing.")
@click.option("--yes", "-y", is_flag=True, expose_value=False, help="Ask nothing. The spending caps still hold.")
@json_option
def ingest(sources: tuple[str, ...], date_from: datetime | None, date_to: datetime | None, **options: Any) -> None:
    """Add today's best arXiv papers, or each SOURCE.

    A SOURCE is an arXiv id, a DOI, a web page, a YouTube video, a GitHub repository, a PDF, a note, a transcript, a
    BibTeX, RIS, CSL-JSON or Readwise export, or a folder of them. With none, the vault's inbox folder is taken too.

    Example: researchwiki ingest 2210.03629 ~/Papers
    """
    workspace = open_workspace()
    with stoppable(), progress_display() as progress:
        report = workspace.ingest(
            sources,
            date_from=date_from and date_from.date(),
            date_to=date_to and date_to.date(),
            progress=progress,
            **options,
        )
    finish(report, show_ingest)


def show_ingest(report: IngestReport) -> None:
    if report.plan:
        _show_plan(report.plan, report.writer)
    else:
        _show_sources("Added", report.added)
        _show_sources("Updated", report.updated)
    if report.unchanged:
        say(f"Already in the wiki: {count(len(report.unchanged), 'source')}.")
    elif not (report.plan or report.added or report.updated or report.problems or report.tasks):
        considered = f" None of the {count(report.considered, 'new paper')} was picked." if report.considered else ""
        say(f"Nothing new.{considered}")
    if report.upkeep:
        show_chores(report.upkeep)
    show_problems(report.problems, report.notes)
    if report.model_calls:
        say(f"{count(report.model_calls, 'model call')}, {report.cost_usd:.2f} USD.")
    elif any(source.writer for source in report.added) and report.writer == "extractive":
        say("No model was asked, so the pages hold the papers' own words. With no API key, try --writer agent.")
    if report.digest_link:
        say(f"Digest: {report.digest_link}")


def _show_sources(verb: str, sources: list[SourceSummary]) -> None:
    if sources:
        say(f"{verb} {count(len(sources), 'source')}:", bold=True)
    for source in sources[:_LISTED]:
        say(f"  {source.title}")
    if len(sources) > _LISTED:
        say(f"  and {len(sources) - _LISTED} more")


def _show_plan(plan: Plan, writer: str) -> None:
    say(f"Dry run: nothing was written. A run would take {count(len(plan.picks), 'source')}.", bold=True)
    for pick in plan.picks:
        say(f"  {pick.arxiv_id or ''} {pick.title}")
        if pick.why:
            say(f"      {f'score {pick.score:g}: ' if pick.score else ''}{'; '.join(pick.why)}")
    if plan.files:
        say("It would write:", bold=True)
        for path in plan.files:
            say(f"  {path}")
    time = duration(plan.estimated_seconds)
    say(f"Likely time: {time}. Likely cost with the {writer} writer: {plan.estimated_cost_usd:.2f} USD.")


def duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds > 100 else f"{seconds:.0f} seconds"
