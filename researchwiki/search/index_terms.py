"""The terms that are indexed and searched for. A term holds no space and no quote, so it is never FTS5 syntax."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from researchwiki.text.words import CJK, LETTER, LETTER_OR_DIGIT, STOP_WORDS, fold, stem

_FORMULA = re.compile(r"\b[A-Z][A-Za-z]{0,5}(?:_\d{1,3}[A-Za-z]{0,4}){1,8}\b")
_TOKEN = re.compile(
    rf"(?P<cjk>[{CJK}]+)"
    r"|(?P<decimal>\d+\.\d+)"
    r"|(?P<signed>\b[A-Za-z](?:\+\+|#)(?!\w))"
    rf"|(?P<word>{LETTER_OR_DIGIT}+)(?:'s\b|(?<={LETTER})-(?=(?P<version>\d{{1,4}}[a-zA-Z]?|[b-zB-Z])\b))?"
    r"|(?P<emoji>[\u2600-\u27bf\u2b50\U0001f300-\U0001f3fa\U0001f400-\U0001faff])"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_TIMES = re.compile(r"(?<=\d)x(?=[A-Z])")  # 8xA100
_IDENTIFIER = re.compile(r"(?<![A-Za-z\d])[A-Za-z][A-Za-z\d]+(?:(?:_+|\.|::)[A-Za-z\d]{2,})+")
_LONGEST = 48
# Letters that Unicode does not take for a plain one with a mark, as a keyboard without them has them typed.
_TYPED = {
    code: named[2] if named[1] == "CAPITAL" else named[2].lower()
    for code in range(0xC0, 0x250)
    if (named := re.match(r"LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS )?(\w)\b", unicodedata.name(chr(code))))
} | str.maketrans(dict(zip("ßæÆœŒþÞðÐəƏ", ["ss", "ae", "Ae", "oe", "Oe", "th", "Th", "d", "D", "e", "E"], strict=True)))


def terms_of(text: str) -> list[str]:
    """Stems without stop words. `GPT-4` is also `gpt4`, `Switch-C` also `switchc`, and
    `read_level` also `readlevel`.

    A run of CJK is its pairs and its last character.
    """
    return list(chain.from_iterable(map(_terms_between_spaces, _with_plain_formulas(fold(text)).split())))


@lru_cache(maxsize=100_000)
def _terms_between_spaces(chunk: str) -> tuple[str, ...]:
    terms, chunk = [], _TIMES.sub(" ", chunk.translate(_TYPED))
    for run, decimal, signed, word, version, emoji in _TOKEN.findall(_THOUSANDS.sub("", chunk)):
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


def is_cjk_character(term: str) -> bool:
    return len(term) == 1 and bool(re.match(f"[{CJK}]", term))


def name_key(text: str) -> str:
    """Equal for the spellings of one title, id or name."""
    return " ".join(re.findall(r"[^\W_]+[+#]*", fold(text).translate(_TYPED).casefold())) or fold(text)
