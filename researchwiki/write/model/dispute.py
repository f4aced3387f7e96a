"""Asks a model whether two papers' statements contradict each other."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from pydantic import ValidationError

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence, Judgement
from researchwiki.hashing import sha256
from researchwiki.llm.call import Question
from researchwiki.write.model.prompts import DisputePrompts, fill, show_quotes


class Quoted(NamedTuple):
    source: str
    title: str
    evidence: Sequence[Evidence]


_SCHEMA = {
    "type": "object",
    "properties": {
        "cites": {"type": "array", "items": {"type": "integer"}, "maxItems": 8},
        "finding": {"type": "string", "enum": list(get_args(Judgement))},
    },
    "required": ["cites", "finding"],
    "additionalProperties": False,
}


class _Reply(Value):
    cites: tuple[int, ...]
    finding: Judgement


def dispute_question(folder: str, prompts: DisputePrompts, sides: Sequence[Quoted]) -> Question:
    """`folder` is where the reply is stored."""
    user = fill(prompts.user, source=show_quotes((side.title, item) for side in sides for item in side.evidence))
    shows = tuple(side.source for side in sides)
    return Question("judge", folder, prompts.system, user, _SCHEMA, sha256(prompts.system + prompts.user), shows=shows)


def read_finding(reply: str, sides: Sequence[Quoted]) -> Judgement | None:
    """None for a reply that is no answer, or that finds a contradiction without pointing at a line of each paper."""
    try:
        answer = _Reply.model_validate_json(reply)
    except ValidationError:
        return None
    owners = dict(enumerate((place for place, side in enumerate(sides) for _ in side.evidence), 1))
    points_at_both = {owners.get(number) for number in answer.cites} == set(range(len(sides)))
    return answer.finding if answer.finding != "contradict" or points_at_both else None
