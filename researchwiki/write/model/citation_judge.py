"""Asks a model whether a paper's passages support a sentence that cites it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence
from researchwiki.hashing import sha256
from researchwiki.llm.mending import AnySpelling
from researchwiki.llm.prompts import DraftingPrompts, fill
from researchwiki.llm.schemas import WHOLE_NUMBER, list_of, object_of, one_of
from researchwiki.llm.showing import show_quotes
from researchwiki.llm.task import Json, Task

_MOST_CITED = 3
_SCHEMA = object_of(cites=list_of(WHOLE_NUMBER, _MOST_CITED), finding=one_of(("supported", "contradicted", "unclear")))


class _Reply(Value):
    cites: tuple[int, ...]
    finding: Annotated[Literal["supported", "contradicted", "unclear"], AnySpelling]


def support_task(
    prompts: DraftingPrompts, statement: str, source_id: str, title: str, shown: Sequence[Evidence]
) -> Task:
    prompt = fill(prompts.user, source=show_quotes((title, item) for item in shown), name=statement)
    fingerprint = sha256(prompts.system + prompts.user)
    return Task("audit", "page:audit", prompts.system, prompt, _SCHEMA, fingerprint, shows=(source_id,))


def read_support(reply: Json, shown: Sequence[Evidence]) -> tuple[bool, tuple[Evidence, ...]] | None:
    """Whether it is supported, and by what. None unless the model decided, and pointed at lines that it was shown."""
    answer = _Reply.model_validate(reply)
    cites = list(dict.fromkeys(answer.cites))[:_MOST_CITED]
    if answer.finding == "unclear" or not cites or not all(1 <= number <= len(shown) for number in cites):
        return None
    return answer.finding == "supported", tuple(shown[number - 1] for number in cites)
