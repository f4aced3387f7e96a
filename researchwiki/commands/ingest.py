"""`ingest`: decide what is wanted, bring it in, and compile."""

from contextlib import closing
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from researchwiki.build.pages.digests import digest_days, digest_id
from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.domain.run import Run, Trouble
from researchwiki.errors import InvalidRequest, PaperNotFound, SourceUnavailable, UnreadableFile
from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.inbox import Inbox
from researchwiki.fetch.resolve import resolve, want_again
from researchwiki.fetch.tools import Tools, WorkspaceTools
from researchwiki.ingest.author import Author
from researchwiki.ingest.claim_comparison import compare_claims
from researchwiki.ingest.dry_run import plan_ingest
from researchwiki.ingest.embedding import embed_sources
from researchwiki.ingest.recheck.new_versions import VersionCheck
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.scheduler import Scheduler
from researchwiki.net.services import CROSSREF
from researchwiki.reports import IngestReport, Problem, Progress, SourceSummary
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.library import is_unwritten
from researchwiki.store.run_journal import begin_run, end_run, next_run
from researchwiki.store.stores import Stores, reading


@dataclass(frozen=True)
class IngestRequest:
    sources: tuple[str, ...] = ()
    top: int | None = None
    query: str | None = None
    start: date | None = None
    end: date | None = None
    writer: WriterName | None = None
    max_cost: float | None = None
    private: bool = False
    dry_run: bool = False
    invented: bool = False
    batch: bool = False

    def __post_init__(self) -> None:
        if self.sources and self.is_search:
            raise InvalidRequest("Sources cannot be combined with --query, --from or --to.", "Run them one at a time.")
        if self.start and self.end and self.start > self.end:
            raise InvalidRequest(f"--from {self.start} is after --to {self.end}.", "Swap them.")
        if not all(limit is None or 0 <= limit < float("inf") for limit in (self.top, self.max_cost)):
            raise InvalidRequest("--top and --max-cost must be numbers from zero up.", "Correct the value.")

    @property
    def is_search(self) -> bool:
        return self.query is not None or bool(self.start or self.end)

    @property
    def is_daily(self) -> bool:
        return not self.sources and not self.is_search


def ingest(root: Path, request: IngestRequest, progress: Progress) -> IngestReport:
    with (
        (reading if request.dry_run else writing)(root) as stores,
        closing(WorkspaceTools(stores.settings, stores.clock, stores.library, private=request.private)) as tools,
    ):
        run = next_run(stores, "ingest")
        audit = CallLog(stores.layout.audit, stores.clock, run.id)
        author = Author(stores, audit, request.writer, request.max_cost, batch=request.batch or None)
        registrar = Registrar(stores, run.id, private=request.private, invented=request.invented)
        report = IngestReport(run=run.id, writer=author.name)

        progress("Finding sources" if request.sources else "Asking arXiv", 0, 0)
        wanted, versions = _find(stores, tools, request, audit, report, progress)
        refetch, to_write = _unfinished(stores, tools, author, is_daily=request.is_daily)
        inbox = Inbox(tools) if request.is_daily else None
        wanted += (inbox.wanted() if inbox else []) + refetch
        if request.dry_run:
            report.plan = plan_ingest(registrar, tools, author, wanted, to_write, report)
            return report

        begin_run(stores, run)
        scheduler = Scheduler(registrar, author, audit, progress)
        scheduler.run(wanted, to_write)
        if inbox:
            inbox.note_taken()
        versions.finish(stores)
        _check_standing(stores, tools, scheduler, is_daily=request.is_daily)
        finish_run(stores, scheduler, author, audit, run, report, progress)
        return report


def finish_run(
    stores: Stores,
    scheduler: Scheduler,
    author: Author,
    audit: CallLog,
    run: Run,
    report: IngestReport,
    progress: Progress,
) -> None:
    report.problems += scheduler.problems
    report.notes += compare_claims(stores, author.models, progress)
    report.tasks = author.models.left
    report.model_calls, report.cost_usd = author.calls, round(author.spent_usd, 6)
    end_run(
        stores,
        run,
        run.replace(
            added=tuple(scheduler.added),
            updated=tuple(scheduler.updated),
            troubles=tuple(_trouble(problem) for problem in report.problems),
            cost_usd=report.cost_usd,
            month_cost_usd=round(audit.spent_this_month(), 6),
        ),
    )
    built = compile_wiki(stores, progress)
    report.problems += built.problems
    report.notes += scheduler.notes + built.notes + embed_sources(stores.layout.root, progress)
    report.added = [_summary(stores, source_id) for source_id in scheduler.added]
    report.updated = [_summary(stores, source_id) for source_id in scheduler.updated]
    report.unchanged = list(scheduler.unchanged)
    newest_day = max(digest_days(stores.catalog), default="")
    if path := stores.catalog.value("SELECT path FROM pages WHERE id = ?", digest_id(newest_day)):
        report.digest_link = f"obsidian://open?path={quote(str(stores.layout.vault / path), safe='')}"


def _find(
    stores: Stores,
    tools: WorkspaceTools,
    request: IngestRequest,
    audit: CallLog,
    report: IngestReport,
    progress: Progress,
) -> tuple[list[Wanted], VersionCheck]:
    if request.sources:
        return resolve(request.sources, tools), VersionCheck()
    from researchwiki.ingest.pick.picker import Picker

    picker = Picker(stores, tools, None if request.dry_run else audit, report, progress)
    top = stores.settings.feed.top if request.top is None else request.top
    if request.is_search:
        return picker.search(request.query, request.start, request.end, top), VersionCheck()
    return picker.daily(top)


def _check_standing(stores: Stores, tools: Tools, scheduler: Scheduler, *, is_daily: bool) -> None:
    if not CROSSREF.may_be_asked:
        return
    from researchwiki.ingest.recheck.retractions import check_rota, check_sources

    try:
        changed = check_sources(stores, tools, scheduler.added)
        for source_id in chain(changed, check_rota(stores, tools) if is_daily else ()):
            scheduler.unchanged.pop(source_id, None)
            if source_id not in scheduler.added:
                scheduler.updated[source_id] = None
    except (PaperNotFound, SourceUnavailable, UnreadableFile) as error:
        hint = "The next daily run checks for retractions again."
        if is_daily:
            scheduler.problems.append(Problem("Retractions", error.message, hint))
        else:
            scheduler.notes.append(f"{error.message} {hint}")


def _unfinished(stores: Stores, tools: Tools, author: Author, *, is_daily: bool) -> tuple[list[Wanted], list[str]]:
    """What to fetch again, and what to write. Any run finishes a crashed one; retries belong to the daily run."""
    refetch, to_write = [], []
    for source_id in stores.library.due(stores.clock.today()):
        source = stores.library.source(source_id)
        step = source.retry.step if source.retry and is_daily else None
        if is_unwritten(source, stores.library.record(source_id)) or (step == "write" and author.has_model):
            to_write.append(source_id)
        elif step == "fetch":
            refetch.append(want_again(source, tools))
    return refetch, to_write


def _trouble(problem: Problem) -> Trouble:
    """What is stored names a file without its folder, so that the workspace stays portable."""
    subject = Path(problem.source).name if Path(problem.source).is_absolute() else problem.source
    return Trouble(subject=subject.encode(errors="replace").decode(), message=problem.message, hint=problem.hint)


def _summary(stores: Stores, source_id: str) -> SourceSummary:
    source, record = stores.library.source(source_id), stores.library.record(source_id)
    return SourceSummary(
        id=source.id,
        title=source.title,
        arxiv_id=source.metadata.arxiv_id,
        page=stores.catalog.value("SELECT path FROM pages WHERE id = ?", source_id),
        writer=record.provenance.writer if record else None,
        score=source.pick.score if source.pick else None,
        why=source.pick.reasons if source.pick else (),
    )
