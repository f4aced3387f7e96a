"""Checks a table that was read for the signs that it was read badly."""

import re
from collections.abc import Iterator
from itertools import pairwise

from researchwiki.parse.grid import is_measure
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.table_cells import UNREADABLE
from researchwiki.parse.pdf.table_columns import FLUSH, Column, Patch, columns_under
from researchwiki.parse.pdf.table_rows import Row, is_prose

_NUMBER = re.compile(r"\d*\.\d+%?|[1-9][\d,]*%?|0")


def find_flaws(stacks: list[list[Patch]], rows: list[Row], columns: list[Column], images: list[Rect]) -> Iterator[str]:
    """Each is a clause that says what is wrong."""
    body = [row for row in rows if not row.is_title]
    by_column = [[cell for row in body if (cell := row.at(n))] for n in range(len(columns))]
    numeric = [n for n, cells in enumerate(by_column) if n and 2 * sum(is_measure(c.text) for c in cells) > len(cells)]
    cells = [cell for row in body for cell in row.cells]

    if any(cell.text == UNREADABLE for cell in cells) or any(columns_under(image, columns[1:]) for image in images):
        yield "some of its cells are symbols or pictures with no text"
    if not all(by_column):
        yield "a column has a header and no cells"
    if any(map(_is_across, cells)) or any(row.has_clash for row in body):
        yield "a cell lies across its columns"
    ragged = {cell for n, column in enumerate(by_column) for cell in column if _is_ragged(cell, [*stacks[n], *column])}
    if 5 * len(ragged) > len(cells):
        yield "its columns are ragged"
    if any(_has_two_numbers(cell) for n in range(1, len(columns)) for cell in by_column[n]):
        yield "two numbers share a cell"
    yield from _header_flaws(stacks, numeric)
    if any(_is_header(row, stacks, numeric) for row in body):
        yield "it has a second header among its rows"
    if any(_is_scrap(row, numeric) for row in body):
        yield "some words belong to no row"
    if any(_overlap(above, row) for above, row in pairwise(body)):
        yield "its rows run into each other"
    runs_on = not numeric and sum(_runs_on(above, row) for above, row in pairwise(rows)) > 1
    if runs_on or any(row.is_guessed for row in rows):
        yield "its text could not be divided into rows"


def _header_flaws(stacks: list[list[Patch]], numeric: list[int]) -> Iterator[str]:
    names = [" ".join(patch.text for patch in stack) for stack in stacks]
    lowest = [stacks[n][-1] for n in numeric if stacks[n]]
    may_be_several = any(lowest.count(patch) > 1 and len(patch.text.split()) > 1 for patch in lowest)
    if may_be_several or any(patch.is_adrift for stack in stacks for patch in stack):
        yield "it is not clear which columns a header is for"
    if any(names) and any(not names[n] for n in numeric if any(names[1:n]) and n > 1):
        yield "a column of numbers has no header"
    if _has_twins(stacks, names, numeric):
        yield "two columns have the same header"


def _is_across(cell: Patch) -> bool:
    is_overprinted = any(word.is_overprinted for line in cell.lines for word in line.words)
    is_half = re.match(r"/ ?\d", cell.text)  # of a pair such as `55.2/66.1`
    return cell.is_adrift or bool(is_half) or (is_overprinted and len(cell.columns) > 1)


def _is_ragged(cell: Patch, column: list[Patch]) -> bool:
    """Numbers can be lined up on their points, but words are in line with some other cell of their column."""
    own = Column(cell.box.left, cell.box.right)
    is_free = len(cell.columns) > 1 or any(map(str.isdigit, cell.text[:3]))
    return not is_free and all(own.misalignment(other.box) > 2 * FLUSH for other in column if other is not cell)


def _has_two_numbers(cell: Patch) -> bool:
    words = [word for line in cell.lines for word in line.words]
    return is_measure(cell.text) and any(
        before.size == after.size and _NUMBER.fullmatch(before.text) and _NUMBER.fullmatch(after.text)
        and not (len(after.text) == 3 and after.text.isdigit() and after.box.left - before.box.right < 0.3 * after.size)
        and not before.text.endswith(",")
        for before, after in pairwise(words)
    )  # fmt: skip


def _has_twins(stacks: list[list[Patch]], names: list[str], numeric: list[int]) -> bool:
    """Under a stacked header, columns of one name show that an upper header has missed some of its columns."""
    lowest = {(names[n], stacks[n][-1]) for n in numeric if stacks[n]}
    return any(len(stack) > 1 for stack in stacks) and len({name for name, _ in lowest}) < len(lowest)


def _is_header(row: Row, stacks: list[list[Patch]], numeric: list[int]) -> bool:
    words = {cell for n in numeric if (cell := row.at(n)) and re.search(r"[^\W\d]{2}", cell.text)}
    if len(words) < 2 or any(is_measure(cell.text) for n in numeric if (cell := row.at(n))):
        return False
    names = {patch.text for stack in stacks for patch in stack}
    return not row.at(0) or row.cells[0].text in names or sum(cell.text in names for cell in words) > 1


def _overlap(above: Row, row: Row) -> bool:
    """As the two halves of a fraction do, when they are taken for rows."""
    return row.box.top < above.box.bottom - 0.15 * row.cells[0].lines[0].size


def _runs_on(above: Row, row: Row) -> bool:
    """Whether a sentence goes on from a cell into the one close below it."""
    return row.box.top - above.box.bottom < 0.4 * row.cells[0].lines[0].size and any(
        is_prose(upper) and upper.text[0].isupper() and upper.text[-1] not in ".?!" and cell.text[0].islower()
        for cell in row.cells
        if (upper := above.at(cell.columns[0])) and upper is not cell
    )


def _is_scrap(row: Row, numeric: list[int]) -> bool:
    """A lone cell, other than a title, in a table of numbers."""
    return bool(numeric) and len(row.cells) == 1 and not row.at(0)
