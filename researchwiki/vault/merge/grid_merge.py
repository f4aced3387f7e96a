"""Merges the page of a reader's table. The table is merged by cell, since a new column changes every line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from researchwiki.domain.edits import Overruled
from researchwiki.vault.merge.body_merge import MergedBody, merge_body
from researchwiki.vault.merge.grid import Grid, Pairing, Row, cell_key, cell_label, first_grid, grid_like, pair_grids

_STAND_IN = "|\0|"


class _Places(NamedTuple):
    """Where one row or column is in each version."""

    base: int | None
    theirs: int | None
    ours: int | None

    @property
    def is_retired(self) -> bool:
        return self.base is not None and self.ours is None


def merge_body_with_grid(base: str, theirs: str, ours: str, overruled: Sequence[Overruled] = ()) -> MergedBody:
    base_lines, their_lines, our_lines = (text.split("\n") for text in (base, theirs, ours))
    old, new = first_grid(base_lines), first_grid(our_lines)
    if theirs == base or not (old and new):
        return merge_body(base, theirs, ours, overruled)
    edited = grid_like(their_lines, old)
    # Around an earlier rendering that was pieced together, rows of the latest one may stand astray.
    base_lines = ["" if line.startswith("|") else line for line in base_lines]
    around = (_around(base_lines, old), _around(their_lines, edited), _around(our_lines, new))
    merged = merge_body(*around, overruled)
    table = "\n".join(_Merge(old, edited, new).lines() if edited else our_lines[new.start : new.end])
    return replace(merged, text=merged.text.replace(_STAND_IN, table, 1))


def _around(lines: Sequence[str], grid: Grid | None) -> str:
    return "\n".join([*lines[: grid.start], _STAND_IN, *lines[grid.end :]] if grid else lines)


class _Merge:
    def __init__(self, base: Grid, theirs: Grid, ours: Grid) -> None:
        self._base, self._theirs, self._ours = base, theirs, ours
        pairings = (
            pair_grids(base, theirs, is_edit=True),
            pair_grids(base, ours, is_edit=False),
            pair_grids(theirs, ours, is_edit=False),
        )
        columns = _places(pairings, "columns", len(theirs.header.cells), len(ours.header.cells))
        self._rows = _places(pairings, "rows", len(theirs.rows), len(ours.rows))
        # What we no longer render stays for as long as it holds the reader's words.
        self._columns = [
            column
            for column in columns
            if not column.is_retired or any(self._is_edited(row, column) for row in self._rows)
        ]

    def lines(self) -> Iterator[str]:
        base, theirs, ours = self._base, self._theirs, self._ours
        headings = [_chosen(base.header, theirs.header, ours.header, column) for column in self._columns]
        headings = [text or theirs.header.cell(at.theirs) for text, at in zip(headings, self._columns, strict=True)]
        yield _line(headings, theirs.header)
        rule = [theirs.rule.cell(column.theirs) or "---" for column in self._columns]
        yield theirs.rule.line if tuple(rule) == theirs.rule.cells else f"|{'|'.join(rule)}|"
        for places in self._rows:
            old, edited, new = self._versions(places)
            yield from edited.above if edited else ()
            if places.is_retired and not any(self._is_edited(places, column) for column in self._columns):
                continue
            cells = [_chosen(old, edited, new, column) for column in self._columns]
            for at, column in enumerate(self._columns):
                if column.ours == 0 and old and places.is_retired:
                    cells[at] = cells[at] or cell_label(old.cell(0))  # its page may be gone
                elif column.ours == 0 and new and cell_key(cells[at]) == cell_key(cell_label(new.cell(0))):
                    cells[at] = new.cell(0)  # and now it is back
            yield _line(cells, edited)

    def _versions(self, row: _Places) -> tuple[Row | None, Row | None, Row | None]:
        old, edited, new = (
            None if at is None else grid.rows[at]
            for grid, at in zip((self._base, self._theirs, self._ours), row, strict=True)
        )
        return old, edited, new

    def _is_edited(self, row: _Places, column: _Places) -> bool:
        old, edited, _ = self._versions(row)
        text = edited.cell(column.theirs) if edited else ""
        return bool(text) and cell_key(text) != cell_key(old.cell(column.base) if old else "")


def _chosen(old: Row | None, edited: Row | None, new: Row | None, column: _Places) -> str:
    before, ours = old.cell(column.base) if old else "", new.cell(column.ours) if new else ""
    if edited is None or column.theirs is None:
        return ours
    theirs = edited.cell(column.theirs)
    return ours if cell_key(theirs) == cell_key(before) != cell_key(ours) else theirs


def _line(cells: Sequence[str], edited: Row | None) -> str:
    return edited.line if edited and tuple(cells) == edited.cells else f"| {' | '.join(cells)} |"


def _places(pairings: Sequence[Pairing], part: str, their_count: int, our_count: int) -> list[_Places]:
    """In the reader's order, without what they deleted, and then what is new."""
    to_theirs, to_ours, across = (getattr(pairing, part) for pairing in pairings)
    origin = {at: base for base, at in to_theirs.items()}
    new = [at for at in range(our_count) if at not in to_ours.values()]
    places = []
    for at in range(their_count):
        if at in origin:
            places.append(_Places(origin[at], at, to_ours.get(origin[at])))
        elif across.get(at) in new:
            places.append(_Places(None, at, across[at]))
            new.remove(across[at])
        else:
            places.append(_Places(None, at, None))
    return [*places, *(_Places(None, None, at) for at in new)]
