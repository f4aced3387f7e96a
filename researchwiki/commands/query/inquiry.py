"""One question put to a model: its tasks, the searches that it asks for, and the check of what it writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from researchwiki.commands.drafting import Drafter, cited_sentence
from researchwiki.commands.query.material import Material
from researchwiki.domain.base import Value
from researchwiki.graph.concepts.explanations import Citation, CitedSentence
from researchwiki.hashing import sha256
from researchwiki.llm.mending import Text
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import fill, load_prompts
from researchwiki.llm.schemas import CITES, TEXT, WHOLE_NUMBER, YES_OR_NO, list_of, object_of
from researchwiki.llm.showing import show_excerpts
from researchwiki.llm.task import Json, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.reports import Progress
from researchwiki.search.paper_list import FindLeads
from researchwiki.search.query import search
from researchwiki.search.query_result import AnswerSentence, QueryResult
from researchwiki.search.question import MOST_CHARACTERS
from researchwiki.search.request import Request
from researchwiki.store.stores import Stores
from researchwiki.text.plain import one_line
from researchwiki.write.model.reply import read_statements

_MOST_SEARCHES = 3  # in one reply
_LONGEST_SEARCH = 200  # characters
_MOST_TOKENS = 7_000
_FOLDER = "page:answer"  # no source's id holds a colon, so the stored replies have a folder to themselves


class Wish(NamedTuple):
    """A search that the model asks for."""

    words: str
    source: str | None  # None for the whole wiki


@dataclass(frozen=True)
class Reply:
    sentences: list[CitedSentence]  # not yet checked
    wishes: list[Wish]
    false_premise: bool


class _Search(Value):
    words: Text = ""
    line: int = 0


class _Extras(Value):
    more: tuple[_Search, ...] = ()
    false_premise: bool = False


class Inquiry:
    def __init__(
        self,
        stores: Stores,
        models: Models,
        model: Model,
        request: Request,
        leads: FindLeads | None,
        progress: Progress,
    ) -> None:
        self.model = model
        self.name = model.settings.model
        self.material = Material(stores)
        self.prompts = load_prompts(stores.layout.root).answer
        self.notes: list[str] = []
        self.chars_read = 0
        self._stores = stores
        self._models = models
        self._leads = leads
        self._progress = progress
        self._question = one_line(request.text)[:MOST_CHARACTERS]
        # A remote model has searches of its own, so that what it may not see takes the place of nothing that it may.
        self._request = replace(request, thorough=True, public=request.public or model.remote, readers_filters=True)
        wording = self.prompts.system + self.prompts.user + self.prompts.may_search + self._question
        self.room = min(_MOST_TOKENS, model.settings.input_tokens - estimate_tokens(wording))  # for quotes, in tokens

    def search(self, wish: Wish | None = None) -> QueryResult:
        """For the question itself, or for what the model wishes to see."""
        request = self._request
        if wish:
            request = replace(request, text=wish.words, whole_list=request.wants_a_list)
        if wish and wish.source and not request.whole_list:
            # The model has put it in the paper's words, and embedding the paper would take seconds.
            request = replace(request, filters={"source": wish.source}, lexical=True)
        found = search(self._stores.layout.root, request, self._progress, self._leads)
        self.chars_read += found.chars_read
        return found

    def ask(self, system: str, shown: Sequence[Citation], most: int, *, may_search: bool) -> Reply:
        """For `most` sentences or fewer."""
        self._progress(f"Asking {self.name}", 0, 0)
        template = f"{self.prompts.user}\n{self.prompts.may_search if may_search else self.prompts.last}"
        source = show_excerpts((self.material.titles[cited.source], cited.evidence) for cited in shown)
        schema = object_of(  # prompts that readers have edited call the list `tldr`
            false_premise=YES_OR_NO,
            tldr=list_of(object_of(cites=CITES, text=TEXT), most),
            more=list_of(object_of(line=WHOLE_NUMBER, words=TEXT), _MOST_SEARCHES),
        )
        prompt = fill(template, source=source, name=self._question)
        task = self._guarded(Task("answer", _FOLDER, system, prompt, schema, sha256(system + template)), shown)

        def read(reply: Json) -> Reply:
            if "tldr" not in reply:
                raise ValueError("it has no list of sentences")
            extras = _Extras.model_validate({name: reply[name] for name in _Extras.model_fields if reply.get(name)})
            wishes = [
                Wish(each.words[:_LONGEST_SEARCH], shown[each.line - 1].source if 0 < each.line <= len(shown) else None)
                for each in extras.more[: _MOST_SEARCHES * may_search]
                if each.words
            ]
            sentences = [cited_sentence(statement, shown) for statement in read_statements(reply, "tldr")[:most]]
            return Reply(sentences, wishes, extras.false_premise)

        return self.model.answer(task, read).content

    def checked(self, drafted: Sequence[CitedSentence]) -> list[AnswerSentence]:
        """Those that pass both halves of the check."""
        drafter = Drafter(self._stores, self._models, self.model, self.material.titles)
        task = self._guarded(Task("answer", _FOLDER, "", "", {}), [c for each in drafted for c in each.citations])
        sentences = drafter.checked(task, drafted)
        self.notes += drafter.notes
        return [
            AnswerSentence(sentence.text, list(map(self.material.evidence, sentence.citations)))
            for sentence in sentences
            if not sentence.reasons
        ]

    def _guarded(self, task: Task, shown: Sequence[Citation]) -> Task:
        """A critic, or the model that is asked after a refusal, may be remote although this one is not."""
        private = not self.model.remote and self.material.is_unvouched
        return replace(task, private=private, shows=tuple(sorted({cited.source for cited in shown})))
