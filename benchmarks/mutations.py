"""Gives a true statement a number or a name of its own. It shares no number reader with the checks."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

NUMBER = re.compile(r"(?<![\w.,@-])\d+(?:\.\d+)?(?![\w]|[.,]\d)")
DECIMAL = re.compile(r"(?<![\w.,@-])(?:\d+\.\d+|\d+(?= ?%))(?![\w]|[.,]\d)")
NAME = re.compile(r"(?<![\w-])[A-Z][a-z]*[A-Z][A-Za-z\d]+(?:-[A-Z\d][A-Za-z\d]*(?:\.\d+)?)*(?![\w-])")
_UNITS = {"%": " times", "hours": "days", "days": "hours", "GB": "MB", "B": "M", "M": "B", "million": "billion"}


@dataclass(frozen=True)
class Material:
    """What a mutation can draw on."""

    random: Random
    numbers: list[str]  # of the whole paper


def _replace(text: str, pattern: str | re.Pattern[str], new: Callable[[str], list[str]], random: Random) -> str | None:
    options = [(match, other) for match in re.finditer(pattern, text) for other in new(match[0]) if other != match[0]]
    if not options:
        return None
    match, other = random.choice(options)
    return text[: match.start()] + other + text[match.end() :]


def changed_digit(text: str, material: Material) -> str | None:
    def changed(number: str) -> list[str]:
        places = [place for place, digit in enumerate(number) if digit.isdigit()]
        return [number[:place] + digit + number[place + 1 :] for place in places for digit in "123456789"]

    return _replace(text, NUMBER, changed, material.random)


def number_from_paper(text: str, material: Material) -> str | None:
    return _replace(text, NUMBER, lambda old: _other_values(old, material.numbers[:50]), material.random)


def _other_values(old: str, numbers: list[str]) -> list[str]:
    return [number for number in numbers if float(number) != float(old)]


def changed_unit(text: str, material: Material) -> str | None:
    units = r"(?<=\d)(?:%|[BM]\b|GB\b)|(?<=\d )(?:hours|days|million|GB)\b"
    return _replace(text, units, lambda unit: [_UNITS[unit]], material.random)


def invented_name(text: str, material: Material) -> str | None:
    return _replace(text, NAME, lambda _: ["ZetaNet", "Quorvex", "XLM-9", "Zephyr"], material.random)


MUTATIONS = (changed_digit, number_from_paper, changed_unit, invented_name)
