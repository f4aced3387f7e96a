"""The parts of a reply's JSON Schema.

Every property is required and has one type. Each optional property or union roughly doubles a part of the grammar that
Anthropic compiles, and past an unpublished size the request is refused. "None" is `""`, `0` or `[]`.
"""

from collections.abc import Iterable

from researchwiki.llm.task import Json

TEXT: Json = {"type": "string"}
WHOLE_NUMBER: Json = {"type": "integer"}
YES_OR_NO: Json = {"type": "boolean"}


def object_of(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def list_of(item: Json, most: int, least: int = 0) -> Json:
    """Local servers enforce the bounds, which keeps a small model from looping until its tokens run out."""
    return {"type": "array", "items": item, "maxItems": most} | ({"minItems": least} if least else {})


def one_of(choices: Iterable[str]) -> Json:
    return {"type": "string", "enum": list(choices)}


CITES = list_of(WHOLE_NUMBER, 6, least=1)
