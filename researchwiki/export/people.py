"""The parts of an author's name, which citation styles order and shorten."""

import re
from typing import NamedTuple

_BODY = re.compile(
    r"\b(and|team|group|consortium|collaboration|committee|institute|university|organi[sz]ation|association|"
    r"foundation|society|council|inc|labs?|research|ai|project|contributors)\b|[&,]",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r",? (Jr\.?|Sr\.?|II|III)$")


class PersonName(NamedTuple):
    """A body, or a person with one name, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""


def split_name(name: str) -> PersonName:
    """`Given Family`, where a word in lower case, such as `van`, begins the family name."""
    suffix = _SUFFIX.search(name)
    rest = name[: suffix.start()] if suffix else name
    words = rest.split()
    # Ai is also a name, so only the capitals mark a lab.
    if len(words) < 2 or any(found[0] != "Ai" for found in _BODY.finditer(rest)):
        return PersonName(name)
    start = next((n for n, word in enumerate(words) if n and word[0].islower()), len(words) - 1)
    return PersonName(" ".join(words[start:]), " ".join(words[:start]), suffix[1] if suffix else "")
