"""Spreadsheets as tables whose rows and columns keep their numbers and letters. No formula is worked out."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, islice, product
from string import ascii_uppercase
from typing import NamedTuple

from researchwiki.domain.bundle import InPart
from researchwiki.domain.document import Block, Table
from researchwiki.errors import ConfigError, UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.text.plain import one_line

SUFFIXES = (".xlsx", ".csv", ".tsv")
MOST_ROWS = 2000  # of all sheets of a file, in equal shares
MOST_COLUMNS = 100

_BLOCK_ROWS = 20  # so that a link to a block shows its row
_LETTERS = ["".join(letters) for length in (1, 2) for letters in product(ascii_uppercase, repeat=length)]
_NUMBER = re.compile(r"[^\w]{0,2}\d[\d.,]*(?:[eE][+-]?\d+)?(?:\W.*)?")
# The number formats that only round, with any padding and any form for negative numbers.
_FIXED = re.compile(r"(?:#,##)?(?:0|#(?=[.%]))(?:\.(0+))?(?:\\? )?(%?)(?:_.|\\? )*(?:;.*)?")


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_number(self) -> bool:
        return any(map(_NUMBER.fullmatch, self.cells))


def read_sheets(data: bytes, suffix: str, most_bytes: float) -> tuple[list[Block], str]:
    """The blocks, and what was left out."""
    sheets = _workbook(data, most_bytes) if suffix == ".xlsx" else {"": _delimited(decode(data))}
    most, blocks, is_long, is_wide = _share(len(sheets)), [], False, False
    for name, lines in sheets.items():
        is_long |= any(any(line) for line in lines[most:])
        is_wide |= any(any(line[MOST_COLUMNS:]) for line in lines)
        width = min(max(map(len, lines), default=0), MOST_COLUMNS)
        padded = ((*map(one_line, line[:width]), *[""] * (width - len(line))) for line in lines[:most])
        rows = [Row(number, cells) for number, cells in enumerate(padded, 1) if any(cells)]
        blocks += [Block(kind="heading", text=name, section=(name,), part=InPart())] if name and rows else []
        blocks += [block for run in _runs(rows) for block in _blocks(name, run)]
    if not blocks:
        raise UnreadableFile("The spreadsheet has no values.", "If it holds only formulas, open it and save it again.")
    limits = [*([f"{most:,} rows"] if is_long else []), *([f"{MOST_COLUMNS} columns"] if is_wide else [])]
    return blocks, f"read to the first {' and '.join(limits)} of a sheet" if limits else ""


def _share(sheets: int) -> int:
    return max(MOST_ROWS // max(sheets, 1), _BLOCK_ROWS)


def _delimited(text: str) -> list[list[str]]:
    """The separator is the one by which most rows are of one width."""

    def lines(separator: str) -> list[list[str]]:
        return list(islice(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 2 * MOST_ROWS))

    def agreement(rows: list[list[str]]) -> int:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    text = re.sub(r"\Asep=.\n", "", text)  # Excel's own hint, which it does not count as a row
    try:
        rows = max(map(lines, "\t;,|"), key=agreement)
        if text.count('"') % 2 and "\n" in "".join(rows[-1]).strip():
            raise csv.Error(f"a quotation mark in row {len(rows)} is never closed")
    except csv.Error as error:
        raise UnreadableFile(f"The table cannot be read: {error}.", "Check its quotes, or save it as .xlsx.") from error
    return _aligned(rows, text.split("\n"))


def _aligned(rows: list[list[str]], lines: Sequence[str]) -> list[list[str]]:
    """Above the first full row, a comma in prose divides nothing, and R leaves out the heading of its row names."""
    widths = [max((place for place, cell in enumerate(row, 1) if cell), default=0) for row in rows]
    width = max(Counter(filter(None, widths)).items(), key=lambda item: item[::-1], default=(0, 0))[0]
    first = next((index for index, each in enumerate(widths) if each >= width), 0)
    for index, line in enumerate(lines[:first]):
        is_prose = '"' not in line and (line.startswith("#") or (", " in line and ", " not in lines[first]))
        if is_prose and 1 < len(rows[index]) < width:
            rows[index] = [line]
        elif len(rows[index]) == width - 1 > 1 and index == first - 1 and _NUMBER.fullmatch(rows[first][width - 1]):
            rows[index] = ["", *rows[index]]
    return rows


def _workbook(data: bytes, most_bytes: float) -> dict[str, list[list[str]]]:
    try:
        from openpyxl import load_workbook
    except ImportError as error:
        raise ConfigError(
            "Reading .xlsx needs the package openpyxl, which is in the extra `xlsx`.",
            "Run `pip install openpyxl` where researchwiki is installed, or save the sheet as .csv.",
        ) from error
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(member.file_size for member in packed.infolist()) > most_bytes:
                raise UnreadableFile(
                    f"Unpacked, the workbook is larger than the limit of {most_bytes / 1e6:g} MB.",
                    "Raise `limits.megabytes` in config/settings.yaml.",
                )
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it does not know
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = {}
            for sheet in shown:
                rows = sheet.iter_rows(1, 2 * _share(len(shown)), 1, MOST_COLUMNS + 1)
                sheets[one_line(sheet.title)] = [[_shown(c.value, c.number_format) for c in row] for row in rows]
            return sheets
    except UnreadableFile:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise UnreadableFile(
            "The workbook is damaged, locked or of an older kind.", "Save it again as .xlsx, with no password."
        ) from error


def _shown(value: object, number_format: str | None) -> str:
    """As the spreadsheet shows it, since that is what the reader compares."""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if abs(value) < 1e15 and (fixed := _FIXED.fullmatch(number_format or "")):
        exact = Decimal(f"{value:.15g}") * (100 if fixed[2] else 1)
        places = Decimal(10) ** -min(len(fixed[1] or ""), 10)
        return f"{exact.quantize(places, ROUND_HALF_UP):f}{fixed[2]}"
    return f"{value:.15g}"


def _runs(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Below numbers and an empty row, another table begins if a row of words opens it."""
    start = 0
    for index in range(1, len(rows)):
        if rows[index].number > rows[index - 1].number + 1 and rows[index - 1].has_number:
            opening = next((row for row in rows[index : index + 4] if row.filled > 1), None)
            if opening and not opening.has_number:
                yield rows[start:index]
                start = index
    yield rows[start:]


def _blocks(sheet: str, rows: Sequence[Row]) -> Iterator[Block]:
    """Rows with one cell above the header are the table's title."""
    section = (sheet,) if sheet else ()
    top = next((index for index, row in enumerate(rows[:-1]) if row.filled > 1), len(rows))
    titles = [" | ".join(filter(None, row.cells)) for row in rows[:top]]
    for row, title in zip(rows, titles, strict=False):
        yield Block(kind="paragraph", text=title, section=section, part=InPart(sheet=sheet, rows=(row.number,)))
    used = [column for column, cells in enumerate(zip(*(row.cells for row in rows[top:]), strict=True)) if any(cells)]
    rows = [Row(row.number, tuple(row.cells[column] for column in used)) for row in rows[top:]]
    header, body = _header(rows) if rows else ((), ())
    for start in range(0, len(body), _BLOCK_ROWS):
        some = body[start : start + _BLOCK_ROWS]
        table = Table(header=header, rows=tuple(row.cells for row in some), caption=" ".join(titles[-2:]) or sheet)
        place = InPart(sheet=sheet, rows=tuple(r.number for r in some), columns=tuple(_LETTERS[c] for c in used))
        yield Block(kind="table", text=table.text(), section=section, table=table, part=place)


def _header(rows: Sequence[Row]) -> tuple[tuple[str, ...], Sequence[Row]]:
    """A header with gaps and a row of words between it and the numbers spans columns, as merged cells do."""
    upper, lower = rows[:2]
    if all(upper.cells[1:]) or lower.has_number or lower.filled < 2 or not any(row.has_number for row in rows[2:]):
        return upper.cells, rows[1:]
    spanning: Iterable[str] = accumulate(upper.cells, lambda left, cell: cell or left)
    return tuple(f"{above} {below}".strip() for above, below in zip(spanning, lower.cells, strict=True)), rows[2:]
