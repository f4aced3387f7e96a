"""Turns a saved file's bytes into text."""

import chardet
from bs4 import UnicodeDammit

from researchwiki.errors import UnreadableFile

# What editors and Windows save text as. Rarer encodings would be mistaken for a name with one accent in it.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("cp1255", "cp1256", "cp874", "koi8-r", "gb18030", "big5", "cp932", "euc-jp", "cp949"),
)


def decode(data: bytes, *, is_html: bool = False) -> str:
    """With `\\n` line ends. A web page may declare its own encoding."""
    likely = chardet.detect(data, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"] or "windows-1252"
    encodings = ["utf-8"] if is_html else ["utf-8", likely]
    text = UnicodeDammit(data, user_encodings=encodings, is_html=is_html).unicode_markup if data else ""
    if not text or text.isspace():
        raise UnreadableFile("The file is empty.", "Save or export it again.")
    if "\0" in text:
        raise UnreadableFile("The file does not hold text.", "Save it as UTF-8, or give it its true extension.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
