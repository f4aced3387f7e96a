"""What every command that writes sources does around that work: begin the run, and then record, compile and report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import quote

from researchwiki.build.pages.digests import digest_id
from researchwiki.build.steps import compile_wiki
from researchwiki.domain.run import Run
from researchwiki.ingest.attempt import Attempt, trouble_of
from researchwiki.ingest.author import Author
from researchwiki.ingest.claim_comparison import compare_claims
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.scheduler import Scheduler
from researchwiki.reports import IngestReport, Progress, SourceSummary
from researchwiki.search.embedding.new_sources import embed_sources
from researchwiki.store.call_log import CallLog
from researchwiki.store.listings import digest_days
from researchwiki.store.page_table import page_path
from researchwiki.store.run_journal import begin_run, end_run
from researchwiki.store.stores import Stores


@contextmanager
def running(
    attempt: Attempt,
    run: Run,
    registrar: Registrar,
    author: Author,
    call_log: CallLog,
    report: IngestReport,
    progress: Progress,
) -> Iterator[Scheduler]:
    """Gives the block a scheduler, and fills in the report after it. An error leaves the run for the next to finish."""
    stores = registrar.stores
    begin_run(stores, run)
    scheduler = Scheduler(registrar, author, call_log, progress)
    yield scheduler

    report.problems += scheduler.problems
    report.notes += compare_claims(stores, author.models, progress)
    report.tasks = author.models.left
    report.model_calls, report.cost_usd = author.calls, round(author.spent_usd, 6)
    stored = end_run(
        stores,
        run,
        run.replace(
            added=tuple(scheduler.added),
            updated=tuple(scheduler.updated),
            troubles=tuple(map(trouble_of, report.problems)),
            cost_usd=report.cost_usd,
            month_cost_usd=round(call_log.spent_this_month(), 6),
        ),
    )
    report.unchanged = list(scheduler.unchanged)
    report.added = [_summary(stores, source_id) for source_id in scheduler.added]
    report.updated = [_summary(stores, source_id) for source_id in scheduler.updated]
    done = _names_dealt_with(stores, scheduler)
    attempt.settle(report, stores.library, stored, done)
    built = compile_wiki(stores, progress)
    if built.problems:
        report.problems += built.problems
        attempt.settle(report, stores.library, stored, done)
        compile_wiki(stores, progress)  # so that the pages tell of these too
    report.notes += scheduler.notes + built.notes + embed_sources(stores.layout.root, progress)
    for summaries in (report.added, report.updated):
        summaries[:] = [replace(summary, page=page_path(stores.catalog, summary.id)) for summary in summaries]
    newest_day = max(digest_days(stores.catalog), default="")
    if path := page_path(stores.catalog, digest_id(newest_day)):
        report.digest_link = f"obsidian://open?path={quote(str(stores.layout.vault / path), safe='')}"


def _names_dealt_with(stores: Stores, scheduler: Scheduler) -> set[str]:
    """All that an earlier run may have called the sources that this one was asked for or worked on."""
    ids = {*scheduler.added, *scheduler.updated, *scheduler.unchanged}
    keys = (key for source_id in ids for key in stores.library.source(source_id).keys)
    return {*ids, *scheduler.asked, *(key.partition(":")[2] for key in keys)}


def _summary(stores: Stores, source_id: str) -> SourceSummary:
    source, record = stores.library.source(source_id), stores.library.record(source_id)
    return SourceSummary(
        id=source.id,
        title=source.title,
        arxiv_id=source.metadata.arxiv_id,
        writer=record.provenance.writer if record else None,
        score=source.pick.score if source.pick else None,
        why=source.pick.reasons if source.pick else (),
    )
