"""The defaults that releases have shipped. A copy of one was never edited, so it gives way to today's."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from researchwiki.hashing import digest

RELEASED = Path(__file__).with_name("released.json")
PROMPTS = "config/prompts.yaml"


def fingerprint(text: str) -> str:
    """The same after git or an editor has changed the line ends or added a byte order mark."""
    return digest(*text.removeprefix("\ufeff").strip().splitlines())


def was_released(name: str, text: str) -> bool:
    """`name` is a file's path in the workspace, or a prompt's key such as `write.system`."""
    return fingerprint(text) in _released().get(name, ())


def has_changed_since_first_release(name: str) -> bool:
    return len(_released().get(name, ())) > 1


def prompt_texts(prompts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for section, texts in prompts.items():
        yield from ((f"{section}.{key}", text) for key, text in (texts.items() if isinstance(texts, dict) else ()))


def edited_prompts(prompts: dict[str, Any]) -> dict[str, Any]:
    """Without the prompts that are only copies."""
    copies = {name for name, text in prompt_texts(prompts) if isinstance(text, str) and was_released(name, text)}
    return {
        section: {key: text for key, text in texts.items() if f"{section}.{key}" not in copies}
        if isinstance(texts, dict)
        else texts
        for section, texts in prompts.items()
    }


@cache
def _released() -> dict[str, list[str]]:
    released: dict[str, list[str]] = json.loads(RELEASED.read_bytes())
    return released
