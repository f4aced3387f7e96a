"""Turns the characters of a PDF into plain text."""

import re
import unicodedata

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN_FORMS = {**_LIGATURES, ord("‐"): "-", ord("‑"): "-"}
# Controls, invisible marks, surrogates, private-use glyphs and the mark of an unknown character.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ud800-\uf8ff\ufeff\ufffd-\uffff"
    "\U000e0000-\U0010ffff]"
)
_SPACES = re.compile(r"\s+")
# TeX prints an accent as a character of its own, before the letter.
_ACCENTS = {
    "¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327",
    "˚": "\u030a", "˘": "\u0306", "˙": "\u0307", "˝": "\u030b", "¯": "\u0304", "`": "\u0300",
}  # fmt: skip
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ¸˚˘˙˝¯]|(?<=[A-Za-z])`(?=[aeiou]))([A-Za-zı])")
_SOFT_HYPHEN = "\xad"


def printable(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return _SPACES.sub(" ", _UNPRINTABLE.sub("", text.translate(_PLAIN_FORMS)))


def tidy(text: str) -> str:
    """A whole line, with single spaces and with accents on their letters."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    if text.endswith(_SOFT_HYPHEN):
        text = text[:-1] + "-"
    text = re.sub("([cC])¸", "\\1\u0327", text)
    text = _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], text)
    return unicodedata.normalize("NFC", text.replace(_SOFT_HYPHEN, ""))


def folded(text: str) -> str:
    """Only the letters and digits, in lower case: for telling whether two texts say the same."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def letter_share(text: str) -> float:
    return sum(map(str.isalpha, text)) / max(1, len(text) - text.count(" "))
