"""The shape of the YAML files in `manuscripts/`."""

from researchwiki.domain.base import Value


class SampleTable(Value):
    caption: str
    rows: tuple[tuple[str, ...], ...]  # the header first


class SampleFigure(Value):
    """A row of boxes joined by arrows."""

    caption: str
    steps: tuple[str, ...]
    feedback: str  # the label of the arrow from the last box back to the first


class SampleSection(Value):
    heading: str
    body: tuple[str | SampleTable | SampleFigure, ...]


class Manuscript(Value):
    title: str
    authors: tuple[str, ...]
    affiliation: str
    date: str
    columns: int = 1
    abstract: str
    sections: tuple[SampleSection, ...]
    references: tuple[str, ...]
