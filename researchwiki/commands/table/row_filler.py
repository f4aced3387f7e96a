"""Fills the missing cells of one source: one call to answer, and one to check."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from researchwiki.commands.table.cell_task import MOST_CITES, cell_task, read_cells
from researchwiki.domain.draft import DraftStatement, Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.domain.saved_table import Answer, Column, as_label
from researchwiki.errors import ModelError
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import Prompts
from researchwiki.llm.task import Json
from researchwiki.search.embedding.reranker import Reranker
from researchwiki.search.paper_passages import PaperPassages
from researchwiki.verify.assertions import Assertion, Opinion, Surroundings
from researchwiki.verify.codes_half import objections
from researchwiki.verify.critic import Critic
from researchwiki.verify.name_check import Wording
from researchwiki.verify.verifier import Verifier
from researchwiki.write.model.excerpt import left_out


@dataclass
class RowFiller:
    """`answers` grows as the work goes on, so what was done before a failure can be kept."""

    paper: Paper
    answers: dict[str, Answer]  # by the column's key
    prompts: Prompts
    folder: str  # of the stored replies
    notes: list[str] = field(default_factory=list)

    def find_passages(self, columns: Sequence[Column], reranker: Callable[[], Reranker | None]) -> None:
        finder = PaperPassages(self.paper, reranker())
        for column in columns:
            answer = Answer(status="no_passage", text_sha256=self.paper.document.text_sha256)
            for found in finder.best(column.question, limit=1):
                answer = answer.replace(status="passage", text=found.passage.text, evidence=(found.evidence,))
            self.answers[column.key] = answer

    def ask(self, columns: Sequence[Column], model: Model, tokens: int) -> None:
        paper, questions = self.paper, [column.question for column in columns]
        task, shown = cell_task(paper, questions, self.prompts.table, tokens, self.folder)
        if not shown:
            raise ModelError(
                "None of its text could be shown to the model, so its cells were not filled.",
                "If its page has text, raise `table.input_tokens` in config/settings.yaml.",
            )
        read: Callable[[Json], list[DraftStatement | None]] = partial(read_cells, len(columns))
        reply = model.answer(task, read)
        by_number = {passage.number: passage for passage in shown}
        silent = Answer(
            status="not_stated",
            text_sha256=paper.document.text_sha256,
            read_in_part=paper.document.abstract_only or bool(left_out(paper, by_number)),
            model=reply.by.settings.model,
            prompt_sha256=task.prompt_sha256,
        )
        for column, drafted in zip(columns, reply.content, strict=True):
            self.answers[column.key] = _drafted(silent, drafted, by_number) if drafted else silent

    def check(self, columns: Collection[Column], model: Model | None) -> None:
        """With no critic, word rules stand in, and a later run asks it."""
        due = [column for column in columns if needs_critic(self.answers.get(column.key))]
        if not due:
            return
        names = Wording.of(self.paper)
        try:
            if model:
                self._criticise(due, model, names)
                return
        except Waiting:
            raise
        except ModelError as error:
            self.notes.append(f"No critic could be asked, so word rules checked some cells. {error.message}")
        rules = Verifier.for_paper(self.paper)
        for column in due:
            answer = self.answers[column.key]
            reasons = (
                objections(answer.text, answer.evidence, names) or rules.check(answer.text, answer.evidence).reasons
            )
            self.answers[column.key] = _judged(answer, reasons)

    def _criticise(self, columns: Sequence[Column], model: Model, names: Wording) -> None:
        """The critic reads each answer after its question. Code reads it alone, since a question asserts nothing."""
        quote, paper = Surroundings(self.paper).quote, self.paper
        drafts = [self.answers[column.key] for column in columns]
        assertions = [
            Assertion(
                f"{as_label(column.question)} {draft.text}",
                tuple(map(quote, draft.evidence)),
                objections(draft.text, draft.evidence, names),
            )
            for column, draft in zip(columns, drafts, strict=True)
        ]
        prompts = self.prompts.check.replace(user=self.prompts.table.check)
        reading = Critic(model, prompts, self.folder, paper.private, (paper.id,)).read(assertions)
        for column, draft, assertion, opinion in zip(columns, drafts, assertions, reading.opinions, strict=True):
            heeded = _heeding(draft, column, assertion.objections, opinion, names)
            self.answers[column.key] = heeded.replace(critic=reading.by)


def needs_critic(answer: Answer | None) -> bool:
    return bool(answer and answer.model and answer.evidence and not answer.critic)


def _drafted(answer: Answer, drafted: DraftStatement, shown: dict[int, Passage]) -> Answer:
    cites = drafted.cites[:MOST_CITES]
    if not cites or not all(number in shown for number in cites):
        reason = "it cites a line that was not shown" if cites else "it cites no passage"
        return _judged(answer.replace(text=drafted.text), (reason,))
    return answer.replace(status="waiting", text=drafted.text, evidence=tuple(Evidence.of(shown[n]) for n in cites))


def _heeding(draft: Answer, column: Column, faults: tuple[str, ...], opinion: Opinion, names: Wording) -> Answer:
    correction = opinion.correction.removeprefix(as_label(column.question)).strip()
    if correction and not objections(correction, draft.evidence, names):
        return _judged(draft.replace(text=correction), ())
    return _judged(draft, faults if opinion.supported else (*faults, opinion.objection))


def _judged(answer: Answer, reasons: tuple[str, ...]) -> Answer:
    return answer.replace(status="held_back" if reasons else "answered", reasons=reasons)
