"""The properties at the top of a note."""

import re

_FRONT = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)


def split_page(text: str) -> tuple[str, str]:
    """The YAML between the rules, and the body, both exactly as written."""
    match = _FRONT.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def join_page(front: str, body: str) -> str:
    return f"---\n{front}---\n{body}" if front else body
