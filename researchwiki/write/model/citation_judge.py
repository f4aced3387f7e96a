"""Asks a model whether a paper's passages support a sentence that cites it."""

from collections.abc import Sequence
from typing import Literal

from pydantic import ValidationError

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence
from researchwiki.hashing import sha256
from researchwiki.llm.call import Question
from researchwiki.write.model.prompts import DraftingPrompts, fill, show_quotes

_MOST_CITED = 3
_SCHEMA = {
    "type": "object",
    "properties": {
        "cites": {"type": "array", "items": {"type": "integer"}, "maxItems": _MOST_CITED},
        "finding": {"type": "string", "enum": ["supported", "contradicted", "unclear"]},
    },
    "required": ["cites", "finding"],
    "additionalProperties": False,
}


class _Reply(Value):
    cites: tuple[int, ...]
    finding: Literal["supported", "contradicted", "unclear"]


def support_question(
    prompts: DraftingPrompts, statement: str, source_id: str, title: str, shown: Sequence[Evidence]
) -> Question:
    user = fill(prompts.user, source=show_quotes((title, item) for item in shown), name=statement)
    fingerprint = sha256(prompts.system + prompts.user)
    return Question("audit", "page:audit", prompts.system, user, _SCHEMA, fingerprint, shows=(source_id,))


def read_support(reply: str, shown: Sequence[Evidence]) -> tuple[bool, tuple[Evidence, ...]] | None:
    """Whether it is supported, and by what. None unless the model decided, and pointed at lines that it was shown."""
    try:
        answer = _Reply.model_validate_json(reply)
    except ValidationError:
        return None
    cites = list(dict.fromkeys(answer.cites))[:_MOST_CITED]
    if answer.finding == "unclear" or not cites or not all(1 <= number <= len(shown) for number in cites):
        return None
    return answer.finding == "supported", tuple(shown[number - 1] for number in cites)
