"""Asks a model whether two papers' statements contradict each other."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, get_args

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence, Judgement
from researchwiki.hashing import sha256
from researchwiki.llm.mending import AnySpelling
from researchwiki.llm.prompts import SourcePrompts, fill
from researchwiki.llm.schemas import WHOLE_NUMBER, list_of, object_of, one_of
from researchwiki.llm.showing import show_quotes
from researchwiki.llm.task import Json, Task

_SCHEMA = object_of(cites=list_of(WHOLE_NUMBER, 8), finding=one_of(get_args(Judgement)))


class Quoted(NamedTuple):
    source: str
    title: str
    evidence: Sequence[Evidence]


class _Reply(Value):
    cites: tuple[int, ...]
    finding: Annotated[Judgement, AnySpelling]


def dispute_task(folder: str, prompts: SourcePrompts, sides: Sequence[Quoted]) -> Task:
    """`folder` is where the reply is stored."""
    prompt = fill(prompts.user, source=show_quotes((side.title, item) for side in sides for item in side.evidence))
    shows = tuple(side.source for side in sides)
    return Task("judge", folder, prompts.system, prompt, _SCHEMA, sha256(prompts.system + prompts.user), shows=shows)


def read_finding(reply: Json, sides: Sequence[Quoted]) -> Judgement | None:
    """None for a reply that finds a contradiction without pointing at a line of each paper."""
    answer = _Reply.model_validate(reply)
    owners = dict(enumerate((place for place, side in enumerate(sides) for _ in side.evidence), 1))
    points_at_both = {owners.get(number) for number in answer.cites} == set(range(len(sides)))
    return answer.finding if answer.finding != "contradict" or points_at_both else None
