"""A table as CSV or as an Excel workbook. The answers come first, and then their quotes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from researchwiki.commands.table.table_report import TableCell, TableRow
from researchwiki.errors import ConfigError, InvalidRequest
from researchwiki.export.spreadsheet import csv_cell
from researchwiki.search.query_result import FLAGGED
from researchwiki.store.files import write_file
from researchwiki.text.plain import one_line

_WORDS = {
    "not_stated": "not stated",
    "held_back": "held back",
    "no_passage": "no passage found",
    "waiting": "not filled yet",
}
_COLUMN_WIDTH = 40


def refuse_unwritable(file: Path) -> None:
    """Before anything is paid for."""
    if file.suffix.lower() not in (".csv", ".xlsx") or file.is_dir():
        raise InvalidRequest(f"{file.name} is neither a .csv nor an .xlsx file.", "Name one, such as -o table.csv.")
    if file.suffix.lower() == ".xlsx" and not find_spec("openpyxl"):
        raise ConfigError(
            "Writing .xlsx needs the package openpyxl, which is in the extra `xlsx`.",
            "Run `pip install openpyxl` where researchwiki is installed, or write a .csv.",
        )


def write_table(file: Path, columns: Sequence[str], rows: Iterable[TableRow]) -> None:
    lines = [[one_line(text) for text in line] for line in _lines(columns, rows)]
    write_file(file, _workbook(lines) if file.suffix.lower() == ".xlsx" else _csv(lines))


def cell_words(cell: TableCell) -> str:
    return f"passage: “{cell.text}”" if cell.status == "passage" else cell.text or _WORDS.get(cell.status, "")


def _lines(columns: Sequence[str], rows: Iterable[TableRow]) -> Iterator[list[str]]:
    yield ["Paper", *columns, *(f"Evidence: {heading}" for heading in columns), "id"]
    for row in rows:
        title = f"{row.title} ({row.state})" if row.state in FLAGGED else row.title
        yield [title, *map(cell_words, row.cells), *map(_evidence, row.cells), row.id]


def _evidence(cell: TableCell) -> str:
    quotes = (f"“{item.quote}”" + (f" (p{item.page})" if item.page else "") for item in cell.evidence)
    return "yours" if cell.status == "yours" else " ".join(quotes)


def _csv(lines: list[list[str]]) -> bytes:
    """Without the byte order mark, Excel would not read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(csv_cell, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")


def _workbook(lines: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book, data = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row, line in enumerate(lines, 1):
        for column, text in enumerate(line, 1):
            cell = sheet.cell(row, column, text)
            cell.data_type, cell.number_format = "s", "@"  # neither a formula nor, once edited, a date
            cell.alignment, cell.font = Alignment(wrap_text=True, vertical="top"), Font(bold=row == 1)
    for column in range(1, len(lines[0]) + 1):
        sheet.column_dimensions[get_column_letter(column)].width = _COLUMN_WIDTH
    sheet.freeze_panes = "B2"
    book.save(data)
    return data.getvalue()
