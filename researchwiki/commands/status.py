"""`status`: where the workspace stands."""

from datetime import date
from pathlib import Path

from researchwiki.build.pages.failure_callouts import ending, run_name
from researchwiki.commands.tasks import open_tasks
from researchwiki.domain.run import Failure
from researchwiki.feed.feed_files import read_rechecks, read_state
from researchwiki.reports import FailedRun, Problem, StatusReport, no_progress
from researchwiki.settings.routing import writer_name
from researchwiki.store import source_table
from researchwiki.store.call_log import CallLog
from researchwiki.store.stamps import stamps_under
from researchwiki.store.stores import reading


def status(root: Path, *, dismiss: bool = False) -> StatusReport:
    if dismiss:
        _dismiss(root)
    with reading(root) as stores:
        catalog, layout = stores.catalog, stores.layout
        standing = stores.runs.failures.standing()
        last, failures = stores.runs.last_started(standing), list(map(_failed_run, standing))
        feed, rechecks = read_state(layout.feed), read_rechecks(layout.feed)
        waiting = source_table.ids_needing_attention(catalog)
        changes = {source_id: stores.library.source(source_id).history[-1] for source_id in waiting}
        return StatusReport(
            workspace=str(root),
            vault=str(layout.vault),
            topic=stores.settings.topic,
            writer=writer_name(stores.settings),
            total_sources=source_table.source_count(catalog),
            total_wiki_pages=len(stamps_under(layout.vault / "wiki", (".md",))),
            states=source_table.counts_by_state(catalog),
            writers=source_table.counts_by_writer(catalog),
            pending=len(stores.library.due(date.max)),
            held_back=sum(source_table.held_back_counts(catalog).values()),
            needs_attention=[
                *(Problem(source_id, error.message, error.hint) for source_id, error in stores.library.damaged.items()),
                *(Problem(source_id, change.reason, change.remedy) for source_id, change in changes.items()),
            ],
            last_run=last.isoformat() if last else None,
            last_run_problems=[problem for failure in failures for problem in failure.problems],
            covered_from=_text(feed.coverage.since if feed.coverage else None),
            covered_through=_text(feed.coverage.through if feed.coverage else None),
            not_covered=[str(day) for day in feed.not_covered(stores.clock.now())],
            versions_checked=_text(rechecks.versions.day),
            retractions_checked=_text(rechecks.notices.day),
            spent_this_month_usd=round(CallLog(layout.audit, stores.clock).spent_this_month(), 4),
            month_cap_usd=stores.settings.budget.month_usd,
            waiting_tasks=len(open_tasks(stores)),
            outcome=failures[0].outcome if failures else "done",
            failures=failures,
        )


def _dismiss(root: Path) -> None:
    from researchwiki.build.steps import compile_wiki
    from researchwiki.build.writing import writing

    with writing(root) as stores:
        stores.runs.failures.dismiss()
        compile_wiki(stores, no_progress)


def _failed_run(failure: Failure) -> FailedRun:
    problems = [Problem(trouble.subject, trouble.message, trouble.hint) for trouble in failure.troubles]
    summary = f"{run_name(failure)} {ending(failure)}"
    return FailedRun(failure.command, failure.started.isoformat(), failure.outcome, summary, problems)


def _text(day: date | None) -> str | None:
    return day.isoformat() if day else None
