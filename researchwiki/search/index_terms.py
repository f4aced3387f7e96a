"""The terms that are indexed and searched for. A term holds no space and no quote, so it is never FTS5 syntax."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain

from researchwiki.text.words import CJK, LETTER, LETTER_OR_DIGIT, STOP_WORDS, fold, stem

_FORMULA = re.compile(r"\b[A-Z][A-Za-z]{0,5}(?:_\d{1,3}[A-Za-z]{0,4}){1,8}\b")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_TIMES = re.compile(r"(?<=\d)x(?=[A-Z])")  # 8xA100
_IDENTIFIER = re.compile(r"(?<![A-Za-z\d])[A-Za-z][A-Za-z\d]+(?:(?:_+|\.|::)[A-Za-z\d]{2,})+")
_LONGEST = 48


def terms_of(text: str) -> list[str]:
    """Stems without stop words. `GPT-4` is also `gpt4`, `Switch-C` also `switchc`, and
    `read_level` also `readlevel`.

    A run of CJK is its pairs and its last character.
    """
    return list(chain.from_iterable(map(_terms_between_spaces, _with_plain_formulas(fold(text)).split())))


@lru_cache(maxsize=100_000)
def _terms_between_spaces(chunk: str) -> tuple[str, ...]:
    terms, chunk = [], _TIMES.sub(" ", _as_typed(chunk))
    tokens = _token(is_ascii=chunk.isascii()).findall(_THOUSANDS.sub("", chunk))
    for run, decimal, signed, word, version, emoji in tokens:
        if run:
            terms += [run[n : n + 2] for n in range(len(run))]
        elif not word:
            terms.append(decimal[:_LONGEST] or signed.lower() or emoji)
        elif version:
            terms += [f"{word}{version}".lower()[:_LONGEST], stem(word[:_LONGEST])]
        elif word.lower() not in STOP_WORDS:
            terms.append(stem(word[:_LONGEST]))
    return (*terms, *(re.sub("[_.:]", "", name).lower()[:_LONGEST] for name in _IDENTIFIER.findall(chunk)))


def _with_plain_formulas(text: str) -> str:
    """`CO_2` is typed as CO2."""
    return _FORMULA.sub(lambda found: f"{found[0].replace('_', '')} {found[0]}", text) if "_" in text else text


@cache
def _token(*, is_ascii: bool) -> re.Pattern[str]:
    """The classes of other scripts are slow to compile, and most queries need none of them."""
    cjk, letter, either = ("(?!)", "[A-Za-z]", "[A-Za-z0-9]") if is_ascii else (f"[{CJK}]+", LETTER, LETTER_OR_DIGIT)
    emoji = "(?!)" if is_ascii else "[\u2600-\u27bf\u2b50\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
    return re.compile(
        rf"(?P<cjk>{cjk})"
        r"|(?P<decimal>\d+\.\d+)"
        r"|(?P<signed>\b[A-Za-z](?:\+\+|#)(?!\w))"
        rf"|(?P<word>{either}+)(?:'s\b|(?<={letter})-(?=(?P<version>\d{{1,4}}[a-zA-Z]?|[b-zB-Z])\b))?"
        rf"|(?P<emoji>{emoji})"
    )


def _as_typed(text: str) -> str:
    return text if text.isascii() else text.translate(_plain_letters())


@cache
def _plain_letters() -> dict[int, str]:
    """For those that Unicode does not take for a letter with a mark, such as ł, what a plain keyboard has."""
    spelt = {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th", "ð": "d", "Ð": "D"}
    return {
        code: named[2] if named[1] == "CAPITAL" else named[2].lower()
        for code in range(0xC0, 0x250)
        if (named := re.match(r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS )?(\w)\b", unicodedata.name(chr(code))))
    } | {ord(letter): plain for letter, plain in spelt.items()}


def is_cjk_character(term: str) -> bool:
    return len(term) == 1 and not term.isascii() and bool(re.match(f"[{CJK}]", term))


def name_key(text: str) -> str:
    """Equal for the spellings of one title, id or name."""
    return " ".join(re.findall(r"[^\W_]+[+#]*", _as_typed(fold(text)).casefold())) or fold(text)
