"""The shape of the YAML files in `manuscripts/`."""

from researchwiki.domain.base import Value


class Table(Value):
    caption: str
    rows: tuple[tuple[str, ...], ...]  # the header first


class Figure(Value):
    """A row of boxes joined by arrows."""

    caption: str
    steps: tuple[str, ...]
    feedback: str  # the label of the arrow from the last box back to the first


class Section(Value):
    heading: str
    body: tuple[str | Table | Figure, ...]


class Manuscript(Value):
    title: str
    authors: tuple[str, ...]
    affiliation: str
    date: str
    columns: int = 1
    abstract: str
    sections: tuple[Section, ...]
    references: tuple[str, ...]
