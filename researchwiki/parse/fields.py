"""Dates, names and tags, as people and their tools spell them."""

import html
import re
from collections.abc import Iterable
from datetime import date, datetime

from dateutil import parser

from researchwiki.domain.names import SUFFIX, PersonName, split_name
from researchwiki.text.plain import one_line

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?!\d)(?:[-/.](\d\d?)(?!\d))?|(?=/|$))")
_SUFFIX = re.compile(rf"[, ]+({SUFFIX})(?=,|$)")
_INITIALS_LAST = re.compile(r"([^.]*[a-z][^.]*) ((?:-?[A-Z]\. ?)+|(?!AI)[A-Z]{1,2})")
_MARKUP = re.compile(r"</?(?:\w+:[\w-]+|i|b|u|em|strong|sub|sup|scp|sc|span|p|br|italic|bold)(?:\s[^<>]*)?/?>", re.I)
_SCRIPT = re.compile(r"<((?:jats:)?(su[bp]|inf))(?:\s[^<>]*)?>(.{0,200}?)</\1>", re.I)  # Scopus writes `inf`


def published_date(text: str) -> str | None:
    """YYYY-MM-DD, or as much of it as is certain: of 01/02/2024, that is the year."""
    text = text.strip()[:100]
    try:
        if match := _YEAR_FIRST.match(text):
            parts = [int(part) for part in match.groups() if part and int(part)]
            year, month, day = (*parts, 1, 1)[:3]
            return "-".join(date(year, month, day).isoformat().split("-")[: len(parts)])
        # A part that the text leaves out or leaves open differs between the two readings.
        one, other = (
            parser.parse(text, default=datetime(2000 + n, n, n), dayfirst=n == 3, ignoretz=True)  # noqa: DTZ001
            for n in (1, 3)
        )
    except (ValueError, ArithmeticError):
        return found[0] if (found := _YEAR.search(text)) else None
    if one.year != other.year:
        return None
    return one.date().isoformat()[: 10 if one == other else 7 if one.month == other.month else 4]


def person(name: str) -> str:
    """`Family, Given` as `Given Family`."""
    return str(name_parts(name)) if "," in name else one_line(name)


def name_parts(name: str) -> PersonName:
    """`Vesk, Arne, Jr.`, `Vesk AB` or `Arne Vesk`. EndNote marks a body by a comma at its end, or a doubled one."""
    name = re.sub(r" 0\d{3}\b", "", one_line(name))  # DBLP numbers namesakes
    if name.endswith(",") or ",," in name:
        return PersonName(name.replace(",,", ",").rstrip(", "))
    suffix = _SUFFIX.search(name)
    # In `Petrov, IV`, those are initials.
    if suffix and suffix[1].isupper() and name == f"{name.partition(',')[0]}, {suffix[1]}" and name.count(" ") == 1:
        suffix = None
    rest, ending = (name[: suffix.start()] + name[suffix.end() :], suffix[1]) if suffix else (name, "")
    parts = [part.strip() for part in rest.split(",")]
    if len(parts) == 3 and re.fullmatch(r"[IVX]+", parts[1]):
        return PersonName(parts[0], parts[2], parts[1])
    if len(parts) == 2:
        return PersonName(parts[0], parts[1], ending)
    if len(parts) == 1 and (initialled := _INITIALS_LAST.fullmatch(rest)):
        return PersonName(initialled[1], initialled[2], ending)
    return split_name(name)


def people(text: str) -> tuple[str, ...]:
    """The names in one line. A comma after a single word belongs to `Family, Given`."""
    names: list[str] = []
    for part in re.split(r";|,? (?:and|&) ", one_line(text)):
        pieces = [piece.strip() for piece in part.split(",")]
        is_inverted = len(pieces) == 2 and any(" " not in piece for piece in pieces)
        names += [person(part)] if is_inverted else pieces
    return distinct(names)


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, texts))))


def without_markup(text: str) -> str:
    """A title or abstract without the HTML or JATS tags that catalogues leave in it."""
    text = re.sub(r"<(jats:)?title>[^<]*</(jats:)?title>|</(jats:)?p>|<br ?/?>", " ", text)
    text = _SCRIPT.sub(lambda tag: scripted("^" if tag[2].lower() == "sup" else "_", _MARKUP.sub("", tag[3])), text)
    return one_line(html.unescape(_MARKUP.sub("", text)))


def scripted(mark: str, text: str) -> str:
    """A superscript after `^`, or a subscript after `_`. The ending of `4th` and a sign such as ® need no mark."""
    text = html.unescape(text).strip()
    is_plain = not text or (mark == "^" and text in ("st", "nd", "rd", "th", "®", "™", "©", "°"))
    return text if is_plain else mark + bracketed(text)


def bracketed(text: str) -> str:
    """In brackets, unless it is one term such as `-3`, `ij` or `2+`."""
    text = text.strip()
    return text if len(text) < 2 or re.fullmatch(r"[-−+]?[\w.]+[-−+]?|\([^()]*\)", text) else f"({text})"
