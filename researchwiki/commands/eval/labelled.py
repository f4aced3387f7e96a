"""Reads a file of labelled statements: a JSON object on each line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from researchwiki.domain.base import Value
from researchwiki.errors import InvalidRequest, UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.text.plain import one_line

LONGEST_FILE = 20_000_000  # bytes

_FORM = 'Write each line like {"text": "...", "quotes": ["..."], "true": false}, with "source": "ID" if you like.'

Line = Annotated[str, BeforeValidator(lambda value: one_line(value) if isinstance(value, str) else value)]


class Labelled(Value):
    text: Line = Field(min_length=1)
    quotes: Annotated[tuple[Line, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
    true: bool
    source: str | None = None


def read_labelled(path: Path) -> list[Labelled]:
    if not path.is_file():
        raise InvalidRequest(f"There is no file {path}.", _FORM)
    if path.stat().st_size > LONGEST_FILE:
        raise UnreadableFile(f"{path.name} is larger than {LONGEST_FILE // 10**6} MB.", "Split it.")
    lines = []
    for number, found in _objects(decode(path.read_bytes()), path.name):
        try:
            fields = {key.strip().lower(): value for key, value in found.items()} if isinstance(found, dict) else found
            lines.append(Labelled.model_validate(fields))
        except ValidationError as error:
            first = error.errors()[0]
            where = f"`{first['loc'][0]}`: " if first["loc"] else ""
            raise UnreadableFile(f"{path.name}, line {number}: {where}{first['msg']}.", _FORM) from None
    if not lines:
        raise UnreadableFile(f"{path.name} holds no statement.", _FORM)
    return lines


def _objects(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each with its line. An object may run over several lines, and all may stand in one list."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while position < len(text):
        if text[position].isspace() or text[position] in "[],":
            end = position + 1
        else:
            try:
                found, end = decoder.raw_decode(text, position)
            except (ValueError, RecursionError) as error:
                raise UnreadableFile(
                    f"{name}, line {line}: it is not JSON ({getattr(error, 'msg', 'too deep')}).", _FORM
                ) from None
            yield line, found
        line += text.count("\n", position, end)
        position = end
