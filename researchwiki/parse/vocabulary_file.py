"""The reader's own vocabulary: a CSV file with the columns `id` and `name`, and `synonyms` if it likes."""

import csv
import io
import re

from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.text.plain import one_line

_LINES_ABOVE_HEADER = 20
_FORM = "Save it as CSV, with the columns `id`, `name` and `synonyms`. Part synonyms with `|` or `;`."


def read_vocabulary(data: bytes) -> list[tuple[str, str]]:
    """Each name with its id."""
    lines = io.StringIO(decode(data)).readlines()
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], 1):
        for separator in ",;\t|":
            header = [one_line(name).strip("\"' ").lower() for name in line.split(separator)]
            if {"id", "name"} <= set(header):
                return _names(header, lines[number:], separator, number)
    raise UnreadableFile("The vocabulary has no columns `id` and `name`.", _FORM)


def _names(header: list[str], lines: list[str], separator: str, lines_above: int) -> list[tuple[str, str]]:
    reader, found = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), []
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error("it has more cells than the header")
            row = dict(zip(header, map(one_line, cells), strict=False))
            if row.get("id", "").lower() not in ("", "id") and row.get("name"):
                names = [row["name"], *re.split("[|;]", row.get("synonyms", ""))]
                found += [(name.strip(), row["id"]) for name in names if name.strip()]
    except csv.Error as error:
        raise UnreadableFile(f"Line {lines_above + reader.line_num} cannot be read: {error}.", _FORM) from error
    if not found:
        raise UnreadableFile("The vocabulary has no row with both an id and a name.", _FORM)
    return found
