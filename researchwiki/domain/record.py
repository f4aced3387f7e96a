"""What is known about a source after checking. Pages are rendered from this alone."""

from datetime import datetime
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.document import Box
from researchwiki.domain.draft import Authorship, Heading, Measurement, Name, Passage, Statement

Study = Literal["controlled", "experiment", "theory", "survey", "essay"]
Judgement = Literal["contradict", "agree", "not_comparable"]  # of two papers' statements


class Evidence(Value):
    """A range of code points in one block, with what code copied from there."""

    block: str
    start: int
    end: int
    quote: str
    page: int | None = None
    box: Box | None = None
    seconds: float | None = None
    section: tuple[str, ...] = ()
    confidence: float = 1.0
    header: tuple[str, ...] = ()  # when the quote is a table row
    caption: str = ""

    @classmethod
    def of(cls, passage: Passage) -> "Evidence":
        block = passage.block
        page, box = block.locate(passage.start, passage.end)
        return cls(
            block=block.id,
            start=passage.start,
            end=passage.end,
            quote=passage.text,
            page=page,
            box=box,
            seconds=block.seconds,
            section=block.section,
            confidence=block.confidence,
            header=block.table.header if block.table else (),
            caption=block.table.caption if block.table else "",
        )


class Overstatement(Value):
    """Where the body of a paper says less than its abstract or conclusion."""

    reason: str
    evidence: Evidence


class Claim(Statement):
    id: str
    evidence: tuple[Evidence, ...]
    stands_in: bool = False  # the paper's own words, shown in place of a statement that failed
    accepted: bool = False  # it failed its check, and is shown by the reader's decision
    backed: bool = False  # it is from the abstract or conclusion, and the body says the same
    overstates: Overstatement | None = None


class Superseded(Value):
    """What an earlier version of the source said, and this one says otherwise."""

    id: str
    text: str
    text_sha256: str  # of that version
    by: str  # the id of the claim that took its place


class Result(Measurement):
    evidence: tuple[Evidence, ...]
    remark: Evidence | None = None  # a sentence on how the paper came by a baseline's number


class Term(Name):
    evidence: tuple[Evidence, ...]


class Question(Value):
    text: str
    evidence: tuple[Evidence, ...]


class Reference(Value):
    """An entry of the bibliography, and a sentence that cites it."""

    block: str
    text: str
    citing: Evidence | None = None


class HeldBack(Value):
    """A statement that failed its check. It is published nowhere."""

    id: str
    part: Heading | Literal["result", "term", "question"]
    text: str
    reasons: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()


class Ruling(Value):
    """The reader's decision on a statement that was held back."""

    held_text: str
    claim: Claim | None = None  # as accepted or edited; None if dismissed
    at: datetime


class Provenance(Authorship):
    original_sha256: str
    text_sha256: str
    parser: str
    verifier: str
    product: str
    written: datetime


class Record(Value):
    provenance: Provenance
    study: Study = "experiment"
    claims: tuple[Claim, ...] = ()
    superseded: tuple[Superseded, ...] = ()
    results: tuple[Result, ...] = ()
    terms: tuple[Term, ...] = ()
    questions: tuple[Question, ...] = ()
    references: tuple[Reference, ...] = ()
    held_back: tuple[HeldBack, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    left_out: tuple[str, ...] = ()
    code_url: str | None = None
    notice: str = ""  # why this is not the record that was asked for

    def under(self, heading: Heading) -> list[Claim]:
        return [claim for claim in self.claims if claim.heading == heading]

    @property
    def summary(self) -> str:
        return " ".join(claim.text for claim in self.under("tldr"))
