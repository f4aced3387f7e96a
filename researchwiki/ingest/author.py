"""Gets a checked record for a source: from a model if it can, and from the source's own words if not."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from researchwiki.domain.draft import Authorship, Draft, Paper
from researchwiki.domain.record import Record
from researchwiki.domain.source import Retry, Snapshot, Source
from researchwiki.errors import BudgetExceeded, InvalidRequest, ModelError, ModelRefused, ModelUnusable, WorkspaceError
from researchwiki.graph.citations.bibliographies import find_references
from researchwiki.ingest.batching import Batching
from researchwiki.ingest.writer_and_critic import WriterAndCritic
from researchwiki.llm.faults import BatchCancelled, Malformed, Waiting, is_about_the_schema
from researchwiki.llm.model import Estimate
from researchwiki.llm.models import Models
from researchwiki.llm.reply_store import ReplyStore
from researchwiki.llm.task import Json
from researchwiki.settings.routing import writer_name
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.batch_orders import Order
from researchwiki.store.call_log import CallLog
from researchwiki.store.stores import Stores
from researchwiki.store.waiting import WaitingTasks
from researchwiki.text.passages import paper_of
from researchwiki.verify.publish import publish
from researchwiki.verify.reanchor import reanchor
from researchwiki.verify.rulings import carry_rulings
from researchwiki.verify.superseded import with_superseded
from researchwiki.write.code_link import find_code_url
from researchwiki.write.extractive.extractive_writer import ExtractiveWriter
from researchwiki.write.model.model_writer import ModelWriter, read_ordered

NO_FULL_TEXT = WorkspaceError("Its full text is not on this computer.", "Run `researchwiki doctor --fetch`.")
KEPT_PRIVATE = "This source is private, so it was not sent to a remote model."
_MOST_FAILURES = 5
_AWAITS_BATCH = "This page waits for a batch, and a later run upgrades it."
_AWAITS_AGENT = "This page waits for your agent to answer its tasks."


@dataclass(frozen=True)
class Authored:
    record: Record
    problem: ModelError | None = None
    by_batch: bool = False
    request: tuple[Order, Json] | None = None  # still to be sent


class Author:
    def __init__(
        self,
        stores: Stores,
        call_log: CallLog,
        asked: WriterName | None,
        max_cost: float | None,
        *,
        reparse: bool = False,
        batch: bool | None = None,
        checks_anyway: bool = False,
        figures: bool = False,
    ) -> None:
        """With `batch` left open, a source that was meant for a batch before goes into one again."""
        self._batch = batch
        self._reparse = reparse
        self._stores = stores
        self.name = writer_name(stores.settings, asked)
        if batch and self.name != "claude":
            raise InvalidRequest(
                f"--batch needs the claude writer, and this run's is {self.name}.",
                "Set ANTHROPIC_API_KEY and pass `--writer claude`, or leave out --batch.",
            )
        self.batching = Batching(stores, call_log)
        self.models = Models(stores.layout, stores.settings, call_log, asked, max_cost, figures=figures)
        self.roles = WriterAndCritic(stores.layout.root, stores.settings, self.models, checks_anyway=checks_anyway)
        self.has_model = bool(self.roles.writer or self.roles.critics)

    def authorship(self) -> Authorship:
        return (self.roles.writer or ExtractiveWriter()).authorship()

    def estimate(self, paper: Paper | None) -> Estimate:
        return self.roles.estimate(paper, by_batch=bool(self._batch))

    @property
    def calls(self) -> int:
        return self.batching.replies + self.models.calls

    @property
    def spent_usd(self) -> float:
        return self.batching.cost_usd + self.models.spent_usd

    def paper(self, source: Source, snapshot: Snapshot | None = None) -> Paper:
        snapshot = snapshot or source.current
        document = snapshot and self._stores.library.document(source, snapshot)
        if not (snapshot and document):
            raise WorkspaceError(NO_FULL_TEXT.message, NO_FULL_TEXT.hint)
        is_pdf = snapshot.original_suffix == ".pdf"
        original = str(self._stores.layout.original_file(source, snapshot)) if is_pdf else ""
        return replace(paper_of(source, document), original=original)

    def write(self, source: Source) -> Authored:
        """Safe to call from any thread."""
        paper, held = self.paper(source), self._stores.library.record_on_disk(source)
        if held and held.draft and self.has_model and held.provenance.text_sha256 == paper.document.text_sha256:
            authored = self._checked(held.draft, paper)
        elif held and self._only_the_parse_changed(held, paper) and not self._has_other_parts(source, held):
            authored = Authored(reanchor(held, paper, self._stores.clock.now()))
        else:
            authored = self._write(source, paper)
        return _completed(authored, paper, held)

    def awaits_batch(self, source: Source) -> bool:
        """Then asking again would pay twice."""
        return self.name == "claude" and self.batching.holds(source)

    def collected(self) -> Iterator[list[tuple[Source, Callable[[], Authored]]]]:
        """For each finished batch, the sources that it answers and what makes their records, in any thread."""
        for outcomes in () if self._reparse else self.batching.collect():
            wanted = ((self._ordering(order), order, outcome) for order, outcome in outcomes)
            yield [(source, partial(self._from_batch, source, order, said)) for source, order, said in wanted if source]

    def send_batch(self) -> None:
        if self.roles.writer:
            self.batching.send(self.roles.writer.model.batch_price)

    def store(self, source_id: str, authored: Authored) -> Source:
        library, now = self._stores.library, self._stores.clock.now()
        source, held = library.source(source_id), library.record(source_id)
        if not source.current or source.current.text_sha256 != authored.record.provenance.text_sha256:
            return source  # a newer version arrived while this one was being written
        if source.state == "fetched":
            source = source.entering("written", now)
        if not self._reparse and (not source.retry or source.retry.step == "write"):
            source = source.replace(retry=self._retry(source, authored))
        library.save(source, _to_keep(held, authored))
        if not self._reparse:
            WaitingTasks(self._stores.layout.records).drop_for_page(source_id, but=[t.id for t in self.models.left])
        if authored.request and self.roles.writer:
            self.batching.add(*authored.request, self.roles.writer.model.batch_price)
        return source

    def _only_the_parse_changed(self, held: Record, paper: Paper) -> bool:
        """Then what a model wrote still holds, and is not paid for again."""
        made, document = held.provenance, paper.document
        is_new_parse = made.original_sha256 == document.original_sha256 and made.text_sha256 != document.text_sha256
        return not held.is_extractive and (self._reparse or is_new_parse)

    def _has_other_parts(self, source: Source, held: Record) -> bool:
        """With no model to read them, the page that a model wrote is still the better one."""
        read, writer = source.snapshot_of(held.provenance.text_sha256), self.roles.writer
        may_write = writer is not None and writer.may_see(source.id, private=source.private)
        return may_write and read is not None and read.parts != source.parts

    def _write(self, source: Source, paper: Paper) -> Authored:
        writer = self.roles.writer
        if writer is None:
            return Authored(self._extract(paper))
        if not writer.may_see(paper.id, private=paper.private):
            return Authored(self._extract(paper, KEPT_PRIVATE))
        was_by_batch = self.name == "claude" and source.retry is not None and source.retry.batch
        by_batch = was_by_batch if self._batch is None else self._batch
        try:
            if self.awaits_batch(source):
                return self._without_model(paper, Waiting(_AWAITS_BATCH), by_batch=True)
            if by_batch and isinstance(writer, ModelWriter) and (request := writer.order(paper)):
                return replace(self._without_model(paper, Waiting(_AWAITS_BATCH), by_batch=True), request=request)
            draft = writer.write(paper)
        except ModelError as error:
            return self._without_model(paper, error, by_batch=by_batch)
        return self._checked(draft, paper)

    def _ordering(self, order: Order) -> Source | None:
        """None if the source has gone, or has a newer version."""
        library = self._stores.library
        if order.source not in library or order.source in library.damaged:
            return None
        source = library.source(order.source)
        read, current = source.snapshot_of(order.text_sha256), source.current
        return source if read and current and read.files == current.files else None

    def _from_batch(self, source: Source, order: Order, outcome: str | ModelError) -> Authored:
        paper, held = self.paper(source), self._stores.library.record_on_disk(source)
        is_same_parse = paper.document.text_sha256 == order.text_sha256
        read = paper if is_same_parse else self.paper(source, source.snapshot_of(order.text_sha256))
        try:
            authored = self._checked(self._ordered_draft(order, outcome, read), read)
            if not is_same_parse:
                authored = replace(authored, record=reanchor(authored.record, paper, self._stores.clock.now()))
        except ModelError as error:
            if isinstance(error, Malformed):
                ReplyStore(self._stores.layout.replies).set_aside(source.id, order.request)
            # Only a direct call can go on to put the schema in the prompt.
            authored = self._without_model(paper, error, by_batch=not is_about_the_schema(error.message))
        return _completed(authored, paper, held)

    def _ordered_draft(self, order: Order, outcome: str | ModelError, paper: Paper) -> Draft:
        writer = self.roles.writer
        if isinstance(outcome, str):
            return read_ordered(outcome, order, paper)
        if isinstance(outcome, ModelRefused) and writer and writer.model.on_refusal:
            return writer.write(paper)  # finds the stored refusal, and asks the second model
        raise outcome

    def _without_model(self, paper: Paper, error: ModelError, *, by_batch: bool = False) -> Authored:
        return Authored(self._extract(paper, _why_extractive(error)), error, by_batch)

    def _checked(self, draft: Draft, paper: Paper) -> Authored:
        """A draft that no critic has read stays in the record, so that a later run need not have it written again."""
        critic, now = self.roles.critic(paper), self._stores.clock.now()
        try:
            record = publish(_with_code_url(draft, paper, is_read=critic is not None), paper, now, critic)
        except Waiting as waiting:
            return Authored(self._extract(paper, _AWAITS_AGENT).replace(draft=draft), waiting)
        except ModelError as error:
            record = publish(_with_code_url(draft, paper, is_read=False), paper, now)
            problem = type(error)(f"No critic has read its page. {error.message}", error.hint)
            waits = None if isinstance(error, ModelRefused) else draft
            return Authored(self._filled(record, paper).replace(draft=waits), problem)
        return Authored(self._filled(record, paper))

    def _filled(self, record: Record, paper: Paper) -> Record:
        """With the source's own words where too little of the model's passed."""
        if all(claim.stands_in for claim in record.claims):
            notice = "Nothing that the model wrote passed the check against the text, so it is not shown."
            return self._extract(paper, notice).replace(held_back=record.held_back)
        if record.under("tldr"):
            return record
        quoted = (claim.replace(stands_in=True) for claim in self._extract(paper).gist)
        return record.replace(claims=(*quoted, *record.claims))

    def _extract(self, paper: Paper, notice: str = "") -> Record:
        draft = _with_code_url(ExtractiveWriter().write(paper), paper, is_read=False)
        return publish(draft, paper, self._stores.clock.now()).replace(notice=notice)

    def _retry(self, source: Source, authored: Authored) -> Retry | None:
        problem, today = authored.problem, self._stores.clock.today()
        failures = source.retry.failures if source.retry else 0
        retry = Retry(step="write", not_before=today, failures=failures, batch=authored.by_batch)
        if isinstance(problem, BudgetExceeded | ModelUnusable | Waiting):  # no fault of this paper's
            return retry
        if problem is None or isinstance(problem, ModelRefused | BatchCancelled) or failures + 1 >= _MOST_FAILURES:
            return None
        return retry.replace(not_before=today + timedelta(days=1), failures=failures + 1)


def _with_code_url(draft: Draft, paper: Paper, *, is_read: bool) -> Draft:
    """Only a critic can tell whose code an address is, unless the paper offers it where it speaks of itself alone."""
    if is_read and draft.code_urls:
        return draft
    return draft.replace(code_urls=tuple(filter(None, [find_code_url(paper)])))


def _completed(authored: Authored, paper: Paper, held: Record | None) -> Authored:
    """What code finds in the full text goes into the record, so that pages can be built without the text."""
    record = authored.record.replace(references=find_references(paper))
    return replace(
        authored, record=with_superseded(held, carry_rulings(held, record, paper), paper) if held else record
    )


def _to_keep(held: Record | None, authored: Authored) -> Record:
    """A failed upgrade leaves the page that we have, unless that has nothing of a model's and can now say more."""
    new = authored.record
    if authored.problem is None or held is None or held.provenance.text_sha256 != new.provenance.text_sha256:
        return new
    if held.is_extractive and not (new.is_extractive and held.notice in ("", new.notice)):
        return new
    return held.replace(draft=new.draft)


def _why_extractive(error: ModelError) -> str:
    if isinstance(error, BatchCancelled) or error.message == _AWAITS_BATCH:
        return error.message
    if isinstance(error, Waiting):
        return _AWAITS_AGENT
    if isinstance(error, BudgetExceeded):
        return "The spending cap was reached, so this page waits for a later run to upgrade it."
    if isinstance(error, ModelRefused):
        return "The model refused this text."
    return "The model gave no usable reply, so this page waits for a later run to upgrade it."
