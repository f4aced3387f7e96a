"""What a writer is shown and what it hands back. A writer points at passages; it never quotes."""

from dataclasses import dataclass
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.document import Block, Document, Figure

Heading = Literal["problem", "tldr", "takeaway", "impact", "architecture", "risk"]
ClaimKind = Literal["fact", "interpretation", "hypothesis"]
TermKind = Literal["concept", "method", "model", "dataset", "metric", "lab"]
Role = Literal["introduces", "uses", "discusses"]

MAX_CITES = 8  # with enough passages, any statement finds its numbers
SPLITS = {"test": "test set", "dev": "dev set", "sample": "a sample"}  # each as a setting words it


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
    abstract: str = ""  # as a catalogue gives it
    comment: str = ""  # the authors' own, on arXiv
    original: str = ""  # the path of its PDF


class Statistics(Value):
    """As the paper prints them."""

    n: str = ""
    p: str = ""
    effect_size: str = ""
    interval: str = ""


class Proposal(Value):
    """Who stands behind a thing that a council wrote."""

    proposed_by: str = ""
    agreed_by: tuple[str, ...] = ()


class Statement(Proposal):
    heading: Heading
    label: str = ""  # a few words in front of a bullet, which may be its subject
    text: str
    kind: ClaimKind = "fact"
    qualifiers: tuple[str, ...] = ()
    statistics: Statistics = Statistics()
    null_result: bool = False
    repeats_cited_work: bool = False
    in_summary: bool = True  # false for most sentences of an abstract that stands as the TL;DR
    corrected_from: str = ""  # what the writer said, where these are the critic's words

    @property
    def line(self) -> str:
        """With its label, without which it may have no subject."""
        return f"{self.label}: {self.text}" if self.label else self.text


class Measurement(Proposal):
    method: str
    dataset: str
    metric: str
    value: str  # as printed, with its unit
    setting: str = ""  # all of it, with the base model and the split
    model: str = ""  # the base model
    comparison: int | None = None  # shared by the rows that the writer gave as measured alike
    copied: bool = False  # the paper says that it took the number from another
    baseline: str = ""
    baseline_value: str = ""
    own: bool = True  # the paper's own method, and not one that it compares with
    lower_is_better: bool | None = None
    column: int | None = None  # of the value's cell in the first row of its evidence, from 0


class Name(Proposal):
    name: str
    kind: TermKind = "concept"
    aliases: tuple[str, ...] = ()
    defined: bool = False  # the cited passage says what it is
    role: Role | None = None  # what the source does with it, where a model said


class DraftStatement(Statement):
    cites: tuple[int, ...]
    rivalry: int | None = None  # shared by statements of which at most one can be true


class DraftResult(Measurement):
    cites: tuple[int, ...]


class DraftTerm(Name):
    cites: tuple[int, ...]


class DraftQuestion(Value):
    text: str
    cites: tuple[int, ...]


class Reading(Value):
    """What a model read from a picture. Nothing can check it, so it is no claim and no result."""

    text: str
    figure: Figure


class Authorship(Value):
    writer: str
    model: str | None = None
    prompt_sha256: str | None = None
    settings_sha256: str | None = None
    refused_by: str | None = None  # the model that was asked first
    council: tuple[str, ...] = ()  # its writers; `model` is then the chair


class Draft(Value):
    """Unchecked. The `tldr` statements are also the index summary."""

    authorship: Authorship
    statements: tuple[DraftStatement, ...] = ()
    results: tuple[DraftResult, ...] = ()
    terms: tuple[DraftTerm, ...] = ()
    questions: tuple[DraftQuestion, ...] = ()
    readings: tuple[Reading, ...] = ()
    code_urls: tuple[str, ...] = ()  # where the paper's own code is; more than one if a council's writers differ
    left_out: tuple[str, ...] = ()  # sections that the writer was not shown
