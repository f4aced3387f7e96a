"""`ingest`: decide what is wanted, bring it in, and compile."""

import os
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import Path

from researchwiki.build.failure_notice import remember_vault
from researchwiki.build.writing import writing
from researchwiki.commands.upkeep.chore import Upkeep
from researchwiki.commands.upkeep.run_upkeep import end_with_upkeep, plan_upkeep
from researchwiki.domain.run import DAILY
from researchwiki.errors import InvalidRequest, PaperNotFound, SourceUnavailable, UnreadableFile
from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.bundles import want_bundle
from researchwiki.fetch.inbox import Inbox
from researchwiki.fetch.notebooklm import want_saved
from researchwiki.fetch.resolve import resolve, want_again
from researchwiki.fetch.tools import Tools, WorkspaceTools
from researchwiki.hashing import digest
from researchwiki.ingest.attempt import Attempt, attempting
from researchwiki.ingest.author import Author
from researchwiki.ingest.dry_run import plan_ingest
from researchwiki.ingest.recheck.new_versions import VersionCheck
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.run_steps import running
from researchwiki.ingest.scheduler import Scheduler
from researchwiki.ingest.sync.apps import Apps
from researchwiki.net.services import CROSSREF
from researchwiki.reports import IngestReport, Problem, Progress
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.library import is_unwritten
from researchwiki.store.run_journal import next_run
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
    figures: bool = False
    zotero: str | None = None  # a collection, or empty for the whole library
    readwise: bool = False
    parts: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    notebooklm: bool = False

    def __post_init__(self) -> None:
        if (self.parts or self.without) and (len(self.sources) != 1 or self.notebooklm):
            raise InvalidRequest("--with and --without need one paper.", "Write --with before each of its parts.")
        if self.notebooklm and not self.sources:
            raise InvalidRequest("--notebooklm needs a file or a folder.", "Name what you saved from NotebookLM.")
        if self.sources and self.is_search:
            raise InvalidRequest("Sources cannot be combined with --query, --from or --to.", "Run them one at a time.")
        if self.is_sync and self.is_search:
            message = "--zotero and --readwise cannot be combined with --query, --from or --to."
            raise InvalidRequest(message, "Run them one at a time.")
        if self.start and self.end and self.start > self.end:
            raise InvalidRequest(f"--from {self.start} is after --to {self.end}.", "Swap them.")
        if not all(limit is None or 0 <= limit < float("inf") for limit in (self.top, self.max_cost)):
            raise InvalidRequest("--top and --max-cost must be numbers from zero up.", "Correct the value.")

    @property
    def is_search(self) -> bool:
        return self.query is not None or bool(self.start or self.end)

    @property
    def is_sync(self) -> bool:
        return self.zotero is not None or self.readwise

    @property
    def is_daily(self) -> bool:
        return not (self.sources or self.is_search or self.is_sync)

    @property
    def job(self) -> str:
        """The same for requests that ask for the same work, whoever writes it."""
        if self.is_daily:
            return f"private_{DAILY}" if self.private else DAILY
        names = {os.path.abspath(name) if os.path.exists(name) else name for name in self.sources}  # noqa: PTH100, PTH110
        names |= {f"--zotero {self.zotero} --readwise {self.readwise}"} if self.is_sync else set()
        return digest(ascii((sorted(names), self.query, self.start, self.end)))


def ingest(root: Path, request: IngestRequest, progress: Progress, attempt: Attempt | None = None) -> IngestReport:
    """A caller whose own first steps can fail has begun the `attempt` already."""
    if not (attempt or request.dry_run):
        with attempting(root, "ingest", request.job, private=request.private) as begun:
            return ingest(root, request, progress, begun)
    with (
        (reading if request.dry_run else writing)(root) as stores,
        closing(WorkspaceTools(stores.settings, stores.clock, stores.library, private=request.private)) as tools,
    ):
        if attempt:
            remember_vault(stores.layout)
        run = next_run(stores, "ingest")
        call_log = CallLog(stores.layout.audit, stores.clock, run.id)
        author = Author(
            stores, call_log, request.writer, request.max_cost, batch=request.batch or None, figures=request.figures
        )
        registrar = Registrar(stores, run.id, private=request.private, invented=request.invented)
        report = IngestReport(run=run.id, writer=author.name)

        progress("Finding sources" if request.sources or request.is_sync else "Asking arXiv", 0, 0)
        wanted, versions = _find(stores, tools, request, call_log, report, progress)
        refetch, to_write = _unfinished(stores, tools, author, is_daily=request.is_daily)
        inbox = Inbox(tools) if request.is_daily else None
        apps = _apps(stores, tools, request)
        wanted += apps.wanted(report.notes)
        wanted += (inbox.wanted() if inbox else []) + refetch
        upkeep = Upkeep(stores, author.models, run.id, progress)
        if request.dry_run or not attempt:
            report.plan = plan_ingest(registrar, tools, author, wanted, to_write, report)
            plan_upkeep(upkeep, report)
            return report

        with running(attempt, run, registrar, author, call_log, report, progress) as scheduler:
            scheduler.run(wanted, to_write)
            if inbox:
                inbox.note_taken()
            apps.note_taken()
            versions.finish(stores)
            _check_standing(stores, tools, scheduler, is_daily=request.is_daily)
        end_with_upkeep(upkeep, report)
        return report


def _find(
    stores: Stores,
    tools: WorkspaceTools,
    request: IngestRequest,
    call_log: CallLog,
    report: IngestReport,
    progress: Progress,
) -> tuple[list[Wanted], VersionCheck]:
    if request.notebooklm:
        return want_saved(request.sources, tools), VersionCheck()
    if request.parts or request.without:
        return [want_bundle(request.sources[0], request.parts, request.without, stores.library, tools)], VersionCheck()
    if request.sources or request.is_sync:
        return resolve(request.sources, tools), VersionCheck()
    from researchwiki.ingest.pick.picker import FeedPicker

    picker = FeedPicker(stores, tools, None if request.dry_run else call_log, report, progress)
    top = stores.settings.feed.top if request.top is None else request.top
    if request.is_search:
        return picker.search(request.query, request.start, request.end, top), VersionCheck()
    return picker.daily(top)


def _apps(stores: Stores, tools: WorkspaceTools, request: IngestRequest) -> Apps:
    if not request.is_daily:
        return Apps(stores.library, tools, () if request.zotero is None else (request.zotero,), request.readwise)
    daily = stores.settings.daily
    return Apps(stores.library, tools, daily.zotero, daily.readwise)


def _check_standing(stores: Stores, tools: Tools, scheduler: Scheduler, *, is_daily: bool) -> None:
    if not CROSSREF.may_be_asked:
        return
    from researchwiki.ingest.recheck.retractions import check_sources, check_todays_turn

    try:
        changed = check_sources(stores, tools, scheduler.added)
        for source_id in chain(changed, check_todays_turn(stores, tools) if is_daily else ()):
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
