"""What belongs to a paper besides its own text: supplements, code and data."""

from researchwiki.domain.base import Value


class Part(Value):
    name: str  # unique in its bundle: a file's name, a repository's, or an address
    sha256: str
    suffix: str
    url: str | None = None
    left_out: str = ""  # what of it was not read, as a clause

    @property
    def key(self) -> str:
        return f"part:{self.sha256}"

    @property
    def is_shown_as_file(self) -> bool:
        """Evidence in it names a page or a cell, so the vault gets a copy to open."""
        return self.suffix in (".pdf", ".xlsx", ".csv", ".tsv")


class InPart(Value):
    """Where in a part a block or a quote lies. Their own `page` and `box` are only ever the paper's."""

    name: str = ""
    pages: tuple[tuple[int, int], ...] = ()  # each with the offset in the text at which it begins
    sheet: str = ""
    rows: tuple[int, ...] = ()  # as the sheet numbers them, one for each row of the table
    columns: tuple[str, ...] = ()  # their letters; of a quote, only those whose cells were used

    @property
    def page(self) -> int | None:
        return self.pages[0][1] if self.pages else None

    def at(self, start: int, row: int | None) -> "InPart":
        """Of a quote in the block."""
        pages = [(0, page) for offset, page in self.pages if offset <= start][-1:] or self.pages[:1]
        return self.replace(pages=tuple(pages), rows=self.rows if row is None else self.rows[row : row + 1], columns=())

    @property
    def label(self) -> str:
        """Such as `notes.pdf p3`, `data.xlsx Scores row 7` or `data.xlsx Scores!C7`."""
        if len(self.rows) == 1 and self.columns:
            cells = ", ".join(f"{column}{self.rows[0]}" for column in self.columns)
            place = f"{self.sheet}!{cells}" if self.sheet else cells
        elif self.rows:
            place = f"{self.sheet} row {self.rows[0]}".strip()
        else:
            place = f"p{self.page}" if self.page else ""
        return f"{self.name} {place}".strip()

    @property
    def opening(self) -> str:
        """Where a block begins."""
        return self.replace(rows=self.rows[:1], columns=()).label
