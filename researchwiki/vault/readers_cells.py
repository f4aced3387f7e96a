"""What the reader typed into the page of a table. The page is the only place where it is kept."""

import re
from dataclasses import dataclass, field

from researchwiki.domain.saved_table import SavedTable, question_key
from researchwiki.search.raw_notes import plain
from researchwiki.store.files import read_if_present
from researchwiki.store.layout import Layout
from researchwiki.store.page_bases import Bases
from researchwiki.text.notes import decode
from researchwiki.text.plain import storable
from researchwiki.vault.links import link_name
from researchwiki.vault.merge.grid import cell_key, first_grid, grid_like, pair_grids


@dataclass
class ReadersCells:
    """Plain text by source id. It is empty for a cell that they cleared."""

    corrected: dict[str, dict[str, str]] = field(default_factory=dict)  # by the column's key
    added: list[tuple[str, dict[str, str]]] = field(default_factory=list)  # columns of their own, with the headings

    def correction(self, source_id: str, column_key: str) -> str | None:
        return self.corrected.get(column_key, {}).get(source_id)


def readers_cells(layout: Layout, table: SavedTable, path: str | None) -> ReadersCells:
    """`table` is as it was last rendered, and `path` is where its page is."""
    found, base = ReadersCells(), Bases(layout).get(table.page_id)
    data = read_if_present(layout.vault / path) if path else None
    ours = first_grid(base.text.split("\n")) if base else None
    theirs = grid_like(decode(data).split("\n"), ours) if data and ours else None
    if not (base and ours and theirs):
        return found
    pairing = pair_grids(ours, theirs, is_edit=True)
    linked = {link_name(target): page_id for page_id, target in base.links.items()}
    in_order = dict(enumerate(table.rows)) if len(table.rows) == len(ours.rows) else {}
    rows = {
        source_id: (ours.rows[at], theirs.rows[there])
        for at, there in pairing.rows.items()
        if (source_id := linked.get(ours.rows[at].target or "") or in_order.get(at))
    }
    keys = _column_keys(table, ours.header.cells)
    origin = {there: at for at, there in pairing.columns.items()}
    for there, heading in enumerate(theirs.header.cells):
        at = origin.get(there)
        typed = {
            source_id: _text(edited.cell(there))
            for source_id, (rendered, edited) in rows.items()
            if cell_key(edited.cell(there)) != cell_key(rendered.cell(at))
        }
        if at is None:
            found.added.append((_text(heading), typed))
        elif at in keys:
            found.corrected[keys[at]] = typed
    return found


def _column_keys(table: SavedTable, headings: tuple[str, ...]) -> dict[int, str]:
    """By place on our page. An edited template may have added columns."""
    if len(headings) == 1 + len(table.columns):
        return {at: column.key for at, column in enumerate(table.columns, 1)}
    keys = {question_key(column.heading): column.key for column in table.columns}
    return {at: key for at, heading in enumerate(headings) if (key := keys.get(question_key(_text(heading))))}


def _text(markdown: str) -> str:
    """`plain` takes a line, at whose start it would read `>` as a quotation."""
    return storable(plain("| " + re.sub(r"<br ?/?>", " ", markdown).replace("\\|", "|"))[2:])
