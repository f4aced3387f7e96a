"""Gets a checked record for a source, from the chosen writer if it can and from the extractive one if not."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from researchwiki.domain.draft import Authorship, Paper
from researchwiki.domain.record import Record
from researchwiki.domain.source import Retry, Source
from researchwiki.errors import BudgetExceeded, ModelError, ModelRefused, ModelUnusable, WorkspaceError
from researchwiki.link.code import find_code_url
from researchwiki.link.references import find_references
from researchwiki.pipeline.stores import Stores
from researchwiki.settings.schema import WriterName
from researchwiki.settings.writer import writer_name
from researchwiki.store.audit import AuditLog
from researchwiki.text.passages import passages
from researchwiki.verify.publish import publish
from researchwiki.verify.reanchor import reanchor
from researchwiki.verify.rulings import carry_rulings
from researchwiki.write.extractive.writer import ExtractiveWriter

if TYPE_CHECKING:
    from researchwiki.llm.model import Model
    from researchwiki.write.model.writer import ModelWriter

NO_FULL_TEXT = WorkspaceError("Its full text is not on this computer.", "Run `researchwiki doctor --fetch`.")
_MOST_FAILURES = 5


@dataclass(frozen=True)
class Authored:
    record: Record
    problem: ModelError | None = None


class Author:
    def __init__(
        self,
        stores: Stores,
        audit: AuditLog,
        asked: WriterName | None,
        max_cost: float | None,
        *,
        reparse: bool = False,
    ) -> None:
        self._reparse = reparse
        self._stores = stores
        self.name = writer_name(stores.settings, asked)
        self.run_cap_usd = stores.settings.budget.run_usd if max_cost is None else max_cost
        self.model: Model | None = None
        self.model_writer: ModelWriter | None = None
        if self.name != "extractive":
            from researchwiki.llm import model
            from researchwiki.write.model import writer

            settings = stores.settings.replace(budget=stores.settings.budget.replace(run_usd=self.run_cap_usd))
            self.model = model.open_model(self.name, settings, replies=stores.layout.replies, audit=audit)
            self.model_writer = writer.ModelWriter(self.model, stores.layout.root)
            self.model_writer.authorship()  # a mistake in the prompts should stop the run before any download

    def authorship(self) -> Authorship:
        return (self.model_writer or ExtractiveWriter()).authorship()

    def paper(self, source: Source) -> Paper:
        document = source.current and self._stores.library.document(source, source.current)
        if not document:
            raise WorkspaceError(NO_FULL_TEXT.message, NO_FULL_TEXT.hint)
        return Paper(source.id, source.title, document, passages(document), source.private)

    def write(self, source: Source) -> Authored:
        """Safe to call from any thread."""
        paper, held = self.paper(source), self._stores.library.record_on_disk(source)
        if held and self._only_the_parse_changed(held, paper):
            authored = Authored(reanchor(held, paper, self._stores.clock.now()))
        else:
            authored = self._write(paper)
        # What code finds in the full text goes into the record, so that pages can be built without the text.
        record = authored.record.replace(
            code_url=find_code_url(paper, source.metadata.comment), references=find_references(paper)
        )
        return Authored(carry_rulings(held, record, paper) if held else record, authored.problem)

    def store(self, source_id: str, authored: Authored) -> Source:
        library, now = self._stores.library, self._stores.clock.now()
        source, held = library.source(source_id), library.record(source_id)
        text_sha256 = authored.record.provenance.text_sha256
        if not source.current or source.current.text_sha256 != text_sha256:
            return source  # a newer version arrived while this one was being written
        if source.state == "fetched":
            source = source.entering("written", now)
        if not self._reparse and (not source.retry or source.retry.step == "write"):
            source = source.replace(retry=self._retry(source, authored.problem))
        # A failed upgrade leaves the record that we have.
        keeps_held = authored.problem is not None and held is not None and held.provenance.text_sha256 == text_sha256
        library.save(source, None if keeps_held else authored.record)
        return source

    def _only_the_parse_changed(self, held: Record, paper: Paper) -> bool:
        """Then what a model wrote still holds, and is not paid for again."""
        made, document = held.provenance, paper.document
        is_new_parse = made.original_sha256 == document.original_sha256 and made.text_sha256 != document.text_sha256
        return made.writer != "extractive" and (self._reparse or is_new_parse)

    def _write(self, paper: Paper) -> Authored:
        if self.model is None or self.model_writer is None:
            return Authored(self._extract(paper))
        if paper.private and self.model.remote:
            return Authored(self._extract(paper, "This source is private, so it was not sent to a remote model."))
        try:
            record = publish(self.model_writer.write(paper), paper, self._stores.clock.now())
        except ModelError as error:
            return Authored(self._extract(paper, _why_extractive(error)), error)
        if all(claim.stands_in for claim in record.claims):
            notice = "Nothing that the model wrote passed the check against the text, so it is not shown."
            return Authored(self._extract(paper, notice).replace(held_back=record.held_back))
        if not record.under("tldr"):
            quoted = (claim.replace(stands_in=True) for claim in self._extract(paper).under("tldr"))
            record = record.replace(claims=(*quoted, *record.claims))
        return Authored(record)

    def _extract(self, paper: Paper, notice: str = "") -> Record:
        return publish(ExtractiveWriter().write(paper), paper, self._stores.clock.now()).replace(notice=notice)

    def _retry(self, source: Source, problem: ModelError | None) -> Retry | None:
        today, failures = self._stores.clock.today(), source.retry.failures if source.retry else 0
        if isinstance(problem, BudgetExceeded | ModelUnusable):  # no fault of this paper's
            return Retry(step="write", not_before=today, failures=failures)
        if problem is None or isinstance(problem, ModelRefused) or failures + 1 >= _MOST_FAILURES:
            return None
        return Retry(step="write", not_before=today + timedelta(days=1), failures=failures + 1)


def _why_extractive(error: ModelError) -> str:
    if isinstance(error, BudgetExceeded):
        return "The spending cap was reached, so this page waits for a later run to upgrade it."
    if isinstance(error, ModelRefused):
        return "The model refused this text."
    return "The model gave no usable reply, so this page waits for a later run to upgrade it."
