"""Finds the abbreviations that a text defines, after the method of Schwartz and Hearst (2003)."""

import re

from researchwiki.text.words import STOP_WORDS, fold

_BRACKET = re.compile(r"\(([^()]{2,100}?)(?:[;,][^()]{0,100})?\)")
_SHORT = re.compile(r"[^\W_][\w+&-]{1,11}")
_CLAUSE_END = re.compile(r"[.,;:!?()\[\]“”\"—]\s|[(\[“\"—\n]")
_WORD_START = re.compile(r"(?<![^\W_])[^\W_]")
_LOOK_BACK = 150
_NAME_AND_BRACKET = re.compile(r"([^()（）]+?) ?[(（]([^()（）]+)[)）]")


def defined_abbreviations(text: str) -> dict[str, str]:
    """Short form to long form, from `long form (LF)` and `LF (long form)`. The first definition holds.

    A plural definition is given in the singular: `language models (LMs)` gives `LM`, `language model`.
    """
    found: dict[str, str] = {}
    for match in _BRACKET.finditer(text):
        inside = match[1].strip()
        before = _CLAUSE_END.split(text[max(0, match.start() - _LOOK_BACK) : match.start()].rstrip())[-1].split()
        if _is_short_form(inside):
            short, long = inside, _long_form(inside, before)
        elif before and _is_short_form(before[-1]) and _long_form(before[-1], inside.split()) == inside:
            short, long = before[-1], inside
        else:
            continue
        if long and _is_plural(short):
            short, long = short[:-1], re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", re.sub(r"sses$", "ss", long)))
        if long:
            found.setdefault(short, long)
    return found


def parted(name: str) -> list[str]:
    """`long form (LF)` and `LF (long form)` as two names, the long one first. Any other bracket is part of its name."""
    if match := _NAME_AND_BRACKET.fullmatch(name):
        for long, short in (match.groups(), match.groups()[::-1]):
            # The letters of an abbreviation from another language are not those of the name.
            if _is_short_form(short) and (not fold(long).isascii() or defined_abbreviations(fold(f"{long} ({short})"))):
                return [long, short]
    return [name]


def _is_short_form(text: str) -> bool:
    return bool(_SHORT.fullmatch(text)) and sum(character.isupper() for character in text) >= 2


def _is_plural(short: str) -> bool:
    return short.endswith("s") and short[-2].isupper()


def _long_form(short: str, before: list[str]) -> str:
    """The last words of `before` that spell `short`, or nothing."""
    letters = [letter for letter in (short[:-1] if _is_plural(short) else short).lower() if letter.isalnum()]
    window = " ".join(before[-min(len(letters) + 5, len(letters) * 2) :])
    starts = [match.start() for match in _WORD_START.finditer(window)]
    # Initials are surer than letters from inside words: `AA` is not `attention` but `additive attention`.
    initials = starts[-len(letters) :]
    if [window[start].lower() for start in initials] == letters:
        return window[initials[0] :]
    for start in reversed(starts):
        long = window[start:]
        rest = iter(long.lower()[1:])
        if long[0].lower() == letters[0] and all(letter in rest for letter in letters[1:]):
            if long.split()[0].lower() in STOP_WORDS:
                continue
            return long if len(long) > len(short) + 2 and short not in long else ""
    return ""
