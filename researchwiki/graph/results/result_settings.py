"""The conditions under which a number was measured, in the form that two papers' can be compared in."""

import re
from functools import lru_cache
from typing import NamedTuple

from researchwiki.domain.draft import SPLITS
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.text.words import content_words, fold

SAMPLE = "sample"
SPLIT = re.compile(
    r"\b(?:(dev|development|val|valid|validation)|(test)|(train|training)(?= set| split))\b(?: set| split)?", re.I
)
_SHOTS = re.compile(r"\b(\d+|zero|one|two|three|five|few)[- ]shots?\b", re.IGNORECASE)
_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "five": "5"}
_SIZE_OF_SET = re.compile(r"\b\d[\d,]* +(?:tasks|questions|examples|problems|seeds|runs)\b", re.IGNORECASE)


class Setting(NamedTuple):
    """Each part is empty where the paper does not state it."""

    model: str  # the key of the base model's name
    split: str
    shots: str
    rest: frozenset[str]  # the keys of the other conditions, such as a subset

    def rules_out(self, other: "Setting") -> bool:
        """Whether the two state another base model, split or number of shots. Free words may be two for one thing."""
        return any(ours and theirs and ours != theirs for ours, theirs in zip(self[:3], other[:3], strict=True))

    def fits(self, other: "Setting") -> bool:
        """A further condition that only one states, such as "no voting", may well not hold for the other."""
        return self.rest == other.rest and not self.rules_out(other)

    def clashes(self, other: "Setting") -> bool:
        """Also where each states a further condition that the other does not."""
        return self.rules_out(other) or not (self.rest <= other.rest or other.rest <= self.rest)

    @property
    def names_its_questions(self) -> bool:
        """Two papers' samples, or their unstated splits, need not be the same questions."""
        return self.split not in ("", SAMPLE)


@lru_cache(maxsize=4096)
def read_setting(text: str, model: str = "") -> Setting:
    """`text` may begin with the base model."""
    parts = [part.strip() for part in re.split("[,;] ", fold(text.removeprefix(model)))]
    is_sample = SPLITS[SAMPLE] in parts
    text = ";".join(part for part in parts if part != SPLITS[SAMPLE])
    split, shots = SPLIT.search(text), _SHOTS.search(text)
    rest = _SIZE_OF_SET.sub("", _SHOTS.sub("", SPLIT.sub("", text))).split(";")
    return Setting(
        model=name_key(model),
        split=SAMPLE if is_sample else ("dev", "test", "train")[(split.lastindex or 1) - 1] if split else "",
        shots=f"{_COUNTS.get(shots[1].lower(), shots[1].lower())}-shot" if shots else "",
        rest=frozenset(name_key(part) for part in rest if content_words(part) or re.search(r"\d", part)),
    )


def setting_parts(text: str) -> dict[Setting, str]:
    """Each condition as it was worded, by what it means."""
    return {read_setting(part): part for part in text.split(", ") if part}
