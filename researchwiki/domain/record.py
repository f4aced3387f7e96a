"""What is known about a source after checking. Pages are rendered from this alone."""

from datetime import datetime
from typing import Literal, get_args

from researchwiki.domain.base import Value
from researchwiki.domain.bundle import InPart
from researchwiki.domain.draft import Authorship, Draft, Heading, Measurement, Name, Passage, Reading, Statement
from researchwiki.domain.placement import Box, Piece

Study = Literal["controlled", "experiment", "theory", "survey", "essay"]
Part = Heading | Literal["result", "term", "question", "code"]
Judgement = Literal["contradict", "agree", "not_comparable"]  # of two papers' statements

HAS_A_RIVAL = "it has a rival that the evidence bears out as well"


class Evidence(Value):
    """A range of code points in one block, with what code copied from there."""

    block: str
    start: int
    end: int
    quote: str
    page: int | None = None
    box: Box | None = None  # around the quote, up to the first column or page break
    pieces: tuple[Piece, ...] = ()  # all of it, line by line
    seconds: float | None = None
    section: tuple[str, ...] = ()
    confidence: float = 1.0
    header: tuple[str, ...] = ()  # when the quote is a table row
    caption: str = ""
    part: InPart | None = None  # in place of a page, in a supplement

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
            pieces=block.pieces(passage.start, passage.end),
            seconds=block.second_at(passage.start),
            section=block.section,
            confidence=block.confidence,
            header=block.table.header if block.table else (),
            caption=block.table.caption if block.table else "",
            part=block.part
            and block.part.at(passage.start, block.table.row_at(passage.start) if block.table else None),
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


class Use(Value):
    """A model's word on whether the source uses a concept that is not among its terms."""

    key: str  # of the concept's name
    evidence: Evidence | None  # None if it does not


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
    part: Part
    text: str
    reasons: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()
    statement: Statement | None = None  # as it was drafted
    result: Measurement | None = None

    @property
    def is_statement(self) -> bool:
        return self.part in get_args(Heading)

    def as_claim(self) -> Claim:
        drafted = dict(self.statement) if self.statement else {"heading": self.part, "text": self.text}
        return Claim.model_validate(drafted | {"id": self.id, "evidence": self.evidence})


class Ruling(Value):
    """The reader's decision on a statement that was held back."""

    held_text: str
    reasons: tuple[str, ...] = ()  # for which it was held back
    decision: Literal["accept", "edit", "dismiss"] | None = None  # None in a ruling of an earlier release
    claim: Claim | None = None  # as accepted or edited; None if dismissed
    result: Result | None = None
    question: Question | None = None
    term: Term | None = None
    code_url: str | None = None
    at: datetime


class Provenance(Authorship):
    original_sha256: str
    text_sha256: str
    parser: str
    verifier: str
    critic: str | None = None  # the model that read each statement against its quotes
    product: str
    written: datetime


class Record(Value):
    provenance: Provenance
    study: Study = "experiment"
    claims: tuple[Claim, ...] = ()
    superseded: tuple[Superseded, ...] = ()
    results: tuple[Result, ...] = ()
    terms: tuple[Term, ...] = ()
    uses: tuple[Use, ...] = ()
    questions: tuple[Question, ...] = ()
    readings: tuple[Reading, ...] = ()
    references: tuple[Reference, ...] = ()
    held_back: tuple[HeldBack, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    left_out: tuple[str, ...] = ()
    code_url: str | None = None
    notice: str = ""  # why this is not the record that was asked for
    draft: Draft | None = None  # one that waits for its critic

    def under(self, heading: Heading) -> list[Claim]:
        return [claim for claim in self.claims if claim.heading == heading]

    @property
    def pressing(self) -> list[HeldBack]:
        """What was held back and needs a person: one of several rivals, a main finding, or all that a heading had.

        Anything else failed its check, and the page is whole without it.
        """
        holes = {"tldr", "impact"} | ({"architecture", "risk"} - {claim.heading for claim in self.claims})
        return [held for held in self.held_back if HAS_A_RIVAL in held.reasons or held.part in holes]

    @property
    def is_extractive(self) -> bool:
        return self.provenance.writer == "extractive"

    @property
    def is_by_word_rules_alone(self) -> bool:
        """Whether it was written before the check had two halves."""
        return self.provenance.verifier.startswith("rules/")

    @property
    def gist(self) -> list[Claim]:
        """The statements that make the summary."""
        return [claim for claim in self.under("tldr") if claim.in_summary]

    @property
    def summary(self) -> str:
        return " ".join(claim.text for claim in self.gist)
