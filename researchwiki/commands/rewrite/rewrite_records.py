"""`rewrite`: writes chosen or stale records again, or parses their originals again."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from researchwiki.build.writing import writing
from researchwiki.commands.rewrite.staleness import NO_CRITIC, awaits_critic, stale_because
from researchwiki.domain.draft import Authorship
from researchwiki.domain.identifiers import ArxivId
from researchwiki.domain.record import Record
from researchwiki.domain.source import Retry, Source
from researchwiki.errors import InvalidRequest, WorkspaceError
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.arxiv import with_arxivs_html
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.tools import Tools
from researchwiki.hashing import digest
from researchwiki.ingest.attempt import attempting
from researchwiki.ingest.author import NO_FULL_TEXT, Author
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.run_steps import running
from researchwiki.llm.reply_store import ReplyStore
from researchwiki.net.services import ARXIV
from researchwiki.reports import Problem, Progress, RewriteReport, StaleRecord
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.library import is_unwritten
from researchwiki.store.lookup import find_source
from researchwiki.store.run_journal import next_run
from researchwiki.store.stores import Stores, reading
from researchwiki.verify.reanchor import redraft

_ASKED = "you asked"


@dataclass(frozen=True)
class RewriteRequest:
    sources: tuple[str, ...] = ()  # with none: the stale ones, or for `reparse` all
    writer: WriterName | None = None
    max_cost: float | None = None
    reparse: bool = False
    dry_run: bool = False
    batch: bool = False
    check: bool = False  # only has a critic read them
    figures: bool = False
    html: bool = False  # with `reparse`: asks arXiv for the HTML of papers that have none stored

    def __post_init__(self) -> None:
        if self.check and (self.reparse or self.batch):
            raise InvalidRequest("--check cannot be combined with --reparse or --batch.", "Run them one at a time.")


def rewrite(
    root: Path, request: RewriteRequest, confirm: Callable[[RewriteReport], bool], progress: Progress
) -> RewriteReport:
    """`confirm` is shown the plan before anything is spent."""
    with (
        ExitStack() as after_lock,  # a failure can be put on the pages only when the lock is free
        (reading if request.dry_run else writing)(root) as stores,
        closing(Tools(stores.settings, stores.clock)) as tools,
    ):
        if request.html and not (stores.settings.network.arxiv_html and ARXIV.may_be_asked):
            raise InvalidRequest(
                "--html asks arXiv, and that is turned off.",
                "Set `network.arxiv_html` to true in config/settings.yaml, and unset RESEARCHWIKI_OFFLINE.",
            )
        run = next_run(stores, "rewrite")
        call_log = CallLog(stores.layout.audit, stores.clock, run.id)
        writer = "extractive" if request.reparse else request.writer
        author = Author(
            stores,
            call_log,
            writer,
            request.max_cost,
            reparse=request.reparse,
            batch=request.batch,
            checks_anyway=request.check,
            figures=request.figures,
        )
        if request.check and not author.roles.critics:
            raise InvalidRequest(
                "--check needs a critic, and there is none.", "Set ANTHROPIC_API_KEY, or add --writer."
            )
        report = RewriteReport(run=run.id, writer=author.name)
        _plan(stores, author, request, report)
        if request.dry_run or not confirm(report):
            report.dry_run = True
            return report

        job = digest(ascii(("rewrite", sorted(request.sources), request.reparse, request.check)))
        attempt = after_lock.enter_context(attempting(root, "rewrite", job))
        with running(attempt, run, Registrar(stores, run.id), author, call_log, report, progress) as scheduler:
            scheduler.run(_prepare(stores, tools, author, request, report), [item.id for item in report.records])
        return report


def _prepare(
    stores: Stores, tools: Tools, author: Author, request: RewriteRequest, plan: RewriteReport
) -> list[Wanted]:
    """Marks each record for its work, and returns the originals to parse again."""
    wanted = []
    for item in plan.records:
        source = stores.library.source(item.id)
        if request.reparse:
            parse = partial(_parse_again, stores, tools, source, asks_arxiv=request.html)
            wanted.append(Wanted(source.id, parse, chosen=False))
        elif item.reasons == [NO_CRITIC]:
            _hand_to_critic(stores, author, source)
        elif author.has_model and (item.reasons == [_ASKED] or (request.sources and _fell_short(stores, source))):
            _forget_replies(stores, source)
    return wanted


def _plan(stores: Stores, author: Author, request: RewriteRequest, report: RewriteReport) -> None:
    library, today, writer = stores.library, author.authorship(), author.roles.writer
    named = dict.fromkeys(find_source(library, name) for name in request.sources)
    for source_id in named or library.ids():
        source, record = library.source(source_id), library.record(source_id)
        reasons = _reasons(source, record, author, today, request)
        if source.current is None or (request.reparse and source.current.abstract_only):
            if named:
                report.problems.append(Problem(source_id, "It has no text to read.", source.history[-1].remedy))
        elif author.awaits_batch(source):
            report.waiting.append(source_id)
        elif request.check and not reasons:
            report.notes += [f"{source_id} has nothing that waits for a critic who may see it."] if named else []
        elif not named and (not reasons or (writer and not writer.may_see(source_id) and reasons != [NO_CRITIC])):
            continue
        elif _would_downgrade(record and record.provenance.writer, author, request):
            if named:
                message = "A model wrote it, and no model is set up now, so it was left as it is."
                report.problems.append(Problem(source_id, message, "Set the key, or pass `--writer extractive`."))
        elif not library.has_document(source, source.current):
            report.problems.append(Problem(source_id, NO_FULL_TEXT.message, NO_FULL_TEXT.hint))
        else:
            estimate = author.roles.estimate_check if reasons == [NO_CRITIC] else author.estimate
            cost = estimate(author.paper(source)).cost_usd if author.has_model else 0.0
            report.records.append(StaleRecord(source_id, source.title, reasons or [_ASKED], round(cost, 4)))
    report.estimated_cost_usd = round(sum(item.estimated_cost_usd for item in report.records), 4)


def _reasons(
    source: Source, record: Record | None, author: Author, today: Authorship, request: RewriteRequest
) -> list[str]:
    has_critic = author.roles.critic_of(source.id) is not None
    if request.check:
        is_due = has_critic and record and awaits_critic(record) and not is_unwritten(source, record)
        return [NO_CRITIC] if is_due else []
    return [_ASKED] if request.reparse else stale_because(source, record, today, has_critic=has_critic)


def _would_downgrade(held_writer: object, author: Author, request: RewriteRequest) -> bool:
    """A missing key must not replace paid records with extractive ones."""
    is_by_default = author.name == "extractive" and request.writer is None and not (request.reparse or request.check)
    return is_by_default and held_writer not in (None, "extractive")


def _fell_short(stores: Stores, source: Source) -> bool:
    """Its stored reply was a refusal or failed every check, so using that again would change nothing."""
    record = stores.library.record(source.id)
    return record is not None and bool(record.notice) and source.retry is None


def _hand_to_critic(stores: Stores, author: Author, source: Source) -> None:
    """With what the word rules held back, which a critic may well pass."""
    if record := stores.library.record(source.id):
        draft = record.draft or redraft(record, author.paper(source), with_held_back=True)
        stores.library.save(_unfinished(stores, source), record.replace(draft=draft))


def _unfinished(stores: Stores, source: Source) -> Source:
    """The mark lets a later run go on, should this one crash."""
    return source.replace(retry=source.retry or Retry(step="write", not_before=stores.clock.today()))


def _forget_replies(stores: Stores, source: Source) -> None:
    """So that the model is asked again."""
    stores.library.save(_unfinished(stores, source))
    ReplyStore(stores.layout.replies).set_aside(source.id)


def _parse_again(stores: Stores, tools: Tools, source: Source, *, asks_arxiv: bool) -> Arrival:
    snapshot = source.current
    if snapshot is None or not (original := stores.layout.original_file(source, snapshot)).exists():
        raise WorkspaceError(NO_FULL_TEXT.message, NO_FULL_TEXT.hint)
    text = parse_original(original.read_bytes(), snapshot.original_suffix, tools)
    if html := stores.library.html(source, snapshot):
        text = tools.with_html(text, html)
    if asks_arxiv and not text.html and text.suffix == ".pdf" and source.metadata.arxiv_id and snapshot.version:
        text = with_arxivs_html(text, ArxivId(source.metadata.arxiv_id, snapshot.version), tools)
    metadata = source.metadata.replace(arxiv_version=snapshot.version)
    return Arrival(source.origin, source.original_path, metadata, text)
