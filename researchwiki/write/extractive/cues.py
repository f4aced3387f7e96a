"""Patterns for phrases in lower-case text, and for names."""

import re
from collections.abc import Iterable
from functools import cache


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})")


def any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the names as a whole word, in any case. With no names it matches nothing."""
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w-])(?:{longest_first})(?!\w)", re.IGNORECASE)
