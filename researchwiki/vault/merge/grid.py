"""A Markdown table on a page as cells, and which rows and columns of two versions of it are the same."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from researchwiki.vault.links import links_in
from researchwiki.vault.merge.body_blocks import BodyBlock

Item = TypeVar("Item")

# A pipe in a link that was typed without its backslash still belongs to the link.
_CELL = re.compile(r"((?:\[\[[^\[\]]*\]\]|\\\||[^|])*)\|")
_RULE = re.compile(r"[ |:-]*-[ |:-]*")
_FOLDER_IN_LINK = re.compile(r"(?<=\[\[)[^\[\]|#]*/")
_LABEL = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    line: str
    above: tuple[str, ...] = ()  # lines that the reader put between it and the row before

    @property
    def target(self) -> str | None:
        return next((link.name for link in links_in(self.cell(0))), None)

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    start: int  # the lines that it takes up in its page
    end: int
    header: Row
    rule: Row
    rows: tuple[Row, ...]

    @property
    def keys(self) -> set[str]:
        return {cell_key(cell) for row in (self.header, *self.rows) for cell in row.cells} - {""}


@dataclass(frozen=True)
class Pairing:
    """For each column and row of one version, its place in another."""

    columns: dict[int, int]
    rows: dict[int, int]


def cell_key(cell: str) -> str:
    """The text, less what a formatter or a moved file changes."""
    return BodyBlock(f"|{_FOLDER_IN_LINK.sub('', cell)}").key[1:]


def cell_label(cell: str) -> str:
    """With each link as its text."""
    return _LABEL.sub(r"\1", cell)


def first_grid(lines: Sequence[str]) -> Grid | None:
    return next(_grids(lines), None)


def grid_like(lines: Sequence[str], base: Grid) -> Grid | None:
    """The reader's version of our table, among any of their own."""
    keys = base.keys
    grid = max(_grids(lines), key=lambda grid: len(grid.keys & keys), default=None)
    if grid is None or not grid.keys & keys:
        return None
    return replace(grid, rows=tuple(_folded(row, len(grid.header.cells), keys) for row in grid.rows))


def pair_grids(old: Grid, new: Grid, *, is_edit: bool) -> Pairing:
    """In an edit a heading may be reworded, and a row's first cell too."""
    columns = _paired(old.header.cells, new.header.cells, [cell_key])
    if 0 not in columns and 0 not in columns.values():
        columns[0] = 0
    first = columns.get(0, 0)
    moved = [replace(row, cells=(row.cell(first), *row.cells)) for row in new.rows]
    rows = _paired(old.rows, moved, [lambda row: row.target, lambda row: cell_key(cell_label(row.cell(0)))])
    if is_edit:
        _pair_by_content(rows, [row.cells for row in old.rows], [row.cells for row in new.rows])
        _pair_by_content(columns, _columns(old), _columns(new), bare_too=True)
    return Pairing(columns, rows)


def _grids(lines: Sequence[str]) -> Iterator[Grid]:
    """A table goes on past the reader's remarks, up to the next heading or table."""
    starts = [at for at in range(len(lines) - 1) if _is_row(lines[at]) and _is_rule(lines[at + 1])]
    for start, limit in zip(starts, [*starts[1:], len(lines)], strict=False):
        rows, end = [], start + 2
        for at in range(start + 2, limit):
            if BodyBlock(lines[at]).is_heading:
                break
            if _is_row(lines[at]):
                rows.append(replace(_row(lines[at]), above=tuple(lines[end:at])))
                end = at + 1
        yield Grid(start, end, _row(lines[start]), _row(lines[start + 1]), tuple(rows))


def _is_row(line: str) -> bool:
    return line.lstrip().startswith("|")


def _is_rule(line: str) -> bool:
    return _is_row(line) and bool(_RULE.fullmatch(line))


def _row(line: str) -> Row:
    inner = line.strip().removeprefix("|")
    is_closed = inner.endswith("|") and not inner.endswith("\\|")
    cells = _CELL.findall(inner if is_closed else f"{inner} |")
    return Row(tuple(re.sub(r"(?<!\\)\|", r"\\|", cell.strip()) for cell in cells), line)


def _folded(row: Row, width: int, ours: set[str]) -> Row:
    """A pipe that was typed into a cell splits it. The cell is the first that is not as we wrote it."""
    excess = len(row.cells) - width
    if excess <= 0:
        return row
    at = next((at for at in range(width) if cell_key(row.cells[at]) not in ours), width - 1)
    whole = " \\| ".join(filter(None, row.cells[at : at + excess + 1]))
    return replace(row, cells=(*row.cells[:at], whole, *row.cells[at + excess + 1 :]))


def _columns(grid: Grid) -> list[tuple[str, ...]]:
    return [tuple(row.cell(at) for row in grid.rows) for at in range(len(grid.header.cells))]


def _paired(old: Sequence[Item], new: Sequence[Item], names: Sequence[Callable[[Item], Hashable]]) -> dict[int, int]:
    """By the first kind of name that two have in common."""
    pairs: dict[int, int] = {}
    for name in names:
        free: dict[Hashable, list[int]] = {}
        for at in sorted(set(range(len(new))) - set(pairs.values())):
            free.setdefault(name(new[at]), []).append(at)
        for at, item in enumerate(old):
            if at not in pairs and name(item) and (found := free.get(name(item))):
                pairs[at] = found.pop(0)
    return pairs


def _pair_by_content(
    pairs: dict[int, int], old: Sequence[Sequence[str]], new: Sequence[Sequence[str]], *, bare_too: bool = False
) -> None:
    """Adds those that share the most cells. A bare cell, with no link, may stand in any row."""

    def keys(cells: Sequence[str]) -> set[str]:
        return {cell_key(cell) for cell in cells if cell and (bare_too or "[[" in cell)}

    taken = set(pairs.values())
    free = {at: keys(cells) for at, cells in enumerate(new) if at not in taken}
    for at, cells in enumerate(old):
        if at not in pairs and free:
            ours = keys(cells)
            shared, best = max((len(ours & theirs), -place) for place, theirs in free.items())
            if shared:
                pairs[at] = -best
                del free[-best]
