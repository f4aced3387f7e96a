"""What the commands report. `--json` prints these with the same names."""

from dataclasses import dataclass, field
from typing import Literal

from researchwiki.report_parts import FoundPassage as FoundPassage
from researchwiki.report_parts import Progress as Progress
from researchwiki.report_parts import WaitingTask as WaitingTask
from researchwiki.report_parts import no_progress as no_progress


@dataclass(frozen=True)
class Problem:
    source: str
    message: str
    hint: str = ""


@dataclass(frozen=True)
class SourceSummary:
    id: str
    title: str
    arxiv_id: str | None = None
    page: str | None = None  # relative to the vault
    writer: str | None = None
    score: float | None = None
    why: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    """What a run would do."""

    picks: list[SourceSummary]
    files: list[str]
    estimated_seconds: float
    estimated_cost_usd: float


@dataclass
class BuildReport:
    sources: int = 0
    pages: int = 0
    written: list[str] = field(default_factory=list)
    archived: list[str] = field(default_factory=list)
    deleted_by_reader: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


@dataclass(frozen=True)
class ChoreSummary:
    kind: str
    name: str
    behind: int  # in papers
    tokens: int  # what it takes of the allowance
    state: Literal["planned", "done", "waiting", "failed"] = "planned"


@dataclass
class UpkeepReport:
    allowance_tokens: int
    chores: list[ChoreSummary] = field(default_factory=list)  # those that fit the allowance, most pressing first
    put_off: int = 0  # how many did not
    estimated_cost_usd: float = 0.0
    model_calls: int = 0
    cost_usd: float = 0.0
    notes: list[str] = field(default_factory=list)
    tasks: list[WaitingTask] = field(default_factory=list)
    dry_run: bool = False


@dataclass
class IngestReport:
    run: str
    writer: str
    added: list[SourceSummary] = field(default_factory=list)
    updated: list[SourceSummary] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    considered: int = 0
    model_calls: int = 0
    cost_usd: float = 0.0
    digest_link: str | None = None
    plan: Plan | None = None  # in a dry run
    tasks: list[WaitingTask] = field(default_factory=list)
    upkeep: UpkeepReport | None = field(default=None, kw_only=True)

    @property
    def exit_code(self) -> int:
        if self.tasks:
            return 3
        if not self.problems:
            return 0
        return 3 if self.added or self.updated or self.unchanged or (self.plan and self.plan.picks) else 1


@dataclass(frozen=True)
class StaleRecord:
    id: str
    title: str
    reasons: list[str]
    estimated_cost_usd: float


@dataclass
class RewriteReport(IngestReport):
    records: list[StaleRecord] = field(default_factory=list)  # those chosen for writing
    waiting: list[str] = field(default_factory=list)  # left out, because a batch holds them
    estimated_cost_usd: float = 0.0
    dry_run: bool = False


@dataclass(frozen=True)
class RemoveReport:
    removed: list[str]
    archived: list[str] = field(default_factory=list)  # files that hold the reader's work, relative to the vault
    problems: list[Problem] = field(default_factory=list)
    dry_run: bool = False

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


@dataclass(frozen=True)
class ReleaseReport:
    released: list[str]
    unchanged: list[str]  # named, and not private
    problems: list[Problem] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


@dataclass(frozen=True)
class ReviewItem:
    id: str
    kind: str  # `offer`, or the part of the record that the statement was meant for
    source: str  # a source's id, or for an offer its page's
    text: str
    reasons: list[str] = field(default_factory=list)
    evidence: list[FoundPassage] = field(default_factory=list)
    yours: str | None = None  # the line that an offer would replace


@dataclass(frozen=True)
class ReviewReport:
    items: list[ReviewItem]
    total: int
    optional: int = 0  # further items, which need no decision and are not in `total`


@dataclass(frozen=True)
class Finding:
    check: int
    name: str
    severity: Literal["error", "warning"]
    subject: str
    message: str
    remedy: str
    fixable: bool


@dataclass(frozen=True)
class DoctorReport:
    checks: list[str]  # those that ran
    findings: list[Finding]
    fixed: list[Finding] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return int(any(finding.severity == "error" for finding in self.findings))


@dataclass(frozen=True)
class ExportReport:
    path: str
    sources: int
    files: list[str] = field(default_factory=list)  # where `path` is a folder of files to upload
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FailedRun:
    """A run that fell short, and whose work no later run has done."""

    command: str
    started: str
    outcome: str  # `partial`, `failed`, `interrupted` or `killed`
    summary: str
    problems: list[Problem]


@dataclass(frozen=True)
class StatusReport:
    workspace: str
    vault: str
    topic: str
    writer: str
    total_sources: int
    total_wiki_pages: int
    states: dict[str, int]
    writers: dict[str, int]
    pending: int
    held_back: int
    needs_attention: list[Problem]
    last_run: str | None
    last_run_problems: list[Problem]
    covered_from: str | None
    covered_through: str | None
    not_covered: list[str]  # arXiv's announcement days since then
    versions_checked: str | None
    retractions_checked: str | None
    spent_this_month_usd: float
    month_cap_usd: float
    waiting_tasks: int = 0
    outcome: str = "done"  # or that of the newest of `failures`
    failures: list[FailedRun] = field(default_factory=list)
