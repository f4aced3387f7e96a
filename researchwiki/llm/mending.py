"""Finds the JSON in a reply. It was paid for, so a slip in its form is mended."""

import json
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
_KEY = re.compile(r'(?<!\\)"\w+"\s*:')
# Unescaped, `\beta`, `\frac`, `\times`, `\rho` and `\nu` are valid JSON, and mean a control character and the rest.
_LOST_BACKSLASH = re.compile(r"[\b\f\t\r](?=[a-z])")
_MATHS = re.compile(r"\$[^$]{1,400}\$")
_ESCAPES = {"\b": r"\b", "\f": r"\f", "\t": r"\t", "\r": r"\r"}


def json_in(reply: str, schema: Json) -> Json:
    """The last object that has a property of the schema, with its keys in lower case. Empty if none is whole."""
    keys = "|".join(map(re.escape, schema.get("properties", ())))
    opening = re.compile(rf"""\{{(?:[^{{}}\[\]]{{0,2000}}?,)?\s*["']?(?:{keys})["']?\s*:""", re.IGNORECASE)
    found: Json = {}
    position = 0
    try:
        while start := opening.search(reply, position):
            try:
                found, position = json.JSONDecoder(strict=False).raw_decode(reply, start.start())
            except json.JSONDecodeError:
                # A model that thinks aloud may draft its JSON first.
                thought = _END_OF_THOUGHT.search(reply, start.end())
                if not (thought and opening.search(reply, thought.end())):
                    return dict(_cleaned(_repaired(reply[start.start() :], schema)))
                position = thought.end()
        return dict(_cleaned(found))
    except (ValueError, RecursionError):
        return {}


def _repaired(text: str, schema: Json) -> Json:
    """Empty if the repair lost a key, or the text was cut short: a page would then say that the paper has less."""
    found = json_repair.loads(text[: text.rfind("}") + 1])
    objects = [item for item in (found if isinstance(found, list) else [found]) if isinstance(item, dict)]
    repaired = max(objects, key=len, default={})
    is_whole = text.count("{") == text.count("}") or (
        len(schema["required"]) > 1 and repaired.keys() >= {*schema["required"]}
    )
    return repaired if is_whole and len(_KEY.findall(text)) <= len(_KEY.findall(json.dumps(repaired))) else {}


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {without_controls(str(key)).lower(): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, str):
        text = _LOST_BACKSLASH.sub(lambda lost: _ESCAPES[lost[0]], value)
        return without_controls(_MATHS.sub(lambda maths: re.sub(r"\n(?=[a-z])", r"\\n", maths[0]), text))
    return value
