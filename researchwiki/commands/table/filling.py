"""What a table still lacks, what that would cost, and the work of filling it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

from researchwiki.commands.table.row_filler import RowFiller, needs_critic
from researchwiki.commands.upkeep.chore import Usage
from researchwiki.domain.draft import Paper
from researchwiki.domain.saved_table import Answer, Column, SavedTable
from researchwiki.domain.source import Source
from researchwiki.errors import ModelError, WorkspaceError
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import load_prompts
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.reports import Problem, Progress
from researchwiki.search.embedding.reranker import Reranker, open_reranker
from researchwiki.store.privacy import private_sources
from researchwiki.store.saved_tables import load_answers, save_answers
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.plain import count
from researchwiki.vault.readers_cells import ReadersCells
from researchwiki.verify.reanchor import Anchors
from researchwiki.write.model import excerpt

# In tokens.
_REPLY_TO_A_QUESTION = 100
_CHECK_OF_A_CELL = (400, 40)  # in, and out


@dataclass(frozen=True)
class RowWork:
    source: Source
    columns: tuple[Column, ...]  # all but those that the reader corrected
    moved: dict[str, Answer]  # answers that hold in the source's newest text, pointing into it
    missing: tuple[Column, ...]
    unchecked: int  # answers that a critic has yet to read
    model: Model | None
    critic: Model | None
    usage: tuple[Usage, ...]  # an estimate

    @property
    def cost_usd(self) -> float:
        return sum(each.model.estimate(each.tokens_in, each.tokens_out).cost_usd for each in self.usage)

    @property
    def cells(self) -> int:
        return len(self.missing) + self.unchecked


class Filling:
    def __init__(self, stores: Stores, models: Models, table: SavedTable) -> None:
        self.model = models.for_kind("table")
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self._stores = stores
        self._table = table
        self._critics = models.critics(self.model) if self.model else []
        self._prompts = load_prompts(stores.layout.root)
        self._reranker = cache(self._open_reranker)

    def plan(self, theirs: ReadersCells, *, again: bool = False) -> list[RowWork]:
        """Calls no model and writes nothing. Each row's work stands alone, so a caller may do only some."""
        private = private_sources(self._stores.layout)
        planned: list[RowWork] = []
        for source_id in self._table.rows:
            source = self._stores.library.source(source_id).replace(private=source_id in private)
            columns = tuple(c for c in self._table.columns if theirs.correction(source_id, c.key) is None)
            try:
                planned += self._plan_row(source, columns, again=again)
            except WorkspaceError as error:
                self.problems.append(Problem(source_id, error.message, error.hint))
        if self.model and (kept := sum(bool(work.missing) and not work.model for work in planned)):
            self.notes.append(
                f"{count(kept, 'private source')} went to no model, and shows passages. "
                "A model on this computer, such as --writer ollama, may read private sources."
            )
        return planned

    def fill(self, planned: Sequence[RowWork], progress: Progress) -> None:
        """Each source's answers are saved as they come."""

        def fill_row(work: RowWork) -> None:
            try:
                self.fill_row(work, progress)
            except Waiting:
                pass
            except ModelError as error:
                self.problems.append(Problem(work.source.id, error.message, error.hint))

        pool = ThreadPoolExecutor(self.model.settings.parallel_calls if self.model else 1)
        try:
            for done, row in enumerate([pool.submit(fill_row, work) for work in planned]):
                progress("Filling rows", done, len(planned))
                row.result()
        finally:
            pool.shutdown(cancel_futures=True)
        self.problems.sort(key=lambda problem: problem.source)

    def fill_row(self, work: RowWork, progress: Progress) -> None:
        """What was done before an error is saved."""
        layout, source = self._stores.layout, work.source
        held = load_answers(layout, source.id)
        row = RowFiller(self._paper(source), held.by_question | work.moved, self._prompts, self._table.page_id)
        try:
            if work.missing and work.model:
                row.ask(work.missing, work.model, self._tokens(work.model))
            elif work.missing:
                row.find_passages(work.missing, partial(self._reranker, progress))
            if work.model:
                row.check(work.columns, work.critic)
        finally:
            self.notes += row.notes
            if row.answers != held.by_question:
                save_answers(layout, source.id, held.replace(by_question=row.answers))

    def _open_reranker(self, progress: Progress) -> Reranker | None:
        search = self._stores.settings.search
        return open_reranker(search.reranker_model, search.reranker_file, self.notes, progress)

    def _plan_row(self, source: Source, columns: tuple[Column, ...], *, again: bool) -> Iterator[RowWork]:
        def may_see(model: Model | None) -> bool:
            return bool(model and model.may_see(source.id, private=source.private))

        model = self.model if may_see(self.model) else None
        critic = next(filter(may_see, self._critics), None) if model else None
        paper = cache(lambda: self._paper(source))
        answers, moved, missing, unchecked = load_answers(self._stores.layout, source.id), {}, [], 0
        for column in columns:
            answer, read = answers.to(column, source)
            is_outdated = False
            if read and source.current and read.text_sha256 != source.current.text_sha256:
                is_same_file = read.files == source.current.files
                holds = None if read.abstract_only else _moved(answer, paper(), is_same_file=is_same_file)
                if holds:
                    answer = moved[column.key] = holds
                is_outdated = not holds
            # A passage never takes the place of what a model said, even of an earlier version.
            is_due = again or is_outdated or not read
            if (is_due or not answer.model) if model else (is_due and not answer.model):
                missing.append(column)
            elif model and needs_critic(answer) and (critic or answer.status == "waiting"):
                unchecked += 1
        if moved or missing or unchecked:
            usage = tuple(self._usage(paper(), len(missing), unchecked, model, critic))
            yield RowWork(source, columns, moved, tuple(missing), unchecked, model, critic, usage)

    def _usage(
        self, paper: Paper, missing: int, unchecked: int, model: Model | None, critic: Model | None
    ) -> Iterator[Usage]:
        if model and missing:
            whole = estimate_tokens(self._prompts.table.system) + excerpt.size(excerpt.citable(paper))
            yield Usage(model, 1, min(whole, self._tokens(model)), missing * _REPLY_TO_A_QUESTION)
        if critic and (cells := missing + unchecked):
            tokens_in, tokens_out = (cells * tokens for tokens in _CHECK_OF_A_CELL)
            yield Usage(critic, 1, estimate_tokens(self._prompts.check.system) + tokens_in, tokens_out)

    def _tokens(self, model: Model) -> int:
        most = self._stores.settings.table.input_tokens
        return min(most, model.settings.input_tokens) if model.small_context else most

    def _paper(self, source: Source) -> Paper:
        document = source.current and self._stores.library.document(source, source.current)
        if not document:
            raise WorkspaceError(
                "Its text is not on this computer, so its cells were not filled.", "Run `researchwiki doctor --fetch`."
            )
        return paper_of(source, document)


def _moved(answer: Answer, paper: Paper, *, is_same_file: bool) -> Answer | None:
    """An answer holds in another text for as long as its quotes are there. Silence holds only for the same file."""
    anchors = Anchors(paper)
    if not (anchors.are_intact(answer.evidence) if answer.evidence else is_same_file):
        return None
    evidence = anchors.moved(answer.evidence)
    text = " ".join(item.quote for item in evidence) if answer.status == "passage" else answer.text
    return answer.replace(text_sha256=paper.document.text_sha256, evidence=evidence, text=text)
