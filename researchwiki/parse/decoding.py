"""Turns a saved file's bytes into text."""

from bs4 import UnicodeDammit

from researchwiki.errors import UnreadableFile


def decode(data: bytes, *, is_html: bool = False) -> str:
    """With `\\n` line ends. A web page may declare its own encoding."""
    encodings = ["utf-8"] if is_html else ["utf-8", "windows-1252"]
    text = UnicodeDammit(data, user_encodings=encodings, is_html=is_html).unicode_markup if data else ""
    if not text or text.isspace():
        raise UnreadableFile("The file is empty.", "Save or export it again.")
    if "\0" in text:
        raise UnreadableFile("The file does not hold text.", "Save it as UTF-8, or give it its true extension.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
