"""What `audit` reports."""

from dataclasses import dataclass, field
from typing import Literal

from researchwiki.reports import FoundPassage, WaitingTask

Verdict = Literal["VALID", "ADJUST", "INVALID", "UNVERIFIABLE", "UNKNOWN", "INACCESSIBLE", "RETRACTED"]

FAULTS = ("ADJUST", "INVALID", "UNKNOWN", "RETRACTED")


@dataclass(frozen=True)
class AuditEvidence(FoundPassage):
    header: tuple[str, ...]  # the columns' names, when the text is a table's row
    pdf: str | None  # a URL or a path relative to the vault, with the page after `#page=`
    decisive: bool  # the verdict rests on it; otherwise it is only near
    place: str = ""  # a page such as `p3`, a talk's time, or a supplement with its page or row
    place_link: str | None = None  # which opens it there: a URL, or a path relative to the vault


@dataclass(frozen=True)
class Receipt:
    file: str
    line: int
    sentence: str
    citation: str
    verdict: Verdict
    source: str | None = None
    title: str | None = None
    reasons: list[str] = field(default_factory=list)
    evidence: list[AuditEvidence] = field(default_factory=list)
    judged_by: str = "rules"  # or a model's id


@dataclass(frozen=True)
class AuditReport:
    receipts: list[Receipt]
    counts: dict[str, int]  # by verdict
    passed: bool
    files: list[str]  # the receipts that were written
    notes: list[str]
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return int(not self.passed)
