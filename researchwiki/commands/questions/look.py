"""One look at a standing question: what it would take, and the question afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from researchwiki.commands.query.inquiry import Inquiry
from researchwiki.commands.query.model_answer import MORE_ROUNDS, worded
from researchwiki.commands.questions.bearing import Bearing
from researchwiki.commands.questions.quoting import Quoter
from researchwiki.commands.questions.revision import MOST_TOKENS, Reviser
from researchwiki.commands.upkeep.chore import Upkeep, Usage
from researchwiki.domain.standing_question import Change, ChangeKind, Sentence, StandingQuestion
from researchwiki.llm.model import Model
from researchwiki.search.query_result import QueryResult
from researchwiki.search.request import Request
from researchwiki.store.listings import last_change
from researchwiki.vault.question_notes import QuestionNote

_PAPERS_AT_ONCE = 6
_LISTED_AT_ONCE = 15
# In tokens: in, and out.
_CALL = (MOST_TOKENS, 600)
_CHECK = (4_000, 500)


class Look:
    """Making one only searches."""

    def __init__(self, upkeep: Upkeep, question: StandingQuestion, note: QuestionNote | None = None) -> None:
        self.notes: list[str] = []
        self._upkeep = upkeep
        self._question = question
        self._model = _reader_of(upkeep.models.for_kind("answer"), question)
        self._bearing = Bearing(upkeep.stores, question, self._model)
        self._quoter = Quoter(upkeep.stores)
        self._is_inherited = bool(note) and question.origin == "earlier release"
        self._new = self._bearing.unread
        if note and self._is_inherited:
            sources = map(upkeep.stores.library.source, self._new)
            since = (source for source in sources if source.added >= question.asked)
            self._new = [each.id for each in since if not any(held.name in note.text for held in each.snapshots)]
        # Quotations give way to a model's answer. An earlier release's page costs nothing until a paper bears on it.
        self._is_afresh = question.is_due or (bool(self._model) and not question.was_put_to_model)
        self.is_needed = bool(self._new) or (self._is_afresh and not self._is_inherited)
        self.behind = len(self._new)

    @property
    def usage(self) -> list[Usage]:
        if not (model := self._model):
            return []
        if self._question.is_list:
            calls, checks = 4, 2  # the candidates may fill two requests, and the model's own searches two more
        elif self._is_afresh:
            calls, checks = 1 + MORE_ROUNDS + self._is_inherited, 1 + self._is_inherited
        else:
            calls, checks = 1, 1
        critic = next(iter(self._upkeep.models.critics(model)), None)
        return [
            Usage(each, times, size[0] * times, size[1] * times)
            for each, times, size in ((model, calls, _CALL), (critic, checks, _CHECK))
            if each
        ]

    @property
    def is_free(self) -> bool:
        return self._model is None

    def take(self) -> StandingQuestion:
        question = self._question
        if question.is_list:
            return self._listed()
        if not self._model:
            return self._with_passages() if question.model and question.sentences else self._afresh()
        if self._is_inherited:
            # The page may hold the reader's words, so the answer to compare with is made again from what was there.
            earlier = [source for source in self._bearing.sources if source not in self._new]
            found = self._ask(self._bearing.request(earlier), self._bearing.search(earlier))
            return self._revised(self._having_read(self._quoter.answered(question, found), earlier), self._model)
        return self._afresh() if self._is_afresh else self._revised(question, self._model)

    def _afresh(self) -> StandingQuestion:
        before = self._question
        after = self._quoter.answered(before, self._ask(*self._bearing.best()))
        if before.model and before.sentences and not after.model:
            after = before.replace(is_due=False)  # what is left of a checked answer is worth more than a quotation
        after = self._having_read(after, self._bearing.sources)
        news = next((each for each in after.sentences if not {*each.sources}.isdisjoint(self._new)), None)
        had_answer = self._is_inherited or bool(before.sentences and before.model)
        if after.model and not had_answer and before.origin == "note" and not before.was_put_to_model:
            news = after.sentences[0]
        if news is None or news.text in (each.text for each in before.sentences):
            return after
        return self._told(after, ("revised" if had_answer else "answered") if after.model else "passage", news)

    def _revised(self, question: StandingQuestion, model: Model) -> StandingQuestion:
        taken = self._new[:_PAPERS_AT_ONCE]
        reviser = Reviser(self._upkeep, model, question, self._bearing)
        revision = reviser.revise(taken)
        self.notes += reviser.notes
        had_answer = bool(question.model and question.sentences)
        question = self._having_read(question, taken).replace(nearest=() if had_answer else question.nearest)
        if not revision:
            return question
        changes = {"sentences": revision.sentences, "nearest": (), "false_premise": False}
        question = question.replace(model=model.settings.model, **changes)
        return self._told(question, "revised" if had_answer else "answered", revision.news)

    def _with_passages(self) -> StandingQuestion:
        """A passage never takes the place of what a model said, and the papers stay unread."""
        found = self._bearing.search(self._new)
        nearest = self._quoter.nearest(
            self._question.text, [replace(r, passages=r.passages[:1]) for r in found.results]
        )
        return self._question.replace(nearest=nearest if found.answer else (), behind=self.behind)

    def _listed(self) -> StandingQuestion:
        """Each paper is judged alone, so only those that are new to the list are read."""
        before = question = self._question
        if question.model and not self._model:
            return question.replace(behind=self.behind)
        if self._is_afresh:
            question = question.replace(read={})
        waiting = self._bearing.sources if self._is_afresh else self._new
        taken = waiting[:_LISTED_AT_ONCE] if self._model else waiting
        found = self._ask(self._bearing.request(taken), self._bearing.search(taken))
        if self._model and found.answered_by == "quotation":
            found = replace(found, sentences=[])
        judged = self._quoter.sentences(found)
        others = [] if self._is_afresh else [each for each in question.sentences if each.sources[0] not in taken]
        question = self._having_read(question, taken).replace(
            sentences=(*others, *judged),
            model=self._model.settings.model if self._model else None,
            is_due=False,
            behind=len(waiting) - len(taken),
        )
        was_listed = {each.sources[0] for each in before.sentences}
        news = [each for each in judged if each.sources[0] in self._new and each.sources[0] not in was_listed]
        if not news:
            return question
        sources = tuple(each.sources[0] for each in news)
        return _with_change(question, Change(day=self._upkeep.stores.clock.today(), kind="listed", sources=sources))

    def _ask(self, request: Request, found: QueryResult) -> QueryResult:
        """As `query` would, within this run's budget."""
        upkeep = self._upkeep
        if self._model and (found.answer or found.in_passing or found.is_near):
            inquiry = Inquiry(upkeep.stores, upkeep.models, self._model, request, self._bearing.leads, upkeep.progress)
            inquiry.material.is_unvouched = self._question.private
            found = worded(inquiry, found, request.limit)
        usable = set(self._bearing.usable(result.id for result in found.results))
        sentences = [each for each in found.sentences if all(item.source in usable for item in each.evidence)]
        return replace(found, sentences=sentences, answered_by=found.answered_by if sentences else None)

    def _having_read(self, question: StandingQuestion, source_ids: Sequence[str]) -> StandingQuestion:
        read = question.read | self._bearing.hashes(source_ids)
        behind = len({*self._new}.difference(source_ids))
        return question.replace(
            read=read,
            subject=question.subject or self._bearing.subject,
            behind=behind,
            was_put_to_model=bool(self._model) or bool(question.model),
            seen_until=question.seen_until if behind else last_change(self._upkeep.stores.catalog) or "",
        )

    def _told(self, question: StandingQuestion, kind: ChangeKind, line: Sentence) -> StandingQuestion:
        sources = tuple(each for each in line.sources if each in self._new) or tuple(line.sources)
        return _with_change(
            question, Change(day=self._upkeep.stores.clock.today(), kind=kind, sources=sources, line=line)
        )


def _with_change(question: StandingQuestion, change: Change) -> StandingQuestion:
    """A day's digest names a list once, and no passage that something better has replaced."""
    today = [each for each in question.changes if each.day == change.day and each.kind in ("passage", "listed")]
    listed = (source for each in today if each.kind == "listed" for source in each.sources)
    change = change.replace(sources=tuple(dict.fromkeys([*listed, *change.sources])))
    return question.replace(changes=(*(each for each in question.changes if each not in today), change))


def _reader_of(model: Model | None, question: StandingQuestion) -> Model | None:
    return model if model and model.may_see(private=question.private or question.is_confidential) else None
