"""Gets a checked record for a source, from the chosen writer if it can and from the extractive one if not."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from researchwiki.domain.draft import Authorship, Draft, Paper
from researchwiki.domain.record import Record
from researchwiki.domain.source import Retry, Snapshot, Source
from researchwiki.errors import BudgetExceeded, InvalidRequest, ModelError, ModelRefused, ModelUnusable, WorkspaceError
from researchwiki.link.code import find_code_url
from researchwiki.link.references import find_references
from researchwiki.llm.call import Json
from researchwiki.llm.faults import BatchCancelled
from researchwiki.pipeline.batching import Batching
from researchwiki.pipeline.stores import Stores
from researchwiki.settings.schema import WriterName
from researchwiki.settings.writer import writer_name
from researchwiki.store.audit import AuditLog
from researchwiki.store.batches import Order
from researchwiki.text.passages import passages
from researchwiki.verify.publish import publish
from researchwiki.verify.reanchor import reanchor
from researchwiki.verify.rulings import carry_rulings
from researchwiki.verify.versions import with_superseded
from researchwiki.write.extractive.writer import ExtractiveWriter

if TYPE_CHECKING:
    from researchwiki.llm.model import Model
    from researchwiki.write.model.writer import ModelWriter

NO_FULL_TEXT = WorkspaceError("Its full text is not on this computer.", "Run `researchwiki doctor --fetch`.")
KEPT_PRIVATE = "This source is private, so it was not sent to a remote model."
_MOST_FAILURES = 5
_AWAITS_BATCH = "This page waits for a batch, and a later run upgrades it."


class Postponed(ModelError):
    """No failure: the reply will come in a batch."""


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
        audit: AuditLog,
        asked: WriterName | None,
        max_cost: float | None,
        *,
        reparse: bool = False,
        batch: bool | None = None,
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
        self.batching = Batching(stores, audit)
        self.run_cap_usd = stores.settings.budget.run_usd if max_cost is None else max_cost
        self.model: Model | None = None
        self.model_writer: ModelWriter | None = None
        if self.name != "extractive":
            from researchwiki.llm import model
            from researchwiki.write.model import writer

            settings = stores.settings.replace(budget=stores.settings.budget.replace(run_usd=self.run_cap_usd))
            self.model = model.open_model(self.name, settings, replies=stores.layout.replies, audit=audit)
            self.model_writer = writer.ModelWriter(self.model, stores.layout.root, batch=bool(batch))
            self.model_writer.authorship()  # a mistake in the prompts should stop the run before any download

    def authorship(self) -> Authorship:
        return (self.model_writer or ExtractiveWriter()).authorship()

    @property
    def calls(self) -> int:
        return self.batching.replies + (self.model.calls if self.model else 0)

    @property
    def spent_usd(self) -> float:
        return self.batching.cost_usd + (self.model.spent_usd if self.model else 0.0)

    def paper(self, source: Source, snapshot: Snapshot | None = None) -> Paper:
        snapshot = snapshot or source.current
        document = snapshot and self._stores.library.document(source, snapshot)
        if not document:
            raise WorkspaceError(NO_FULL_TEXT.message, NO_FULL_TEXT.hint)
        return Paper(source.id, source.title, document, passages(document), source.private)

    def write(self, source: Source) -> Authored:
        """Safe to call from any thread."""
        paper, held = self.paper(source), self._stores.library.record_on_disk(source)
        if held and self._only_the_parse_changed(held, paper):
            authored = Authored(reanchor(held, paper, self._stores.clock.now()))
        else:
            authored = self._write(source, paper)
        return _completed(authored, source, paper, held)

    def awaits_batch(self, source: Source) -> bool:
        """Then asking again would pay twice."""
        return self.name == "claude" and self.batching.holds(source)

    def collected(self) -> Iterator[tuple[Source, Callable[[], Authored]]]:
        """Each source that a finished batch answers, and what makes its record."""
        library = self._stores.library
        for order, outcome in () if self._reparse else self.batching.collect():
            if order.source not in library or order.source in library.damaged:
                continue
            source = library.source(order.source)
            read, current = source.snapshot_of(order.text_sha256), source.current
            if read and current and (read.original_sha256 == current.original_sha256 or read == current):
                yield source, partial(self._from_batch, source, order, outcome)

    def send_batch(self) -> None:
        if self.model:
            self.batching.send(self.model.batch_price)

    def store(self, source_id: str, authored: Authored) -> Source:
        library, now = self._stores.library, self._stores.clock.now()
        source, held = library.source(source_id), library.record(source_id)
        text_sha256 = authored.record.provenance.text_sha256
        if not source.current or source.current.text_sha256 != text_sha256:
            return source  # a newer version arrived while this one was being written
        if source.state == "fetched":
            source = source.entering("written", now)
        if not self._reparse and (not source.retry or source.retry.step == "write"):
            source = source.replace(retry=self._retry(source, authored))
        # A failed upgrade leaves the record that we have.
        keeps_held = authored.problem is not None and held is not None and held.provenance.text_sha256 == text_sha256
        if held and held.notice == _AWAITS_BATCH and not isinstance(authored.problem, Postponed):
            keeps_held = False
        library.save(source, None if keeps_held else authored.record)
        if authored.request and self.model:
            self.batching.add(*authored.request, self.model.batch_price)
        return source

    def _only_the_parse_changed(self, held: Record, paper: Paper) -> bool:
        """Then what a model wrote still holds, and is not paid for again."""
        made, document = held.provenance, paper.document
        is_new_parse = made.original_sha256 == document.original_sha256 and made.text_sha256 != document.text_sha256
        return made.writer != "extractive" and (self._reparse or is_new_parse)

    def _write(self, source: Source, paper: Paper) -> Authored:
        if self.model is None or self.model_writer is None:
            return Authored(self._extract(paper))
        if not self.model.may_see(paper.id, private=paper.private):
            return Authored(self._extract(paper, KEPT_PRIVATE))
        was_by_batch = self.name == "claude" and source.retry is not None and source.retry.batch
        by_batch = was_by_batch if self._batch is None else self._batch
        try:
            if self.awaits_batch(source):
                return self._without_model(paper, Postponed(_AWAITS_BATCH), by_batch=True)
            if by_batch and (request := self.model_writer.order(paper)):
                return replace(self._without_model(paper, Postponed(_AWAITS_BATCH), by_batch=True), request=request)
            return self._checked(self.model_writer.write(paper), paper)
        except ModelError as error:
            return self._without_model(paper, error, by_batch=by_batch)

    def _from_batch(self, source: Source, order: Order, outcome: str | ModelError) -> Authored:
        from researchwiki.write.model.writer import read_ordered

        paper, held = self.paper(source), self._stores.library.record_on_disk(source)
        is_same_parse = paper.document.text_sha256 == order.text_sha256
        read = paper if is_same_parse else self.paper(source, source.snapshot_of(order.text_sha256))
        try:
            if isinstance(outcome, ModelError):
                raise outcome
            authored = self._checked(read_ordered(outcome, order, read), read)
            if not is_same_parse:
                authored = Authored(reanchor(authored.record, paper, self._stores.clock.now()))
        except ModelError as error:
            authored = self._without_model(paper, error, by_batch=True)
        return _completed(authored, source, paper, held)

    def _without_model(self, paper: Paper, error: ModelError, *, by_batch: bool) -> Authored:
        return Authored(self._extract(paper, _why_extractive(error)), error, by_batch)

    def _checked(self, draft: Draft, paper: Paper) -> Authored:
        record = publish(draft, paper, self._stores.clock.now())
        if all(claim.stands_in for claim in record.claims):
            notice = "Nothing that the model wrote passed the check against the text, so it is not shown."
            return Authored(self._extract(paper, notice).replace(held_back=record.held_back))
        if not record.under("tldr"):
            quoted = (claim.replace(stands_in=True) for claim in self._extract(paper).under("tldr"))
            record = record.replace(claims=(*quoted, *record.claims))
        return Authored(record)

    def _extract(self, paper: Paper, notice: str = "") -> Record:
        return publish(ExtractiveWriter().write(paper), paper, self._stores.clock.now()).replace(notice=notice)

    def _retry(self, source: Source, authored: Authored) -> Retry | None:
        problem, today = authored.problem, self._stores.clock.today()
        failures = source.retry.failures if source.retry else 0
        retry = Retry(step="write", not_before=today, failures=failures, batch=authored.by_batch)
        if isinstance(problem, BudgetExceeded | ModelUnusable | Postponed):  # no fault of this paper's
            return retry
        if problem is None or isinstance(problem, ModelRefused | BatchCancelled) or failures + 1 >= _MOST_FAILURES:
            return None
        return retry.replace(not_before=today + timedelta(days=1), failures=failures + 1)


def _completed(authored: Authored, source: Source, paper: Paper, held: Record | None) -> Authored:
    """What code finds in the full text goes into the record, so that pages can be built without the text."""
    record = authored.record.replace(
        code_url=find_code_url(paper, source.metadata.comment), references=find_references(paper)
    )
    return replace(
        authored, record=with_superseded(held, carry_rulings(held, record, paper), paper) if held else record
    )


def _why_extractive(error: ModelError) -> str:
    if isinstance(error, Postponed | BatchCancelled):
        return error.message
    if isinstance(error, BudgetExceeded):
        return "The spending cap was reached, so this page waits for a later run to upgrade it."
    if isinstance(error, ModelRefused):
        return "The model refused this text."
    return "The model gave no usable reply, so this page waits for a later run to upgrade it."
