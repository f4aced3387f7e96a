"""Has a model set new papers beside a standing answer. One call says whether it changes, and a second checks how."""

from collections.abc import Sequence
from dataclasses import dataclass

from researchwiki.commands.drafting import Drafter, cited_sentence
from researchwiki.commands.query.material import Material, in_reading_order, within
from researchwiki.commands.questions.bearing import Bearing
from researchwiki.commands.questions.quoting import Quoter
from researchwiki.commands.upkeep.chore import Upkeep
from researchwiki.domain.standing_question import Quote, Sentence, StandingQuestion
from researchwiki.graph.concepts.explanations import Citation, CitedSentence
from researchwiki.hashing import sha256
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import fill, load_prompts
from researchwiki.llm.schemas import CITES, TEXT, list_of, object_of
from researchwiki.llm.showing import as_data, show_excerpts
from researchwiki.llm.task import Json, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.write.model.reply import read_statements

MOST_TOKENS = 9_000  # of a request
_MOST_TOKENS_EACH = 2_000
_MOST_SENTENCES = 6


@dataclass(frozen=True)
class Revision:
    sentences: tuple[Sentence, ...]
    news: Sentence  # what changed, in a line


class Reviser:
    def __init__(self, upkeep: Upkeep, model: Model, question: StandingQuestion, bearing: Bearing) -> None:
        self.notes: list[str] = []
        self._upkeep = upkeep
        self._model = model
        self._question = question
        self._bearing = bearing
        self._prompts = load_prompts(upkeep.stores.layout.root).revise
        self._material = Material(upkeep.stores)
        self._standing = question.sentences if question.model else ()
        self._quotes = {_citation(quote): quote for sentence in self._standing for quote in sentence.quotes}

    def revise(self, source_ids: Sequence[str]) -> Revision | None:
        """None if the answer stands. It changes only by a checked sentence that quotes one of these sources."""
        if not (new := self._new_quotes(source_ids)):
            return None
        shown = [*self._quotes, *new]
        titles = {quote.source: quote.title for quote in self._quotes.values()} | self._material.titles
        task = self._task(shown, titles)

        def read(reply: Json) -> list[list[CitedSentence]]:
            if "tldr" not in reply:
                raise ValueError("it has no list of sentences")
            parts = (read_statements({"tldr": reply.get(name)}, "tldr") for name in ("tldr", "change"))
            return [[cited_sentence(statement, shown) for statement in part[:_MOST_SENTENCES]] for part in parts]

        drafted, news = self._model.answer(task, read).content
        kept = {sentence.text: sentence for sentence in self._standing}
        added = list({sentence.text: sentence for sentence in drafted if sentence.text not in kept}.values())
        if not (news and any(cited.source in source_ids for sentence in added for cited in sentence.citations)):
            return None

        drafter = Drafter(self._upkeep.stores, self._upkeep.models, self._model, titles)
        asked = {sentence.text: sentence for sentence in (news[0], *added)}
        checked = zip(asked, drafter.checked(task, asked.values()), strict=True)
        passed = {text: self._sentence(each, task) for text, each in checked if each.citations and not each.reasons}
        self.notes += drafter.notes
        sentences = [each for draft in drafted if (each := kept.get(draft.text) or passed.get(draft.text))]
        of_new = [each for each in passed.values() if not {*each.sources}.isdisjoint(source_ids)]
        if not any(each in sentences for each in of_new):
            self.notes.append(f"“{self._question.text}” keeps its answer: the new one failed its check.")
            return None
        return Revision(tuple(dict.fromkeys(sentences)), of_new[0])

    def _new_quotes(self, source_ids: Sequence[str]) -> list[Citation]:
        """Each source has an equal share, so that a long one hides no other."""
        old = [*(sentence.text for sentence in self._standing), *(cited.evidence.quote for cited in self._quotes)]
        wording = estimate_tokens(" ".join([self._prompts.system, self._prompts.user, self._question.text, *old]))
        room = min(MOST_TOKENS, self._model.settings.input_tokens) - wording
        share, excerpts = min(room // len(source_ids), _MOST_TOKENS_EACH), []
        for source_id in source_ids:
            found = self._bearing.search([source_id], thorough=True, public=self._model.remote, readers_filters=True)
            passages = ((result, passage) for result in found.results for passage in result.passages)
            excerpts += within((self._material.excerpt(*each, each[1].quote or None) for each in passages), share)
        return in_reading_order(excerpts)

    def _task(self, shown: Sequence[Citation], titles: dict[str, str]) -> Task:
        prompts, question = self._prompts, self._question
        lines = [
            f"- {as_data(each.text)} (lines {', '.join(str(shown.index(_citation(q)) + 1) for q in each.quotes)})"
            for each in self._standing
        ]
        prompt = fill(
            prompts.user,
            source=show_excerpts((titles[cited.source], cited.evidence) for cited in shown),
            name=question.text,
            answer="\n".join(lines) or "(The library had no answer.)",
            number=len(self._quotes) + 1,
        )
        sentence = object_of(cites=CITES, text=TEXT)
        schema = object_of(reason=TEXT, tldr=list_of(sentence, _MOST_SENTENCES), change=list_of(sentence, 1))
        is_private = question.private or question.is_confidential
        is_private |= self._material.is_unvouched and not self._model.remote
        shows = tuple(sorted({cited.source for cited in shown}))
        wording = sha256(prompts.system + prompts.user)
        return Task("answer", question.page_id, prompts.system, prompt, schema, wording, is_private, shows)

    def _sentence(self, sentence: CitedSentence, task: Task) -> Sentence:
        quoter, material = Quoter(self._upkeep.stores), self._material
        quotes = (
            self._quotes.get(cited) or quoter.quote(material.results[cited.source], material.evidence(cited))
            for cited in sentence.citations
        )
        is_confidential = task.private or any(each.confidential for each in self._standing)
        return Sentence(text=sentence.text, quotes=tuple(quotes), confidential=is_confidential)


def _citation(quote: Quote) -> Citation:
    return Citation(source=quote.source, evidence=quote.evidence)
