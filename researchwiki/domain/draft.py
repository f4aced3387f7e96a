"""What a writer is shown and what it hands back. A writer points at passages; it never quotes."""

from dataclasses import dataclass
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.document import Block, Document

Heading = Literal["tldr", "impact", "architecture", "risk"]
ClaimKind = Literal["fact", "interpretation", "hypothesis"]
TermKind = Literal["concept", "method", "model", "dataset", "metric", "lab"]


@dataclass(frozen=True)
class Passage:
    """A sentence or a table row: the unit that can be cited."""

    number: int  # from 1, in reading order
    block: Block
    start: int
    end: int
    cells: tuple[str, ...] = ()  # of a table row; its header and caption are in `block.table`

    @property
    def text(self) -> str:
        return self.block.text[self.start : self.end]


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    document: Document
    passages: tuple[Passage, ...]
    private: bool = False


class Statistics(Value):
    """As the paper prints them."""

    n: str = ""
    p: str = ""
    effect_size: str = ""
    interval: str = ""


class Statement(Value):
    heading: Heading
    label: str = ""  # a word or two in front of a bullet, such as "Limit"
    text: str
    kind: ClaimKind = "fact"
    qualifiers: tuple[str, ...] = ()
    statistics: Statistics = Statistics()
    null_result: bool = False
    repeats_cited_work: bool = False


class Measurement(Value):
    method: str
    dataset: str
    metric: str
    value: str  # as printed, with its unit
    setting: str = ""
    baseline: str = ""
    baseline_value: str = ""
    own: bool = True  # the paper's own method, and not one that it compares with


class Name(Value):
    name: str
    kind: TermKind = "concept"
    aliases: tuple[str, ...] = ()
    defined: bool = False  # the cited passage says what it is


class DraftStatement(Statement):
    cites: tuple[int, ...]


class DraftResult(Measurement):
    cites: tuple[int, ...]


class DraftTerm(Name):
    cites: tuple[int, ...]


class DraftQuestion(Value):
    text: str
    cites: tuple[int, ...]


class Authorship(Value):
    writer: str
    model: str | None = None
    prompt_sha256: str | None = None
    settings_sha256: str | None = None


class Draft(Value):
    """Unchecked. The `tldr` statements are also the index summary."""

    authorship: Authorship
    statements: tuple[DraftStatement, ...] = ()
    results: tuple[DraftResult, ...] = ()
    terms: tuple[DraftTerm, ...] = ()
    questions: tuple[DraftQuestion, ...] = ()
    left_out: tuple[str, ...] = ()  # sections that the writer was not shown
