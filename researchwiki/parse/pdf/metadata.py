"""What a document's first page says about it."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from researchwiki.domain.identifiers import find_arxiv_id, parse_doi
from researchwiki.domain.source import Metadata
from researchwiki.parse.pdf.characters import folded, tidy
from researchwiki.parse.pdf.front import INSTITUTION
from researchwiki.parse.pdf.lines import PrintedLine, Span, is_power_of_ten
from researchwiki.parse.pdf.regions import Region
from researchwiki.parse.pdf.spelling import Speller

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(
    r"(?:(?P<day>\d{1,2}) )?\b(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?,? (?:(?P<late_day>\d{1,2})\w{0,2},? )?"
    r"(?P<year>(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(r"(?:published|available)(?: online)?(?: on)?:? ", re.IGNORECASE)
_COPYRIGHT_YEAR = re.compile(r"(?:©|copyright)\D{0,25}((?:19|20)\d\d)\b", re.IGNORECASE)
_STAMP = re.compile(r"arXiv:\S+v\d+ +(?:\[(?P<category>[\w.-]+)\] +)?\d{1,2} \w{3} \d{4}")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>|]+")
_SEPARATOR = re.compile(r"[,;·•|&\n]|\band\b|\bAND\b|^by\b")
_MARKS = re.compile(r"[*∗⋆†‡§¶♠♣♦♢♡✉✩☆#\d]+|\([^)]*\)")
_PARTICLES = {
    "van",
    "von",
    "de",
    "der",
    "den",
    "del",
    "di",
    "da",
    "dos",
    "du",
    "la",
    "las",
    "los",
    "le",
    "bin",
    "al",
    "ten",
    "ter",
}


def read_stamp(texts: Iterable[str]) -> Metadata:
    """What arXiv prints up the margin of the first page."""
    for text in texts:
        if (stamp := _STAMP.match(text)) and (found := find_arxiv_id(text)):
            category = stamp["category"] or found.id.rpartition("/")[0]
            day = _iso_date(_DATE.search(text)) or ""  # of this version, which can be years after the first
            return Metadata(
                arxiv_id=found.id,
                arxiv_version=found.version,
                categories=(category,) if category else (),
                published_date=day if day and (found.version == 1 or day.startswith(found.month)) else found.month,
            )
    return Metadata()


def display_text(region: Region, speller: Speller) -> str:
    """A title or heading, without footnote marks, and with small capitals read as lower case."""
    spans = [span for line in region.lines for span in line.spans if not line.is_raised(span)]
    sizes = {span.style.size for span in spans if any(map(str.isupper, span.text))}
    is_capitals = "".join(span.text for span in spans if not (span.style.math or span.style.mono)).isupper()
    lines = []
    for line in region.lines:
        kept: list[Span] = []
        for span in line.spans:
            is_small = span.text.isupper() and span.style.size < 0.88 * max(sizes, default=0)
            is_mark = line.is_raised(span) and _MARKS.match(span.text.strip()) and span is line.spans[-1]
            if not is_mark or is_power_of_ten("".join(part.text for part in kept).rstrip("-−"), span.text):
                is_lower = is_small and is_capitals and not line.level_of(span)
                kept.append(span._replace(text=span.text.lower()) if is_lower else span)
        lines.append(line.with_scripts(kept))
    return speller.join(lines).rstrip("*∗†‡✩☆ ")


def read_title(region: Region | None, stated: str, speller: Speller) -> str:
    if region is None:
        return ""
    title = display_text(region, speller)
    if not title.isupper():
        return speller.with_acronyms(title) if region.text.isupper() else title
    return stated if folded(stated) == folded(title) and not stated.isupper() else speller.proper_case(title)


def read_byline(byline: list[Region], notes: list[Region], speller: Speller) -> Metadata:
    """Names are the phrases that are set like the first name. What names an institution is an affiliation."""
    authors: list[str] = []
    affiliations: list[str] = []
    first: PrintedLine | None = None
    begun: list[str] = []  # a first name at the end of a line
    lines = [line for region in byline for line in region.lines]
    for line in sorted(lines, key=lambda line: (round(line.baseline / 4), line.box.left)):
        names = _names(line, begun)
        begun = _name_parts(line)[-1:] if names and " " not in _name_parts(line)[-1] else []
        if names and (first is None or (line.style.font == first.style.font and line.style.is_size_of(first.style))):
            first = first or line
            authors += names
        elif first and (line.opening_mark or _is_under_names(line, lines) or INSTITUTION.search(line.text)):
            affiliations += _places(line)
    for region in notes:
        if INSTITUTION.search(region.text) and region.lines[0].opening_mark:
            marked = speller.join(_marked_text(line) for line in region.lines)
            affiliations += [place for place in _clean_places(marked) if INSTITUTION.search(place)]
    return Metadata(authors=tuple(dict.fromkeys(authors)), affiliations=tuple(dict.fromkeys(affiliations)))


def read_imprint(texts: list[str]) -> Metadata:
    """The DOI and the date, from the front matter and the running heads. The body's would be other works'."""
    dois = [parse_doi(doi.rstrip(")]")) or "" for text in texts for doi in _DOI.findall(text)]
    published = (_DATE.match(text, word.end()) for text in texts for word in _PUBLISHED.finditer(text))
    dates = [_iso_date(match) for match in published]
    dates += [_iso_date(_DATE.search(text)) for text in texts if len(text) < 45 and not re.match("Rec|Acc|Sub", text)]
    dates += [year for text in texts for year in _COPYRIGHT_YEAR.findall(text)]
    dates += [_iso_date(_DATE.search(text)) for text in texts]
    return Metadata(doi=max(dois, key=dois.count, default=None), published_date=next(filter(None, dates), None))


def _iso_date(match: re.Match[str] | None) -> str | None:
    if not match:
        return None
    year, month, day = (
        int(match["year"]),
        _MONTHS.index(match["month"][:3].lower()) + 1,
        match["day"] or match["late_day"],
    )
    try:
        return date(year, month, int(day or 0)).isoformat()
    except ValueError:
        return f"{year}-{month:02}"


def _marked_text(line: PrintedLine) -> str:
    """The line, with a line break for each raised mark and each wide gap."""
    text, right = "", line.box.left
    for span in line.spans:
        is_gap = span.box.left - right > 0.7 * line.style.size or (
            span.text.isspace() and span.box.width > 0.7 * line.style.size
        )
        text += "\n" if line.is_raised(span) else "\n" * is_gap + span.text
        right = span.box.right
    return text


def _name_parts(line: PrintedLine) -> list[str]:
    parts = [tidy(part) for part in _SEPARATOR.split(_MARKS.sub("\n", _marked_text(line)))]
    return [part for part in parts if len(part) > 1]


def _names(line: PrintedLine, begun: Sequence[str] = ()) -> list[str]:
    parts = _name_parts(line)
    if not parts or (line.opening_mark and INSTITUTION.search(line.text)):
        return []
    if " " not in parts[0]:
        parts[0] = " ".join([*begun, parts[0]])
    names = [part.title() if part.isupper() else part for part in parts if _is_name(part)]
    has_institution = any(INSTITUTION.search(part) for part in parts[:1]) or _DATE.search(line.text)
    return names if len(names) > len(parts) / 2 and not has_institution else []


def _is_name(text: str) -> bool:
    if re.fullmatch(r"(?:[가-힣] ?){2,4}|(?:[一-鿿] ?){2,5}", text):
        return True
    words = text.split()
    return (
        2 <= len(words) <= 5
        and all(word[0].isupper() or word in _PARTICLES for word in words)
        and not (INSTITUTION.search(text.replace(" Ai", "")) or re.search(r"[@:/{}]", text))
    )


def _is_under_names(line: PrintedLine, lines: list[PrintedLine]) -> bool:
    return len(line.text) < 60 and any(
        0 < line.baseline - other.baseline < 2.6 * line.style.size
        and other.box.shared_width(line.box) > 0
        and other.style != line.style
        and _names(other)
        for other in lines
    )


def _places(line: PrintedLine) -> list[str]:
    return _clean_places(_marked_text(line))


def _clean_places(marked: str) -> list[str]:
    parts = (tidy(re.split(r"Correspond|E-?mail|\S*@", part)[0]).strip(" ,;.*∗†‡") for part in marked.split("\n"))
    return [
        part
        for part in parts
        if 2 < len(part) < 200 and part[0].isupper() and not re.search(r"://|contribut|\bwork\b", part, re.IGNORECASE)
        if not _DATE.search(part)
    ]
