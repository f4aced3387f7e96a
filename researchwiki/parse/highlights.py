"""Readwise exports, and the Document of a work of which we hold only the reader's highlights."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from researchwiki.domain.document import Block, Document
from researchwiki.domain.identifiers import is_web_url
from researchwiki.domain.source import Highlight, Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.parse.fields import distinct, people, without_markup
from researchwiki.text.plain import one_line

PARSER = "highlights/1"

_TITLE_COLUMNS = ("book title", "title")
_LINES_ABOVE_HEADER = 20
_EXPORT_AGAIN = "Export it again from Readwise, as CSV."


class Marked(NamedTuple):
    metadata: Metadata
    highlights: tuple[Highlight, ...]


def read_highlights(data: bytes) -> Document:
    """One highlight a line. Like an abstract, they give way to the full text."""
    blocks = (Block(kind="paragraph", text=line) for line in data.decode().split("\n"))
    return Document.assemble(blocks, original=data, parser=PARSER, abstract_only=True)


def read_readwise(data: bytes) -> list[Marked]:
    if not (works := _works(_rows(decode(data)))):
        raise UnreadableFile("The export holds no highlights.", _EXPORT_AGAIN)
    return works


def read_readwise_book(book: dict[str, Any]) -> Marked:
    """A book of the API, read as the rows that the CSV has for it. It may have no highlights."""
    about = {
        "book title": book.get("title"),
        "book author": book.get("author"),
        "url": book.get("source_url"),
        "document tags": _tag_names(book.get("book_tags")),
    }
    rows = [
        about
        | {"highlight": each.get("text"), "note": each.get("note"), "tags": _tag_names(each.get("tags"))}
        | {"location": each.get("location"), "location type": each.get("location_type")}
        for each in book["highlights"]
        if not (each.get("is_discard") or each.get("is_deleted") or book.get("is_deleted"))
    ]
    works = _works({name: one_line(str(value or "")) for name, value in row.items()} for row in rows)
    return works[0] if works else Marked(Metadata(), ())


def _tag_names(tags: list[Any] | None) -> str:
    return ",".join(tag["name"] if isinstance(tag, dict) else tag for tag in tags or ())


def _works(rows: Iterable[dict[str, str]]) -> list[Marked]:
    works: dict[tuple[str, str], list[dict[str, str]]] = defaultdict(list)
    for row in rows:
        if (row.get("highlight") or row.get("note")) and "discard" not in row.get("tags", "").lower().split(","):
            title = without_markup(row.get("book title") or row.get("title", ""))
            is_sum = not title and row.get("highlight", "").lower().startswith("total")  # added in a spreadsheet
            if not is_sum:
                works[title or "Untitled highlights", row.get("book author") or row.get("author", "")].append(row)
    return [_marked(title, authors, rows) for (title, authors), rows in works.items()]


def _marked(title: str, authors: str, rows: list[dict[str, str]]) -> Marked:
    url = rows[0].get("url") or rows[0].get("source url", "")
    tags = distinct(tag for row in rows for tag in row.get("document tags", "").split(","))
    metadata = Metadata(title=title, authors=people(authors), source_url=url if is_web_url(url) else None, tags=tags)
    return Marked(metadata, tuple(map(_highlight, rows)))


def _highlight(row: dict[str, str]) -> Highlight:
    location = row.get("location", "").removesuffix(".0")
    is_page = row.get("location type", "").lower() == "page" and location.isdecimal() and len(location) < 7
    return Highlight(text=row.get("highlight", ""), note=row.get("note", ""), page=int(location) if is_page else None)


def _rows(text: str) -> Iterator[dict[str, str]]:
    lines = io.StringIO(text).readlines()
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for separator in ",;\t|":
            header = [one_line(name.replace("_", " ")).strip("\"' ").lower() for name in line.split(separator)]
            if "highlight" in header and any(name in header for name in _TITLE_COLUMNS):
                return _under(header, lines[number + 1 :], separator, number + 1)
    raise UnreadableFile(
        "This is not a Readwise export: it has no `Highlight` and `Book Title` columns.", _EXPORT_AGAIN
    )


def _under(header: list[str], lines: list[str], separator: str, lines_above: int) -> Iterator[dict[str, str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error("it has more cells than the header")
            row = dict(zip(header, map(one_line, cells), strict=False))
            is_header_again = row.get("highlight", "").lower() == "highlight"
            if sum(map(bool, row.values())) > 1 and not is_header_again:
                yield row
    except csv.Error as error:
        raise UnreadableFile(f"Line {lines_above + reader.line_num} cannot be read: {error}.", _EXPORT_AGAIN) from error
