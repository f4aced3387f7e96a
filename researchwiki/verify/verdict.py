"""What a check hands back."""

from dataclasses import dataclass
from typing import Literal

FindingKind = Literal["evidence", "number", "subject", "direction", "name", "negation", "hedge", "words"]


@dataclass(frozen=True)
class RuleFinding:
    kind: FindingKind
    reason: str  # in plain words, for the reader who reviews it


@dataclass(frozen=True)
class Verdict:
    findings: tuple[RuleFinding, ...] = ()
    relevant: bool = True  # the evidence is about what the statement is about, whether or not it bears it out

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(finding.reason for finding in self.findings)
