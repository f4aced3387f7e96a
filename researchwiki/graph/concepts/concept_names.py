"""When two spellings are one name, and which names are too general for a page."""

import re
from collections.abc import Iterable
from functools import lru_cache

from researchwiki.hashing import digest
from researchwiki.text.words import content_words, fold, word_set
from researchwiki.write.extractive.mention_counts import singular
from researchwiki.write.extractive.term_words import NOT_NAMES, VAGUE_HEADS, VAGUE_MODIFIERS

_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z])s\b")
_BRITISH = re.compile(r"(?<=\w{3})is(?=ation|ed\b|ing\b|er\b)")
_WORD = re.compile(r"[^\W_]+")
_LONGEST_KEY = 60
_LONGEST_ABBREVIATION = 12
_GENERAL = VAGUE_HEADS | NOT_NAMES | word_set("agent analysis function learning model network theory training")
# Last words that add nothing: "the FEVER dataset" is FEVER. "Kernel method" is not "kernel", so one word keeps more.
_LABELS_OF_NAMES = word_set("benchmark dataset")
_LABELS_OF_PHRASES = _LABELS_OF_NAMES | word_set("approach framework method paradigm prompting task technique")
_FILLERS = VAGUE_MODIFIERS | word_set("a an our the this")


def _name_words(name: str) -> list[str]:
    text = _PLURAL_ACRONYM.sub("", fold(name)).casefold().replace("+", " plus ").replace("#", " sharp ")
    text = _BRITISH.sub("iz", text).replace("modelling", "modeling").replace("&", " and ")
    return [singular(word) for word in _WORD.findall(text)]


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """The same whatever the case, hyphens, spaces and number, and safe as a file name."""
    *rest, last = _name_words(name) or [""]
    is_label = last in _LABELS_OF_NAMES if len(rest) == 1 else bool(rest) and last in _LABELS_OF_PHRASES
    key = "".join(rest if is_label else [*rest, last])
    return key if key.isascii() and len(key) <= _LONGEST_KEY else digest(key)


def is_general(name: str) -> bool:
    """True of "model", "our approach" and "strong baselines"."""
    telling = [word for word in _name_words(name) if word not in _FILLERS]
    if len(telling) != 1:
        return not telling
    return telling[0] in _GENERAL or len(telling[0]) < 2 or telling[0].isdigit()


def is_abbreviation(name: str) -> bool:
    return " " not in name and len(name) <= _LONGEST_ABBREVIATION and sum(map(str.isupper, name)) >= 2


def spelled_out(names: list[str]) -> str:
    """The first of a term's names that is no abbreviation, since only that tells what is meant."""
    return next((name for name in names if not is_abbreviation(name)), names[0])


def mean_the_same(first: str, second: str) -> bool:
    """For two expansions of one abbreviation: "chain of thought" and "chain-of-thought prompting"."""
    ours, theirs = set(content_words(first)), set(content_words(second))
    return len(ours & theirs) >= 2 and (ours <= theirs or theirs <= ours)


def mention_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Finds these names as whole words, in the plural too. A name with capitals inside must keep its case."""
    return _mention_pattern(frozenset(names))


@lru_cache(maxsize=4096)
def _mention_pattern(names: frozenset[str]) -> re.Pattern[str]:
    choices = []
    for name in sorted(names, key=lambda name: (-len(name), name)):
        spelling = "[ -]?".join(map(re.escape, re.split("[ -]", name)))
        keeps_case = " " not in name and not name.islower()
        choices.append(spelling if keeps_case else f"(?i:{spelling})")
    return re.compile(rf"(?<![\w-])(?:{'|'.join(choices)})s?(?![\w+]|[-.]\w)")


def may_mention(text: str, names: Iterable[str]) -> bool:
    """False only where `mention_pattern` would find nothing. Compiling a pattern takes a hundred times as long."""
    lowered = text.lower()
    return any(
        not (text.isascii() and name.isascii())
        or all(part in lowered for part in name.lower().replace("-", " ").split())
        for name in names
    )


def as_title(name: str) -> str:
    """With a capital in front, unless the first word has a case of its own, as `nDCG` has."""
    return name[0].upper() + name[1:] if re.split("[ -]", name)[0].islower() else name
