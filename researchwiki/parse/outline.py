"""Collects the blocks of a text that marks its own headings."""

from collections.abc import Sequence

from researchwiki.domain.document import Block, BlockKind, Table
from researchwiki.text.maths import maths_at
from researchwiki.text.plain import one_line

_BIBLIOGRAPHIES = ("references", "bibliography", "works cited")


class Outline:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._open: list[tuple[int, str]] = []

    def heading(self, level: int, text: str) -> None:
        if text := one_line(text).rstrip("¶ "):
            self._open = [*(above for above in self._open if above[0] < level), (level, text)]
            self._add("heading", text)

    def paragraph(self, text: str) -> None:
        text = one_line(text)
        if (maths := maths_at(text, 0)) and maths.display and maths.end == len(text):
            self._add("equation", text)
        elif self._open and self._open[-1][1].lower().strip("#: ") in _BIBLIOGRAPHIES:
            self._add("reference", text)
        else:
            self._add("paragraph", text)

    def listing(self, text: str) -> None:
        self._add("listing", "\n".join(filter(None, map(one_line, text.splitlines()))))

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        if len(rows) < 2 or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
            for row in rows:  # merged cells, or a table that is only layout
                self.paragraph(" ".join(row))
            return
        header, *body = (tuple(map(one_line, row)) for row in rows)
        table = Table(header=header, rows=tuple(body))
        self._add("table", table.text(), table)

    def _add(self, kind: BlockKind, text: str, table: Table | None = None) -> None:
        self.blocks.append(Block(kind=kind, text=text, section=tuple(name for _, name in self._open), table=table))
