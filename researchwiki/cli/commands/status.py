"""`status`."""

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, say, show_problems
from researchwiki.reports import StatusReport
from researchwiki.text.plain import count


@click.command()
@click.option("--dismiss", is_flag=True, help="Clear the failures that are shown, without doing their work.")
@json_option
def status(dismiss: bool) -> None:
    """Show what the wiki holds, what waits, what failed, and what was spent."""
    finish(open_workspace().status(dismiss=dismiss), _show)


def _show(report: StatusReport) -> None:
    say(report.topic, bold=True)
    say(f"Vault: {report.vault}")
    writers = ", ".join(f"{total} {writer}" for writer, total in report.writers.items())
    sources = count(report.total_sources, "source") + (f" ({writers})" if writers else "")
    say(f"{sources}, {count(report.total_wiki_pages, 'page')}")
    say(
        f"Writer: {report.writer}. Spent this month: {report.spent_this_month_usd:.2f} of {report.month_cap_usd:g} USD."
    )
    advise(f"Last run: {report.last_run}" if report.last_run else "No run yet. Start with `researchwiki ingest`.")
    _show_coverage(report)
    if report.pending:
        say(f"Waiting for a PDF or a model in a later run: {count(report.pending, 'source')}.")
    if report.waiting_tasks:
        advise(f"Waiting for your agent: {count(report.waiting_tasks, 'task')}. See `researchwiki tasks list`.")
    if report.held_back:
        advise(f"Held back: {count(report.held_back, 'statement')}. See `researchwiki review --all`.")
    failed = {problem.message for problem in report.last_run_problems}
    show_problems(problem for problem in report.needs_attention if problem.message not in failed)
    for failure in report.failures:
        advise(f"{failure.summary} ({failure.started}):", bold=True)
        show_problems(failure.problems)
    if report.failures:
        advise("A failure stands until its work is done, or you run `researchwiki status --dismiss`.")


def _show_coverage(report: StatusReport) -> None:
    from researchwiki.feed.announcements import day_range

    if report.covered_through:
        since = f", starting with the announcement of {report.covered_from}" if report.covered_from else ""
        say(f"arXiv is covered through {report.covered_through}{since}.")
    if report.not_covered:
        advise(f"Not covered yet: {day_range(report.not_covered)}. `researchwiki ingest` catches up.")
    checks = {"new versions": report.versions_checked, "retractions": report.retractions_checked}
    if made := [f"for {what} on {day}" for what, day in checks.items() if day]:
        say(f"Last checked {', and '.join(made)}.")
    if flagged := [
        f"{report.states[state]:,} {state}" for state in ("withdrawn", "retracted") if state in report.states
    ]:
        say(f"Sources that no longer stand: {', '.join(flagged)}.")
