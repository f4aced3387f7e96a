"""A table as cells: what each says, which headers it stands under, and where it is printed."""

from typing import NamedTuple

from researchwiki.domain.base import Value

CELL_SEPARATOR = " | "


class Cell(NamedTuple):
    """How a cell is printed. Its text is in `Table.rows`."""

    page: int | None = None
    box: tuple[float, float, float, float] | None = None
    bold: bool = False
    marks: str = ""  # of footnotes, such as `†` or `a,b`; the cell's text has them too


class Table(Value):
    header: tuple[str, ...]  # one name a column, stacked headers joined by a space
    rows: tuple[tuple[str, ...], ...]  # each as long as the header; no cell holds a line break
    caption: str = ""
    stacks: tuple[tuple[str, ...], ...] = ()  # each column's headers from the top down, if some column has several
    groups: tuple[str, ...] = ()  # for each row, the title that it stands under, if the table has titles
    cells: tuple[tuple[Cell | None, ...], ...] = ()  # shaped like `rows`, if anything is known of any cell
    flaw: str = ""  # why it counts as read badly; it then has no header and no rows

    @classmethod
    def read_badly(cls, flaw: str, caption: str = "") -> "Table":
        """`flaw` is a clause, such as "two numbers share a cell"."""
        return cls(header=(), rows=(), caption=caption, flaw=flaw)

    def text(self) -> str:
        """The text of the table's block: the header, then a line for each row."""
        if self.flaw:
            return f"This table was not read, because {self.flaw}."
        return "\n".join(CELL_SEPARATOR.join(cells) for cells in (self.header, *self.rows))

    def cell(self, row: int, column: int) -> Cell:
        return (self.cells[row][column] if self.cells else None) or Cell()

    def headers_of(self, row: int, column: int) -> tuple[str, ...]:
        """The title of the cell's group, the label of its row, and the headers of its column from the top down."""
        group = self.groups[row] if self.groups else ""
        label = self.rows[row][0].removesuffix(f" ({group})") if column else ""
        return tuple(filter(None, (group, label, *(self.stacks[column] if self.stacks else [self.header[column]]))))

    def row_at(self, start: int) -> int:
        """The row in which an offset into `text()` lies, or -1 in the header."""
        return self.text().count("\n", 0, start) - 1
