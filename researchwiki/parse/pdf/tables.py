"""Turns the words in a table's area into a Table."""

from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import NamedTuple

from researchwiki.domain.table import Table
from researchwiki.parse.grid import GridCell, is_measure, table_from_grid
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.spelling import Speller
from researchwiki.parse.pdf.table_cells import UNREADABLE, Phrase
from researchwiki.parse.pdf.table_columns import Column, Patch, columns_under, cut_at_gutters, find_columns
from researchwiki.parse.pdf.table_flaws import find_flaws
from researchwiki.parse.pdf.table_headers import Header, header_depth
from researchwiki.parse.pdf.table_labels import share_cells
from researchwiki.parse.pdf.table_rows import Row, read_rows

_MOST_COLUMNS = 60
_LONGEST_HEADER = 160  # characters; more is the text of an example
_SENTENCE = 40  # characters


@dataclass
class Print:
    """What is printed in a table's area."""

    page: int
    lines: list[list[Phrase]]
    rules: list[Rect]
    uprights: list[Rect]
    images: list[Rect]


class Reading(NamedTuple):
    table: Table
    row_boxes: tuple[Rect, ...] = ()  # the header's, then each row's
    depth: int = 0  # how many printed lines the header has


def build_table(printed: Print, speller: Speller) -> Reading | None:
    """None for text that has no columns, such as a prompt."""
    lines = printed.lines
    if len(lines) < 2:
        return None
    if max(map(len, lines)) > _MOST_COLUMNS:
        return _unread(lines, "it has too many columns")
    boxes = [around(phrase.box for phrase in line) for line in lines]
    dividers = _dividers(printed.rules, around(boxes), max(map(len, lines)))
    bands = [sum(y < box.mid_y for y in dividers) for box in boxes]
    depth = header_depth(lines, bands)
    if depth > 1 and any(len(phrase.text) > _SENTENCE for line in lines[:depth] for phrase in line[1:]):
        depth *= sum(len(phrase.text) for line in lines[:depth] for phrase in line[-1:]) < _LONGEST_HEADER
    columns = find_columns(lines[depth:], lines[:depth])
    has_ruled_header = len(lines[0]) > 1 and bands[0] != bands[1]
    is_grid = len(columns) > 1 and (sum(len(line) > 1 for line in lines) > 1 or has_ruled_header)
    if not is_grid or _is_running_text(lines[depth:], columns):
        return _unread(lines, "its columns could not be told apart")

    header = Header(columns, printed.rules, printed.uprights)
    header.read(lines[:depth])
    if any(len(patch.text) > _LONGEST_HEADER for stack in header.stacks for patch in stack):
        return _unread(lines, "its header could not be told from its rows")
    rows = read_rows(lines[depth:], columns, printed.rules)
    row_boxes = (around(boxes[:depth] or boxes[:1]), *(row.box for row in rows))
    if flaw := next(find_flaws(header.stacks, rows, columns, printed.images), ""):
        return Reading(Table.read_badly(flaw))
    if not share_cells(rows, columns, printed.rules):
        return Reading(Table.read_badly("it is not clear which rows a label is for"))
    if _count_words(header.stacks, rows) != sum(len(phrase.words) for line in lines for phrase in line):
        return Reading(Table.read_badly("some of its words are in no cell"))
    return Reading(_table(header.stacks, rows, printed.page, speller), row_boxes, depth)


def _unread(lines: list[list[Phrase]], flaw: str) -> Reading | None:
    """Numbers that form no grid must not pass for text."""
    words = [word.text for line in lines for phrase in line for word in phrase.words]
    return Reading(Table.read_badly(flaw)) if 3 * sum(map(is_measure, words)) > len(words) else None


def _dividers(rules: list[Rect], table: Rect, columns: int) -> list[float]:
    """The heights of the rules that cross the table, whole or in a piece for each column."""
    levels = ([*level] for _, level in groupby(rules, key=lambda rule: round(rule.mid_y)))
    return [
        level[0].mid_y
        for level in levels
        if sum(rule.width for rule in level) > 0.7 * table.width and around(level).left < table.left + 8
        if len(level) >= columns - 1 or any(rule.width > 0.7 * table.width for rule in level)
    ]


def _is_running_text(lines: list[list[Phrase]], columns: list[Column]) -> bool:
    """Stretched spaces look like gutters, but other lines run through them."""
    parts = [[part for phrase in line for part in cut_at_gutters(phrase, columns)] for line in lines]
    crossing = sum(
        any(len(part.text) > _SENTENCE and len(columns_under(part.box, columns)) > 1 for part in line) for line in parts
    )
    numeric = sum(len(line) > 1 and is_measure(line[-1].text) for line in parts)
    return crossing > numeric and 4 * crossing > len(lines)


def _count_words(stacks: list[list[Patch]], rows: list[Row]) -> int:
    shown = (row.cells[:1] if row.is_title else map(row.at, range(len(stacks))) for row in rows)
    patches = {patch for cells in (*stacks, *shown) for patch in cells if patch}
    return sum(len(line.words) for patch in patches for line in patch.lines)


def _table(stacks: list[list[Patch]], rows: list[Row], page: int, speller: Speller) -> Table:
    patches = {patch for cells in (*stacks, *(row.cells for row in rows)) for patch in cells}
    cells: dict[Patch | None, GridCell] = {patch: _cell(patch, page, speller) for patch in patches}
    cells[None] = GridCell()
    head = [[cells[patch] for patch in level] for level in zip_longest(*stacks)]
    body = [[cells[row.cells[0] if row.is_title else row.at(n)] for n in range(len(stacks))] for row in rows]
    return table_from_grid([*head, *body], header_rows=len(head))


def _cell(patch: Patch, page: int, speller: Speller) -> GridCell:
    words = [word for line in patch.lines for word in line.words]
    # A spread, or a sign from another font, is often left light beside a bold value.
    telling = words[:1] if is_measure(patch.text) else [word for word in words if word.text[0].isalnum()] or words
    return GridCell(
        speller.join(" ".join(line.text.replace(UNREADABLE, "").split()) for line in patch.lines) or UNREADABLE,
        bold=all(word.bold for word in telling),
        marks=words[-1].marks,
        page=page,
        box=patch.box.rounded(),
    )
