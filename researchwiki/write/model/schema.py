"""The JSON Schema of a reply. What each field means is in `config/prompts.yaml`, which every provider shows the model.

Rare fields are optional, to spare output tokens; Anthropic allows 24 of those. `cites` comes first in every object,
so that the model picks its evidence before it words the statement.
"""

from typing import get_args

from researchwiki.domain.draft import Statistics, TermKind
from researchwiki.llm.call import Json

MOST = {"tldr": 2, "impact": 6, "architecture": 5, "risk": 4, "results": 10, "terms": 10, "questions": 3}
FLAGS = ("interpretation", "hypothesis", "null_result", "cited_work")

_TEXT = {"type": "string"}
_YES_OR_NO = {"type": "boolean"}


def _list(item: Json, most: int) -> Json:
    # Local servers enforce `maxItems`, which keeps a small model from looping until its tokens run out.
    return {"type": "array", "items": item, "maxItems": most}


def _object(required: Json, optional: Json) -> Json:
    return {
        "type": "object",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


def _one_of(choices: tuple[str, ...]) -> Json:
    return {"type": "string", "enum": list(choices)}


_CITES = {"cites": _list({"type": "integer"}, 4) | {"minItems": 1}}
_NUANCE = {"qualifiers": _list(_TEXT, 3), "flags": _list(_one_of(FLAGS), 3)}
_STATISTICS = {"statistics": _object({}, dict.fromkeys(Statistics.model_fields, _TEXT))}
_BULLET = _object(_CITES | {"label": _TEXT, "text": _TEXT}, _NUANCE)

_ITEMS = {
    "tldr": _object(_CITES | {"text": _TEXT}, _NUANCE),
    "impact": _object(_CITES | {"text": _TEXT}, _NUANCE | _STATISTICS),
    "architecture": _BULLET,
    "risk": _BULLET,
    "results": _object(
        _CITES | {"method": _TEXT, "dataset": _TEXT, "metric": _TEXT, "value": _TEXT, "own": _YES_OR_NO},
        {"setting": _TEXT, "baseline": _TEXT, "baseline_value": _TEXT},
    ),
    "terms": _object(
        _CITES | {"name": _TEXT, "kind": _one_of(get_args(TermKind))},
        {"aliases": _list(_TEXT, 3), "defined": _YES_OR_NO},
    ),
    "questions": _object(_CITES | {"text": _TEXT}, {}),
}

REPLY_SCHEMA = _object({part: _list(item, MOST[part]) for part, item in _ITEMS.items()}, {})
