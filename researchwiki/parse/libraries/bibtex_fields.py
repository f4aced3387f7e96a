"""Each BibTeX entry's fields as BibTeX would see them: with `@string`, `#`, `crossref` and `xdata` resolved."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from researchwiki.errors import UnreadableFile
from researchwiki.parse.libraries.entry import EXPORT_AGAIN

# Of any other field that is repeated, the first stands.
_JOINED_BY = {"keywords": ",", "keyword": ",", "groups": ",", "file": ";", "author": " and ", "editor": " and "}
# What a part has from the whole that it stands in. The whole's DOI, file and abstract are not the part's.
_INHERITED = (
    *("author", "editor", "booktitle", "journal", "journaltitle", "eventtitle", "series", "volume", "number"),
    *("edition", "publisher", "organization", "institution", "address", "location", "isbn", "issn"),
)
_DATES = ("date", "year", "month")
_LONGEST_STRING = 10_000  # strings that are made of strings could double without end

# Each failure that it would print is reported as a problem.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


class Fields(NamedTuple):
    type: str
    key: str
    values: dict[str, str]

    def first(self, *names: str) -> str:
        return next(filter(None, map(self.values.get, names)), "")


def read_fields(text: str) -> Iterator[Fields | UnreadableFile]:
    strings: dict[str, str] = {}
    entries: list[Fields | UnreadableFile] = []
    for block in parse_string(text, parse_stack=[]).blocks:
        while isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
            block = block.ignore_error_block  # type: ignore[assignment]
        if isinstance(block, model.String):
            strings[block.key.lower()] = _value(block.value, strings)[:_LONGEST_STRING]
        elif isinstance(block, model.Entry):
            entries.append(_fields(block, strings))
        elif isinstance(block, model.ParsingFailedBlock):
            line = (block.start_line or 0) + 1
            entries.append(UnreadableFile(f"The entry at line {line} is not valid BibTeX.", EXPORT_AGAIN))
    by_key = {entry.key.lower(): entry for entry in reversed(entries) if isinstance(entry, Fields)}
    for entry in entries:
        if isinstance(entry, UnreadableFile):
            yield entry
        elif entry.type not in ("xdata", "set"):
            yield _completed(entry, by_key)


def _fields(entry: model.Entry, strings: Mapping[str, str]) -> Fields:
    values: dict[str, str] = {}
    for field in entry.fields:
        # A comment on the lines above reaches us as part of the name.
        name, value = field.key.rpartition("\n")[2].strip().lower(), _value(str(field.value), strings)
        if not values.get(name):
            values[name] = value.strip()
        elif name in _JOINED_BY and value.strip() != values[name]:
            values[name] += _JOINED_BY[name] + value
    return Fields(entry.entry_type.lower(), entry.key.strip(), values)


def _value(written: str, strings: Mapping[str, str]) -> str:
    pieces, start, depth, is_quoted = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#]', written):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        is_quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not is_quoted:
            pieces.append(written[start : mark.start()].strip())
            start = mark.end()
    pieces.append(written[start:].strip())
    return "".join(
        piece[1:-1] if piece[:1] + piece[-1:] in ("{}", '""') else strings.get(piece.lower(), piece) for piece in pieces
    )


def _completed(entry: Fields, by_key: Mapping[str, Fields], depth: int = 2) -> Fields:
    """A chapter may refer to a volume, and that to a work in several volumes."""
    values = {name: value for name, value in entry.values.items() if value}
    for key in entry.first("xdata").lower().split(","):
        if depth and key and (shared := by_key.get(key.strip())):
            values = _completed(shared, by_key, depth - 1).values | values
    if depth and "crossref" in values and (whole := by_key.get(values["crossref"].lower())):
        whole = _completed(whole, by_key, depth - 1)
        names = _INHERITED if "date" in values or "year" in values else (*_INHERITED, *_DATES)
        title = {"journal" if whole.type == "periodical" else "booktitle": whole.first("title")}
        values = title | {name: whole.values[name] for name in names if name in whole.values} | values
    return entry._replace(values=values)
