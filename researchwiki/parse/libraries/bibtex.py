"""BibTeX and biblatex."""

import re
from collections.abc import Iterator

from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

from researchwiki.domain.entry_types import CSL_OF_FIELD, reference
from researchwiki.domain.identifiers import is_web_url
from researchwiki.domain.names import OTHERS, PersonName
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.csl import credited, identified
from researchwiki.parse.fields import distinct, name_parts, published_date
from researchwiki.parse.latex import from_latex, with_plain_maths
from researchwiki.parse.libraries.bibtex_fields import Fields, read_fields
from researchwiki.parse.libraries.entry import WEB_KINDS, Entry

_NAME_PART = re.compile(r"(?:^|,)\s*([\w-]+)\s*=\s*((?:\{[^{}]*\}|[^,])*)")
_TAG_FIELDS = ("keywords", "keyword", "author_keywords", "groups", "mendeley-tags")


def read_bibtex(text: str) -> Iterator[Entry | UnreadableFile]:
    for fields in read_fields(text):
        yield fields if isinstance(fields, UnreadableFile) else _entry(fields)


def _entry(fields: Fields) -> Entry:
    raw = fields.first

    def text(*names: str) -> str:
        # Zotero escapes the maths in a title that it took from arXiv.
        plain = from_latex(raw(*names))
        return with_plain_maths(plain) if r"\$" in raw(*names) else plain

    def verbatim(*names: str) -> str:
        return re.sub(r"\\url|[{}\"]|\\(?=[_%&#])", "", raw(*names).replace(r"\textunderscore", "_"))

    details = {name: text(name) for name in CSL_OF_FIELD if name != "editor"}
    details["number"] = text("number", "issue")
    if is_web_url(verbatim("howpublished")):
        del details["howpublished"]
    venues = ("journaltitle", "journal", "booktitle")
    year, month = verbatim("year"), verbatim("month")
    dates = (verbatim("date"), f"{year}-{month}" if month.isdecimal() else f"{month} {year}", year)
    work = Metadata(
        title=": ".join(filter(None, (text("title"), text("subtitle")))),
        reference=reference(fields.type, details),
        abstract=text("abstract"),
        published_date=next(filter(None, map(published_date, dates)), None),
        publication=text(*(venues if fields.type == "article" else reversed(venues)), "eventtitle") or None,
        citation_key=fields.key or None,
        tags=distinct(re.split("[,;]", ",".join(map(text, _TAG_FIELDS)))),
    )
    work = credited(work, _names(raw("author")), _names(raw("editor")))
    is_arxiv = verbatim("eprinttype", "archiveprefix").lower() in ("", "arxiv")
    eprint = f"arXiv:{verbatim('eprint', 'arxivid').lower().removeprefix('arxiv:')}" if is_arxiv else ""
    mentions = (eprint, *map(verbatim, ("number", "volume", "note", "howpublished", "ee")))
    work = identified(work, doi=verbatim("doi"), url=verbatim("url", "howpublished"), mentions=mentions)
    return Entry(work, _attached(raw("file", "pdf", "local-url")), fields.type in WEB_KINDS)


def _names(field: str) -> list[PersonName]:
    return [_name(name.strip()) for name in split_multiple_persons_names(field)]


def _name(name: str) -> PersonName:
    if name == "others":
        return OTHERS
    parts = {part.lower(): from_latex(value) for part, value in _NAME_PART.findall(name)}
    if "family" in parts:  # biblatex's extended format
        family = f"{parts.get('prefix', '')} {parts['family']}".strip()
        return PersonName(family, parts.get("given", ""), parts.get("suffix", ""))
    split = parse_single_name_into_parts(name, strict=False)
    family, given, suffix = (from_latex(" ".join(words)) for words in (split.von + split.last, split.first, split.jr))
    # People also write `Vesk, Arne, Jr.`, `Arne Vesk Jr.` and `Vesk A.`, which BibTeX itself misreads.
    if not given or (name.endswith("}") and "," not in name):
        return PersonName(family, given, suffix)
    return name_parts(", ".join(filter(None, (family, suffix, given))) if "," in name else from_latex(name))


def _attached(field: str) -> tuple[str, ...]:
    """Zotero lists paths. JabRef and Mendeley list `description:path:type`."""
    paths = []
    field = re.sub(r"\{(\\[_&%])\}", r"\1", field.replace(r"$\backslash$", "\\"))
    for item in re.split(r"(?<!\\);", field):
        parts = re.split(r"(?<!\\):(?!//|\\)", item)
        path = re.sub(r"\\([:;_&%\\])", r"\1", parts[1] if len(parts) > 2 else item).strip()
        paths.append(re.sub(r"\{\\\W\{?\w\}?\}", lambda accent: from_latex(accent[0]), path))
    return tuple(filter(None, paths))
