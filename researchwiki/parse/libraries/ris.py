"""RIS. Each program that writes it has its own tags for the same thing."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from string import ascii_uppercase, digits

import rispy

from researchwiki.domain.entry_types import CSL_OF_RIS, csl_reference
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.csl import credited, identified
from researchwiki.parse.fields import distinct, name_parts, published_date, without_markup
from researchwiki.parse.latex import plain_field
from researchwiki.parse.libraries.entry import EXPORT_AGAIN, WEB_KINDS, Entry

Tags = Mapping[str, list[str]]  # each tag's lines

_TAG = re.compile(r"^[ \t]*([A-Za-z][A-Za-z\d])[ \t]+[-–—](?:[ \t]+|$)", re.MULTILINE)
_TAGS = {tag: tag for tag in map("".join, product(ascii_uppercase, ascii_uppercase + digits))}


def read_ris(text: str) -> Iterator[Entry]:
    # In a wrapped abstract, `pH - ` or `is - ` may begin a line.
    is_strict = bool(re.search(r"^TY  - ", text, re.MULTILINE))
    text = _TAG.sub(lambda tag: tag[0] if is_strict and _is_prose(tag) else f"{tag[1].upper()}  - ", text)
    # An entry that lacks its closing line would swallow the next, or be lost.
    closed = re.sub(r"^(?=TY  - )", "ER  - \n", text, flags=re.MULTILINE) + "\nER  - \n"
    try:
        entries = rispy.loads(closed, mapping=_TAGS, list_tags=list(_TAGS), skip_unknown_tags=True)
    except LookupError as error:
        raise UnreadableFile("The file is not valid RIS: a line belongs to no tag.", EXPORT_AGAIN) from error
    return (ris_entry({**tags, "TY": [tags["TY"]]}) for tags in entries)


def _is_prose(tag: re.Match[str]) -> bool:
    return not tag[1].isupper() and "  " not in tag[0]


def ris_entry(tags: Tags) -> Entry:
    def lines(*names: str) -> list[str]:
        return [line for name in names for line in tags.get(name, ()) if line]

    def first(*names: str) -> str:
        return without_markup(next(iter(lines(*names)), ""))

    def text(*names: str) -> str:
        return plain_field(" ".join(dict.fromkeys(next(filter(None, map(lines, names)), []))))

    kind = first("TY").upper()
    csl_type = CSL_OF_RIS.get(kind, "document")
    is_book = csl_type == "book"  # whose second title is its series, and has no pages but a number of them
    details = {
        "collection-title": text("T3", "T2") if is_book else text("T3"),
        "volume": first("VL"),
        "issue": first("IS"),
        "page": "" if is_book else "-".join(distinct((first("SP"), first("EP")))),
        "edition": first("ET") if not csl_type.startswith("article") else "",  # EndNote: the day it came online
        "genre": first("M3") if csl_type in ("thesis", "report") else "",
        "publisher": first("PB"),
        "publisher-place": first("CY", "PP"),
        "ISSN" if csl_type.startswith("article") else "ISBN": first("SN"),
    }
    venues = ("T2", "BT", "JF", "JO", "JA", "J2", "J1", *(["C3"] if csl_type == "paper-conference" else []))
    year = first("PY", "Y1")
    # EndNote and Web of Science give the year and `Mar 15` apart.
    dates = [published_date(date) or "" for date in (year, first("DA"), first("Y1"), f"{first('DA')} {year}")]
    work = Metadata(
        title=text("TI", "T1", "CT", *(["BT"] if is_book else [])),
        reference=csl_reference(csl_type, details),
        abstract=text("AB", "N2"),
        published_date=max((date for date in dates if date.startswith(dates[0][:4])), key=len) or None,
        publication=(None if is_book else text(*venues)) or None,
        citation_key=first("ID", "LB") or None,
        tags=distinct(without_markup(tag) for line in lines("KW") for tag in line.split(";")),
    )
    authors, editors = lines("AU") or lines("A1"), lines("A2", "ED") or (lines("A3") if is_book else [])
    work = credited(work, *([name_parts(without_markup(name)) for name in names] for names in (authors, editors)))
    mentions = lines("DO", "DI", "L3", "M3", "N1", "UR", "L2", "LK", "M1", "VL", "AN")
    work = identified(work, doi=first("DO"), url=first("UR", "LK", "L2"), mentions=mentions)
    return Entry(work, tuple(lines("L1", "L4")), kind.lower() in WEB_KINDS)
