"""Sentences that a model writes from the quotes of several sources, each checked against what it cites."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from researchwiki.domain.draft import DraftStatement
from researchwiki.errors import ModelError
from researchwiki.graph.concepts.explanations import Citation, CitedSentence, Point
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import DraftingPrompts, load_prompts
from researchwiki.llm.task import Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.titles import short_title
from researchwiki.verify.assertions import Assertion, Quote, Surroundings
from researchwiki.verify.critic import Critic
from researchwiki.verify.loose_sentences import LooseSentence, Outcome, by_both
from researchwiki.verify.name_check import Wording
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.verifier import Verifier
from researchwiki.write.model.explainer import read_sentences, sentences_task

_TOKENS_AROUND_A_QUOTE = 25  # its number, and its share of titles
_MOST_TOKENS = 4_000

Sentence = TypeVar("Sentence", bound=CitedSentence)


def open_models(stores: Stores, asked: WriterName | None, max_cost: float | None) -> Models:
    return Models(stores.layout, stores.settings, CallLog(stores.layout.audit, stores.clock), asked, max_cost)


class Drafter:
    def __init__(
        self,
        stores: Stores,
        models: Models,
        model: Model,
        titles: Mapping[str, str],
        *,
        private: bool = False,
        waits_for_critic: bool = False,
    ) -> None:
        """`private` is for material that holds the reader's own words. `waits_for_critic` raises its failure."""
        self.critic_name: str | None = None  # of the model that checked last
        self._waits_for_critic = waits_for_critic
        self.notes: list[str] = []
        self._stores = stores
        self._model = model
        self._critics = models.critics(model)
        self._titles = titles
        self._private = private
        self._context = cache(self._read_source)

    def draft(
        self, kind: str, prompts: DraftingPrompts, subject: str, material: Iterable[Citation]
    ) -> list[CitedSentence]:
        room = min(_MOST_TOKENS, self._model.settings.input_tokens)
        shown = fitting(material, room - estimate_tokens(prompts.system + prompts.user + subject))
        quotes = [(self._titles[cited.source], cited.evidence) for cited in shown]
        sources = {cited.source for cited in shown}
        # No source's id holds a colon, so the stored replies have a folder to themselves.
        task = sentences_task(kind, f"page:{kind}", prompts.system, prompts.user, subject, quotes, sources)
        return self.sentences(replace(task, private=self._private), shown)

    def sentences(self, task: Task, shown: Sequence[Citation]) -> list[CitedSentence]:
        """One call to write and one to check. A sentence that failed has reasons."""
        statements = self._model.answer(task, read_sentences).content
        return self.checked(task, [cited_sentence(statement, shown) for statement in statements])

    def checked(self, task: Task, sentences: Iterable[Sentence]) -> list[Sentence]:
        """`task` is the one that they were written for, and says who may see them."""
        drafted = {sentence.text: sentence for sentence in sentences}
        anchored = [sentence for sentence in drafted.values() if not sentence.reasons]
        for sentence, outcome in zip(anchored, self._outcomes(task, list(map(self._case, anchored))), strict=True):
            changes = {"text": outcome.correction} if outcome.correction else {"reasons": outcome.reasons}
            drafted[sentence.text] = sentence.replace(**changes)
        return list(drafted.values())

    def tokens_to_check(self, task: Task, sentences: Iterable[CitedSentence]) -> int:
        critic = self._critic(task)
        assertions = [Assertion(each.text, tuple(map(self._quote, each.citations))) for each in sentences]
        return critic.tokens(assertions) if critic else 0

    def _critic(self, task: Task) -> Critic | None:
        model = next((critic for critic in self._critics if critic.may_see(*task.shows, private=task.private)), None)
        prompts = load_prompts(self._stores.layout.root).check
        return Critic(model, prompts, task.source, task.private, task.shows) if model else None

    def _outcomes(self, task: Task, cases: Sequence[LooseSentence]) -> list[Outcome]:
        critic = self._critic(task)
        self.critic_name = critic.model.settings.model if critic else None
        try:
            return by_both(cases, critic)
        except ModelError as error:
            if self._waits_for_critic or isinstance(error, Waiting):
                raise
            self.critic_name = None
            self.notes.append(f"No critic could be asked, so word rules checked the sentences. {error.message}")
            return by_both(cases, None)

    def _case(self, sentence: CitedSentence) -> LooseSentence:
        sources = list(dict.fromkeys(cited.source for cited in sentence.citations))
        # "We" in a quote may become the work's name only when there is no doubt whose quote it is.
        own_name = short_title(self._titles[sources[0]]) if len(sources) == 1 else None
        names = Wording(())
        for source_id in sources:
            names |= self._context(source_id)[0]
        rules = Verifier(Vocabulary(own_names=(own_name,) if own_name else ()))
        label = sentence.label if isinstance(sentence, Point) else ""
        return LooseSentence(sentence.text, tuple(map(self._quote, sentence.citations)), names, rules, label)

    def _quote(self, cited: Citation) -> Quote:
        surroundings = self._context(cited.source)[1]
        return (
            surroundings.quote(cited.evidence) if surroundings else Quote(self._titles[cited.source], 0, cited.evidence)
        )

    def _read_source(self, source_id: str) -> tuple[Wording, Surroundings | None]:
        """A clone has no full text, and a page of the reader's no source."""
        library = self._stores.library
        source = library.source(source_id) if source_id in library else None
        document = source and source.current and library.document(source, source.current)
        if not (source and document):
            return Wording([self._titles[source_id]]), None
        paper = paper_of(source, document)
        return Wording.of(paper), Surroundings(paper)


def fitting(material: Iterable[Citation], room: int) -> list[Citation]:
    shown = []
    for cited in dict.fromkeys(material):
        evidence = cited.evidence
        room -= estimate_tokens(" ".join([evidence.quote, evidence.caption, *evidence.header])) + _TOKENS_AROUND_A_QUOTE
        if room < 0:
            break
        shown.append(cited)
    return shown


def cited_sentence(statement: DraftStatement, shown: Sequence[Citation]) -> CitedSentence:
    if not all(1 <= number <= len(shown) for number in statement.cites):
        return CitedSentence(text=statement.text, citations=(), reasons=("it cites a line that was not shown",))
    return CitedSentence(text=statement.text, citations=tuple(shown[number - 1] for number in statement.cites))
