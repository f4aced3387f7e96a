"""Searches that a model proposes."""

import re
from collections.abc import Sequence

from researchwiki.commands.discover.leads import Lead
from researchwiki.domain.base import Value
from researchwiki.hashing import digest, sha256
from researchwiki.llm.model import Estimate, Model
from researchwiki.llm.prompts import DiscoverPrompts, fill
from researchwiki.llm.schemas import TEXT, list_of, object_of
from researchwiki.llm.showing import show_abstracts
from researchwiki.llm.task import Task
from researchwiki.text.words import content_words

_PAPERS = 10
_ABSTRACT_CHARACTERS = 700
_TYPICAL_TOKENS = (2_500, 300)
_MOST_WORDS = 8
_FIELD = re.compile(r"\b\w+:(?=\S)")
_NO_PART_OF_A_SEARCH = re.compile(r"[^\w\s\"“”'.-]")
_SCHEMA = object_of(queries=list_of(TEXT, 12))


class _Queries(Value):
    queries: list[str]


class Adviser:
    def __init__(self, model: Model, prompts: DiscoverPrompts) -> None:
        self.model = model
        self._prompts = prompts

    def estimate(self) -> Estimate:
        """Of one call."""
        return self.model.estimate(*_TYPICAL_TOKENS)

    def queries(self, topic: str, best: Sequence[Lead], asked: Sequence[str], count: int) -> list[str]:
        """The model is shown only the topic and what arXiv says of the papers, and never the wiki's own text."""
        shown = show_abstracts(
            (lead.paper.title, lead.paper.abstract[:_ABSTRACT_CHARACTERS]) for lead in best[:_PAPERS]
        )
        system, template = self._prompts.system, self._prompts.user
        user = fill(template, source=shown, topic=topic, asked="; ".join(asked), count=count)
        task = Task("discover", f"discover.{digest(topic)}", system, user, _SCHEMA, sha256(system + template))
        proposed = self.model.answer(task, _Queries.model_validate).content.queries
        plain = (
            " ".join(_NO_PART_OF_A_SEARCH.sub(" ", _FIELD.sub("", text)).split()[:_MOST_WORDS]) for text in proposed
        )
        return [query[:200] for query in plain if content_words(query[:200])]
