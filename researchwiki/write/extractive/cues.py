"""Weighted phrases: the form in which the rules for terms state what they look for."""

import re
from collections.abc import Iterable


class Cues:
    """Patterns for lower-case text, each with a weight. A pattern matches from the start of a word."""

    def __init__(self, *weighted: tuple[float, str]) -> None:
        self._weighted = [(weight, phrase(pattern)) for weight, pattern in weighted]

    def score(self, lowered: str) -> float:
        return sum(weight for weight, pattern in self._weighted if pattern.search(lowered))


def phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})")


def any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the names as a whole word, in any case. With no names it matches nothing."""
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w-])(?:{longest_first})(?!\w)", re.IGNORECASE)
