"""The parts of an author's name, which citation styles order and shorten."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_BODY = re.compile(
    r"\b(and|team|group|consortium|collaboration|committee|institute|university|organi[sz]ation|association|"
    r"foundation|society|council|inc|labs?|research|ai|project|contributors)\b|[&,]",
    re.IGNORECASE,
)
SUFFIX = r"(?:(?i:jn?r|sn?r)\.?|II|III|IV|2nd|3rd|4th)"
_ENDS_IN_SUFFIX = re.compile(rf",? ({SUFFIX})$")
_BETWEEN_NAMES = "; "


class PersonName(NamedTuple):
    """A body, or a person with one name, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.given, self.family, self.suffix)))


# Ends a list of authors that is not whole.
OTHERS = PersonName("others")


def split_name(name: str) -> PersonName:
    """`Given Family`, where a word in lower case, such as `van`, begins the family name."""
    suffix = _ENDS_IN_SUFFIX.search(name)
    rest = name[: suffix.start()] if suffix else name
    words = rest.split()
    # Ai is also a name, so only the capitals mark a lab.
    if len(words) < 2 or any(found[0] != "Ai" for found in _BODY.finditer(rest)):
        return PersonName(name)
    start = next((n for n, word in enumerate(words) if n and word[0].islower()), len(words) - 1)
    return PersonName(" ".join(words[start:]), " ".join(words[:start]), suffix[1] if suffix else "")


def surname(name: str) -> str:
    """The last word of the family name."""
    return split_name(name).family.partition(",")[0].rpartition(" ")[2]


def spelt_out(names: Iterable[PersonName]) -> str:
    """The names that `split_name` would get wrong, as `Le Bris, Anne; {Harbour Board}`."""
    odd = dict.fromkeys(name for name in names if name == OTHERS or split_name(str(name)) != name)
    return _BETWEEN_NAMES.join(", ".join(filter(None, name)) if name.given else f"{{{name}}}" for name in odd)


def read_spelt_out(text: str) -> dict[str, PersonName]:
    """Each name by the way that it is shown."""
    names = (
        PersonName(item[1:-1]) if item.startswith("{") else PersonName(*item.split(", ", 2))
        for item in filter(None, text.split(_BETWEEN_NAMES))
    )
    return {str(name): name for name in names}
