"""What the commands report. `--json` prints these with the same names."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str, int, int], None]  # what is being done, how many are finished, and of how many


def no_progress(_step: str, _finished: int, _total: int) -> None:
    """For callers that show none."""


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

    @property
    def exit_code(self) -> int:
        if not self.problems:
            return 0
        return 3 if self.added or self.updated or self.unchanged or (self.plan and self.plan.picks) else 1


@dataclass(frozen=True)
class ExportReport:
    path: str
    sources: int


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
    covered_through: str | None
    spent_this_month_usd: float
    month_cap_usd: float
