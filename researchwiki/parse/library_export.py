"""The entries of a reference manager's export: BibTeX, RIS or CSL-JSON."""

import json
import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import rispy
from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from researchwiki.domain.entry_types import BETWEEN_EDITORS, CSL_OF_FIELD, CSL_OF_RIS, csl_reference, reference
from researchwiki.domain.identifiers import is_web_url
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.csl import csl_metadata, identified
from researchwiki.parse.decoding import decode
from researchwiki.parse.fields import distinct, person, published_date, without_markup
from researchwiki.parse.latex import from_latex

_EXPORT_AGAIN = "Correct it, or export the library again."
_RIS_TAG = re.compile(r"^[ \t]*([A-Za-z][A-Za-z\d])[ \t]+[-–—](?:[ \t]+|$)", re.MULTILINE)
_WEB_KINDS = ("online", "electronic", "www", "misc", "elec", "web", "blog", "webpage", "post-weblog", "post")

# Each failure that it would print is reported as a problem.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


class Entry(NamedTuple):
    metadata: Metadata
    files: tuple[str, ...] = ()  # paths or URLs, as the export spells them
    is_web_page: bool = False


def read_export(data: bytes, suffix: str) -> list[Entry | UnreadableFile]:
    """An entry that cannot be read costs only itself."""
    read = {".ris": _ris, ".json": _csl}.get(suffix, _bibtex)
    # Text pasted from a web page has no-break spaces where the formats want plain ones.
    entries = list(read(decode(data).replace("\N{NO-BREAK SPACE}", " ")))
    if not entries:
        raise UnreadableFile("The file holds no BibTeX, RIS or CSL-JSON entry.", _EXPORT_AGAIN)
    return [_imported(entry) if isinstance(entry, Entry) else entry for entry in entries]


def _imported(entry: Entry) -> Entry:
    work = entry.metadata
    return entry._replace(metadata=work.replace(reference=work.reference and work.reference.replace(imported=True)))


def _bibtex(text: str) -> Iterator[Entry | UnreadableFile]:
    library = parse_string(text)
    for entry in library.entries:
        yield _bibtex_entry(entry)
    for failed in library.failed_blocks:
        if isinstance(failed, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
            if isinstance(failed.ignore_error_block, model.Entry):
                yield _bibtex_entry(failed.ignore_error_block)
        else:
            yield UnreadableFile(
                f"The entry at line {(failed.start_line or 0) + 1} is not valid BibTeX.", _EXPORT_AGAIN
            )


def _bibtex_entry(entry: model.Entry) -> Entry:
    fields = {field.key.lower(): str(field.value) for field in entry.fields}

    def raw(*names: str) -> str:
        return next(filter(None, (fields.get(name, "").strip() for name in names)), "")

    def verbatim(*names: str) -> str:
        return re.sub(r"\\url|[{}\"]|\\(?=[_%&#])", "", raw(*names))

    def people(*names: str) -> tuple[str, ...]:
        listed = map(from_latex, split_multiple_persons_names(raw(*names).strip('"')))
        return distinct(person(name) for name in listed if name != "others")

    entry_type = entry.entry_type.lower()
    details = {name: from_latex(raw(name)) for name in CSL_OF_FIELD}
    details["editor"] = BETWEEN_EDITORS.join(people("editor"))
    if is_web_url(verbatim("howpublished")):
        del details["howpublished"]
    venues = ("journaltitle", "journal", "booktitle")
    year, month = verbatim("year"), verbatim("month")
    dates = (verbatim("date"), f"{year}-{month}" if month.isdecimal() else f"{month} {year}", year)
    work = Metadata(
        title=from_latex(raw("title")),
        authors=people("author", "editor"),
        reference=reference(entry_type, details),
        abstract=from_latex(raw("abstract")),
        published_date=next(filter(None, map(published_date, dates)), None),
        publication=from_latex(raw(*(venues if entry_type == "article" else reversed(venues)))) or None,
        citation_key=entry.key.strip() or None,
        tags=distinct(re.split("[,;]", from_latex(f"{raw('keywords', 'keyword')},{raw('groups', 'mendeley-tags')}"))),
    )
    is_arxiv = verbatim("eprinttype", "archiveprefix").lower() in ("", "arxiv")
    eprint = f"arXiv:{verbatim('eprint', 'arxivid').lower().removeprefix('arxiv:')}" if is_arxiv else ""
    mentions = (eprint, *map(verbatim, ("number", "volume", "note", "howpublished")))
    work = identified(work, doi=verbatim("doi"), url=verbatim("url", "howpublished"), mentions=mentions)
    return Entry(work, _attached(raw("file", "pdf")), entry_type in _WEB_KINDS)


def _attached(field: str) -> tuple[str, ...]:
    """Zotero lists paths. JabRef and Mendeley list `description:path:type`."""
    paths = []
    for item in re.split(r"(?<!\\);", field.replace(r"$\backslash$", "\\")):
        parts = re.split(r"(?<!\\):(?!//|\\)", item)
        paths.append(re.sub(r"\\([:;_&%\\])", r"\1", parts[1] if len(parts) > 2 else item).strip())
    return tuple(filter(None, paths))


def _ris(text: str) -> Iterator[Entry]:
    text = _RIS_TAG.sub(lambda tag: f"{tag[1].upper()}  - ", text)
    # rispy cannot take a value that begins on the line after its tag.
    text = re.sub(r"^(?!ER)(\w\w  - )\s+(?!\s|\w\w  - )", r"\1", text, flags=re.MULTILINE)
    # An entry that lacks its closing line would swallow the next, or be lost.
    closed = re.sub(r"^(?=TY  - )", "ER  - \n", text, flags=re.MULTILINE) + "\nER  - \n"
    lists = [*rispy.LIST_TYPE_TAGS, "L1"]
    try:
        entries = rispy.loads(closed, list_tags=lists, skip_unknown_tags=True)
    except LookupError as error:
        raise UnreadableFile("The file is not valid RIS: a line belongs to no tag.", _EXPORT_AGAIN) from error
    return map(_ris_entry, entries)


def _ris_entry(fields: dict[str, Any]) -> Entry:
    def text(*names: str) -> str:
        return without_markup(next(filter(None, map(fields.get, names)), ""))

    names = next(
        filter(None, map(fields.get, ("authors", "first_authors", "secondary_authors", "tertiary_authors"))), ()
    )
    dates = (published_date(text(name)) or "" for name in ("date", "year", "publication_year"))
    csl_type = CSL_OF_RIS.get(text("type_of_reference").upper(), "document")
    details = {
        "editor": BETWEEN_EDITORS.join(distinct(map(person, fields.get("secondary_authors", ())))),
        "collection-title": text("tertiary_title"),
        "volume": text("volume"),
        "issue": text("number"),
        "page": "-".join(filter(None, (text("start_page"), text("end_page")))),
        "edition": text("edition"),
        "genre": text("type_of_work") if csl_type in ("thesis", "report") else "",
        "publisher": text("publisher"),
        "publisher-place": text("place_published"),
        "ISSN" if csl_type.startswith("article") else "ISBN": text("issn"),
    }
    venue = text("secondary_title", "alternate_title3", "journal_name", "alternate_title2")
    work = Metadata(
        title=text("title", "primary_title"),
        reference=csl_reference(csl_type, details),
        authors=distinct(map(person, names)),
        abstract=text("abstract", "notes_abstract"),
        published_date=max(dates, key=len) or None,
        publication=venue or (text("custom3") if csl_type == "paper-conference" else "") or None,
        citation_key=text("id", "label") or None,
        tags=distinct(fields.get("keywords", ())),
    )
    url = next(iter(fields.get("urls", ())), "")
    work = identified(work, doi=text("doi"), url=url, mentions=tuple(fields.get("notes", ())))
    return Entry(work, tuple(fields.get("file_attachments1", ())), text("type_of_reference").lower() in _WEB_KINDS)


def _csl(text: str) -> Iterator[Entry | UnreadableFile]:
    try:
        loaded = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"The file is not valid JSON: {error}.", _EXPORT_AGAIN) from error
    items = loaded.get("items", [loaded]) if isinstance(loaded, dict) else loaded
    for number, item in enumerate(items if isinstance(items, list) else (), 1):
        try:
            yield Entry(csl_metadata(item), is_web_page=str(item.get("type")).lower() in _WEB_KINDS)
        except (AttributeError, LookupError, TypeError, ValueError):
            yield UnreadableFile(f"Entry {number} is not valid CSL-JSON.", _EXPORT_AGAIN)
