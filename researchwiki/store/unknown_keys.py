"""Keeps the keys of a stored file that this release does not know, such as a later release's or the reader's.

They ride on the value that they were found in, and so follow it through `replace` and when a list is reordered.
They are not fields, so no comparison, `dict(value)` or dump sees them, and only `write_value` puts them back.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

_UNKNOWN = "_unknown_keys"  # in a value's `__dict__`, where pydantic leaves it alone as it does a cached property

JsonPath = tuple[str | int, ...]


def remember_unknown_keys(value: BaseModel, stored: bytes) -> None:
    """`value` has just been read from `stored`."""
    content = from_json(stored)
    for path, part in _parts(value):
        if unknown := _unknown_to(part, _at(content, path)):
            part.__dict__[_UNKNOWN] = unknown


def dump_with_unknown_keys(value: BaseModel, replaced: bytes | None) -> bytes:
    """A part that was made anew takes them from its place in the `replaced` file, unless that place is in a list."""
    try:
        earlier = from_json(replaced or b"{}")
    except ValueError:
        earlier = {}
    content = value.model_dump(mode="json")
    for path, part in _parts(value):
        is_in_list = any(isinstance(step, int) for step in path)
        inherited = {} if is_in_list else _unknown_to(part, _at(earlier, path))
        if unknown := inherited | part.__dict__.get(_UNKNOWN, {}):
            _at(content, path).update(unknown)
    return to_json(content, indent=1) + b"\n"


def _parts(value: object, path: JsonPath = ()) -> Iterator[tuple[JsonPath, BaseModel]]:
    """Each model in a value, itself included, with its place in the JSON."""
    children: list[tuple[str | int, object]] = []
    if isinstance(value, BaseModel):
        yield path, value
        children = list(value)
    elif isinstance(value, dict):
        children = [(str(key), child) for key, child in value.items() if not isinstance(child, str)]
    elif isinstance(value, tuple | list):
        children = list(enumerate(value))
    for step, child in children:
        if child and not isinstance(child, str | int | float):
            yield from _parts(child, (*path, step))


def _at(content: Any, path: JsonPath) -> dict[str, Any]:
    """The object at a place, or an empty one."""
    try:
        for step in path:
            content = content[step]
    except (LookupError, TypeError):
        return {}
    return content if isinstance(content, dict) else {}


def _unknown_to(part: BaseModel, stored: dict[str, Any]) -> dict[str, Any]:
    fields = type(part).model_fields
    return {key: item for key, item in stored.items() if key not in fields}
