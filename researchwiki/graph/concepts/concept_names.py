"""When two spellings are one name, and which names are too general for a page."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from researchwiki.hashing import digest
from researchwiki.text.words import CJK, content_words, fold, word_set
from researchwiki.write.extractive.mention_counts import singular
from researchwiki.write.extractive.term_words import NOT_NAMES, VAGUE_HEADS, VAGUE_MODIFIERS

_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z])s\b")
_BRITISH = re.compile(r"(?<=\w{3})is(?=ation|ed\b|ing\b|er\b)")
_WORD = re.compile(r"[^\W_]+")
_OUR = re.compile(r"(?<=\w{3})our(?=(?:s|ed|al|ing|hood)?\b)")
_STROKED = str.maketrans("øØłŁđĐħĦı", "oOlLdDhHi") | str.maketrans({"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"})
_POINTS = re.compile("[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652]")  # Hebrew and Arabic are written with or without
_SIGN = re.compile(r"[^\w\s\x00-\x7f]")
_UNSPACED = re.compile(rf"[{CJK}\u0e00-\u0eff]")  # scripts that put no spaces between their words
_SPACED = re.compile(rf"[^\W{CJK}\u0e00-\u0eff]")
_LETTER_OR_NUMBER = re.compile(rf"[^{CJK}]|\d+")
LONGEST_NAME = 100
_LONGEST_KEY = 60
_LONGEST_ABBREVIATION = 12
_GENERAL = VAGUE_HEADS | NOT_NAMES | word_set("agent analysis function learning model network theory training")
# Last words that add nothing: "the FEVER dataset" is FEVER. "Kernel method" is not "kernel", so one word keeps more.
_LABELS_OF_NAMES = word_set("benchmark dataset")
_LABELS_OF_PHRASES = _LABELS_OF_NAMES | word_set("approach framework method paradigm prompting task technique")
_FILLERS = VAGUE_MODIFIERS | word_set("a an our the this")


def respelled(text: str) -> str:
    """One spelling for what a language writes in two ways. Case is kept."""
    text = _OUR.sub("or", fold(text))
    return text if text.isascii() else _SIGN.sub(_as_letter, _POINTS.sub("", text).translate(_STROKED))


def _as_letter(sign: re.Match[str]) -> str:
    """The vowel signs of Indic scripts and Thai tell words apart, but are no letters to a pattern."""
    return f"m{ord(sign[0])}" if unicodedata.category(sign[0]).startswith("M") else sign[0]


def name_words(name: str) -> list[str]:
    text = _PLURAL_ACRONYM.sub("", name).casefold().replace("+", " plus ").replace("#", " sharp ")
    text = _BRITISH.sub("iz", text).replace("modelling", "modeling").replace("&", " and ")
    return [singular(word) for word in _WORD.findall(text)]


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """The same whatever the case, accents, hyphens, spaces and number, and safe as a file name."""
    return _key(respelled(name))


def earlier_key(name: str) -> str:
    """The key by which a page that was made before `respelled` is known."""
    return _key(fold(name))


def without_label(words: list[str]) -> list[str]:
    labels = _LABELS_OF_NAMES if len(words) == 2 else _LABELS_OF_PHRASES
    return words[:-1] if len(words) > 1 and words[-1] in labels else words


def _key(name: str) -> str:
    key = "".join(without_label(name_words(name)))
    return key if key.isascii() and len(key) <= _LONGEST_KEY else digest(key)


def is_general(name: str) -> bool:
    """True of "model", "our approach" and "strong baselines"."""
    telling = [word for word in name_words(fold(name)) if word not in _FILLERS]
    if len(telling) != 1:
        return not telling
    return telling[0] in _GENERAL or bool(_LETTER_OR_NUMBER.fullmatch(telling[0]))


def is_abbreviation(name: str) -> bool:
    return " " not in name and len(name) <= _LONGEST_ABBREVIATION and sum(map(str.isupper, name)) >= 2


def spelled_out(names: list[str]) -> str:
    """The first of a term's names that is no abbreviation, since only that tells what is meant."""
    return next((name for name in names if not is_abbreviation(name)), names[0])


def mean_the_same(first: str, second: str) -> bool:
    """For two expansions of one abbreviation: "chain of thought" and "chain-of-thought prompting"."""
    ours, theirs = set(content_words(first)), set(content_words(second))
    return len(ours & theirs) >= 2 and (ours <= theirs or theirs <= ours)


@dataclass(frozen=True)
class MentionPattern:
    names: frozenset[str]

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.finditer(text), None)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        if not _may_mention(text, self.names):
            return iter(())
        # The wide class takes milliseconds to compile, and few texts need it.
        return _compiled(self.names, _SPACED.pattern if _UNSPACED.search(text) else r"\w").finditer(text)


def mention_pattern(names: Iterable[str]) -> MentionPattern:
    """Finds these names as whole words, in the plural too. A name with capitals inside must keep its case."""
    return MentionPattern(frozenset(names))


@lru_cache(maxsize=4096)
def _compiled(names: frozenset[str], letter: str) -> re.Pattern[str]:
    choices = []
    for name in sorted(names, key=lambda name: (-len(name), name)):
        spelling = "[ -]?".join(map(re.escape, re.split("[ -]", name)))
        keeps_case = any(word[1:] != word[1:].lower() for word in name.split("-")) and " " not in name
        before = rf"(?<!{letter})(?<!-)" if _SPACED.match(name) else ""
        is_open = _SPACED.match(name[-1:]) or name.endswith(("+", "#", ")"))
        after = rf"s?(?!{letter}|\+|[-.]{letter})" if is_open else ""
        choices.append(f"{before}(?{'' if keeps_case else 'i'}:{spelling}){after}")
    return re.compile("|".join(choices))


def _may_mention(text: str, names: Iterable[str]) -> bool:
    """False only where the pattern would find nothing, which spares compiling it."""
    lowered = text.lower()
    return any(
        not (text.isascii() and name.isascii())
        or all(part in lowered for part in name.lower().replace("-", " ").split())
        for name in names
    )


def as_title(name: str) -> str:
    """With a capital in front, unless the first word has a case of its own, as `nDCG` has."""
    return name[0].upper() + name[1:] if re.split("[ -]", name)[0].islower() else name
