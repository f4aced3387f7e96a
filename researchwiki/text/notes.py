"""Reads what a note says about itself: whose page it is, and what the reader marked on it."""

import re
from dataclasses import dataclass
from pathlib import Path

from researchwiki.text.front_matter import property_lines
from researchwiki.text.plain import storable
from researchwiki.text.standard_markdown import from_standard, is_standard, to_standard

ID_PROPERTY = "researchwiki_id"

_TICKED = re.compile(r"^[>\s]*?[-*+] \[[xX]\] (.*)", re.MULTILINE)
_CONFLICT_COPY = re.compile(r"sync-conflict|conflicted copy|\(conflict|[-_ ]conflict[-_ ]\d", re.IGNORECASE)


def decode(data: bytes) -> str:
    """In Obsidian's syntax, whichever the file is in."""
    text = as_text(data)
    return from_standard(text) if is_standard(text) else text


def encode(text: str, like: bytes | None = None) -> bytes:
    """In the syntax of the file that it replaces. A new link stays a wikilink until the next build finds its file."""
    held = as_text(like or b"")
    return as_bytes(to_standard(text, lambda link: link.spelling, held) if is_standard(held) else text, like)


def as_text(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the round trip through `as_bytes`."""
    return data.decode("utf-8-sig", errors="surrogateescape").replace("\r\n", "\n")


def as_bytes(text: str, like: bytes | None) -> bytes:
    """With the line ends of the file that it replaces."""
    return (text.replace("\n", "\r\n") if like and b"\r\n" in like else text).encode(errors="surrogateescape")


def property_text(note: str, name: str) -> str:
    """A one-line property, found even when a slip elsewhere has broken the YAML."""
    match = re.search(rf"""^["']?{name}["']?:[ \t]*(.*)""", property_lines(note), re.MULTILINE | re.IGNORECASE)
    return match[1].partition(" #")[0].strip().strip("\"'") if match else ""


def page_id_of(path: Path) -> str:
    with path.open("rb") as file:
        return property_text(as_text(file.read(65536)), ID_PROPERTY)


def is_conflict_copy(path: str) -> bool:
    return bool(_CONFLICT_COPY.search(path.rpartition("/")[2]))


@dataclass(frozen=True)
class Marks:
    rating: float | None = None
    read: bool = False
    ticked: str = ""  # the text of each ticked box, one a line

    @classmethod
    def on(cls, note: str) -> "Marks":
        rating = re.match(r"\d{1,3}(?:[.,]\d+)?", property_text(note, "rating"))
        return cls(
            rating=float(rating[0].replace(",", ".")) if rating else None,
            read=property_text(note, "read").lower() in ("true", "yes"),
            ticked=storable("\n".join(_TICKED.findall(note))),
        )
