"""Words as they are compared: folded, stemmed, and without those that carry no content."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from researchwiki.text.maths import without_tex


def word_set(text: str) -> frozenset[str]:
    """A word list written as running text."""
    return frozenset(text.split())


STOP_WORDS = word_set("""
    a about above across additionally after again against al all along already also although am among an and another
    any are as at be because been before being below between both but by can cannot could did do does doing done during
    each eg either else et etc even ever every finally for from further furthermore had has have having he hence her
    here his how however i ie if in indeed instead into is it its itself just let like may me might moreover much must
    my namely neither no nor not notably now of off on once one only onto or other others our ours out over overall own
    per quite rather respectively same shall she should since so some specifically still such than that the their
    theirs them themselves then there thereby therefore these they this those though through thus to too toward towards
    under until up upon us versus very via vs was we well were what when where whereas whether which while who whom
    whose why will with within without would yet you your
""")

# Han, kana and hangul, for use inside a character class. Words in these scripts are not told apart by spaces alone.
CJK = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
LETTER = rf"[^\W\d_{CJK}]"
LETTER_OR_DIGIT = rf"[^\W_{CJK}]"

_WORD = rf"(?P<cjk>[{CJK}]+)|{LETTER_OR_DIGIT}+"  # slow to compile, so left until it is needed
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z])s$")
_BRITISH = re.compile(r"(?<=\w{3})(?:[iy]s(?=(?:e[sdr]?|ers|ing|ations?)$)|our(?=(?:s|ed|al)?$))")
_AMERICAN = {"is": "iz", "ys": "yz", "our": "or"}
_EXPONENT = re.compile("(?<=[0-9])[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_DIGIT_GROUP_SPACE = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans("‐‑‒–−‘’“”∼≈、。⁄", "-----''\"\"~~,./", "\u00ad\u200b\u200c\u200d\u2060\ufeff")


def fold(text: str) -> str:
    """One spelling for ligatures, accents, dashes, quotes, spaces, full-width forms and TeX maths. Case is kept."""
    if "$" in text or "\\" in text:
        text = without_tex(text)
    if not text.isascii():
        text = _DIGIT_GROUP_SPACE.sub("", text)
        text = _EXPONENT.sub(r"^\g<0>", text).replace("≠", "!=")
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).translate(_PLAIN)
    return " ".join(text.split())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The lower-case stem, the same for `LLMs` and `LLM`, and for British and American spelling."""
    word = _BRITISH.sub(lambda match: _AMERICAN[match[0]], _PLURAL_ACRONYM.sub("", word).lower())
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def words(text: str) -> list[str]:
    """The words of a text in order. Chinese, Japanese and Korean come as overlapping pairs of characters."""
    text = fold(text)
    if "'s" in text:
        text = _POSSESSIVE.sub("", text)
    if text.isascii():
        return _ASCII_WORD.findall(text)
    found = []
    for match in re.finditer(_WORD, text):
        run = match[0]
        found += [run[n : n + 2] for n in range(max(1, len(run) - 1))] if match["cjk"] else [run]
    return found


def content_words(text: str) -> list[str]:
    """The stems of a text in order, without stop words and bare numbers."""
    return [stem(word) for word in words(text) if word.lower() not in STOP_WORDS and not word.isdigit()]
