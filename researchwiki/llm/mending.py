"""Finds the JSON in a reply. It was paid for, so a slip in its form is mended."""

import re
from typing import Annotated, Any

import json_repair
from pydantic import BeforeValidator

from researchwiki.llm.task import Json
from researchwiki.text.plain import without_controls

# Anthropic may return an enum's value in another letter case.
AnySpelling = BeforeValidator(lambda value: re.sub("[ -]", "_", value.strip().lower()) if type(value) is str else value)
Text = Annotated[str, BeforeValidator(lambda value: value or "")]

_END_OF_THOUGHT = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
# Unescaped, `\beta`, `\frac`, `\times`, `\rho` and `\nu` are valid JSON, and mean a control character and the rest.
_LOST_BACKSLASH = re.compile(r"[\b\f\t\r](?=[a-z])")
_MATHS = re.compile(r"\$[^$]{1,400}\$")
_ESCAPES = {"\b": r"\b", "\f": r"\f", "\t": r"\t", "\r": r"\r"}


def json_in(reply: str, schema: Json) -> Json:
    """The object that opens with a property of the schema, with its keys in lower case. Empty if there is none."""
    keys = "|".join(map(re.escape, schema.get("properties", ())))
    has_key = re.compile(rf"""\{{[^{{}}\[\]]{{0,2000}}?["']?\b(?:{keys})["']?\s*:""", re.IGNORECASE)
    # A model that thinks aloud may draft its JSON first, so the last part that holds any is the answer.
    for part in reversed(_END_OF_THOUGHT.split(reply)):
        if start := has_key.search(part):
            try:
                found = json_repair.loads(part[start.start() : part.rfind("}") + 1])
                objects = [item for item in (found if isinstance(found, list) else [found]) if isinstance(item, dict)]
                return dict(_cleaned(max(objects, key=len, default={})))
            except (ValueError, RecursionError):
                break
    return {}


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {without_controls(str(key)).lower(): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, str):
        text = _LOST_BACKSLASH.sub(lambda lost: _ESCAPES[lost[0]], value)
        return without_controls(_MATHS.sub(lambda maths: re.sub(r"\n(?=[a-z])", r"\\n", maths[0]), text))
    return value
