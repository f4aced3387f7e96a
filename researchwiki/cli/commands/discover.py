"""`discover`."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING, Any

import click

from researchwiki.cli.commands.ingest import duration, show_ingest
from researchwiki.cli.common import finish, json_option, open_workspace, progress_display, say, show_problems, warn
from researchwiki.cli.options import batch_option, max_cost_option, writer_option
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.discover.discovery import DiscoverReport, SearchPlan, Suggestion

_NUMBERS = re.compile(r"(\d{1,4})(?:[-–](\d{1,4}))?")


@click.command()
@click.argument("topic", nargs=-1, required=True, metavar="TOPIC")
@click.option(
    "--depth",
    type=click.Choice(["fast", "light", "deep"], case_sensitive=False),
    default="light",
    help="3 searches; 3 and then 2; or three rounds of 3. Default: light.",
)
@click.option("--top", type=click.IntRange(1, 200), default=10, metavar="N", help="Candidates to show. Default: 10.")
@writer_option
@max_cost_option
@batch_option
@click.option("--dry-run", is_flag=True, help="Search with no model and no download. Write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Add all the candidates without asking. The caps still hold.")
@json_option
def discover(topic: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Find arXiv papers on TOPIC by searching and following citations, and add those that you accept.

    Example: researchwiki discover "memory for LLM agents" --depth deep
    """
    from researchwiki.commands.discover.discovery import DiscoverRequest, discovery

    request = DiscoverRequest(" ".join(topic), **options)
    tell = warn if click.get_current_context().meta.get("json") else say
    with discovery(open_workspace().root, request) as found:
        report = found.report
        for line in _plan_lines(report.search):
            tell(line)
        with progress_display() as progress:
            found.search(progress)
        for line in _candidate_lines(report):
            tell(line)
        if not request.dry_run and (accepted := report.candidates if yes else _ask(report.candidates)):
            with progress_display() as progress:
                found.ingest(accepted, progress)
    finish(report, _show_outcome)


def _plan_lines(plan: SearchPlan) -> list[str]:
    return [
        "Plan",
        f"  Sources: {', '.join(plan.sources)}",
        f"  Searches: {', then '.join(map(str, plan.rounds))}. After the first, they come from {plan.queries_by}",
        f"  Time: about {duration(plan.estimated_seconds)} to search",
        f"  Cost: about {plan.estimated_cost_usd:.2f} USD to search, "
        f"and {plan.cost_per_paper_usd:.2f} USD for each of up to {count(plan.most_papers, 'paper')}",
        f"  Files, only after a yes: {', '.join(plan.files)}",
    ]


def _candidate_lines(report: DiscoverReport) -> list[str]:
    lines = ["", f"Searched for: {'; '.join(report.queries)}"] if report.queries else []
    if report.skipped:
        lines.append(f"Skipped {count(len(report.skipped), 'paper')} that the wiki has, or that you removed.")
    if report.candidates and report.plan:
        lines.append(f"Candidates, the best of {count(report.considered, 'paper')}:")
        for number, paper in enumerate(report.candidates, 1):
            lines.append(f"{number:3}. {paper.title}")
            lines.append(f"     {paper.arxiv_id} · {(paper.published_date or '')[:7]} · for {'; '.join(paper.why)}")
        time, cost = duration(report.plan.estimated_seconds), report.plan.estimated_cost_usd
        lines.append(f"Adding them all takes about {time}, and costs about {cost:.2f} USD.")
    return lines


def _ask(candidates: list[Suggestion]) -> list[Suggestion]:
    if not (candidates and sys.stdin.isatty()):
        return []

    def chosen(answer: str) -> list[Suggestion]:
        answer = answer.strip().lower()
        if answer in ("y", "yes", "a", "all"):
            return candidates
        if answer in ("", "n", "no", "none", "q"):
            return []
        numbers: set[int] = set()
        for part in re.split(r"[\s,;]+", re.sub(r"\s*([-–])\s*", r"\1", answer).strip(",;. ")):
            span = _NUMBERS.fullmatch(part)
            if not (span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(candidates)):
                raise click.UsageError(f"Answer yes, no, or numbers from 1 to {len(candidates)}.")
            numbers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
        return [candidates[number - 1] for number in sorted(numbers)]

    answer: list[Suggestion] = click.prompt("Add them? (yes, no, or such as 1 3-5)", "no", value_proc=chosen, err=True)
    return answer


def _show_outcome(report: DiscoverReport) -> None:
    show_problems(report.problems, report.notes)
    if report.cost_usd:
        say(f"The search cost {report.cost_usd:.2f} USD.")
    if report.ingest:
        show_ingest(report.ingest)
    elif report.candidates:
        ids = " ".join(candidate.arxiv_id for candidate in report.candidates)
        say(f"Nothing was added. To add them, pass --yes, or run: researchwiki ingest {ids}")
    elif not report.problems:
        say("Nothing new was found. Try other words, or --depth deep.")
