"""What `table` reports."""

from dataclasses import dataclass, field

from researchwiki.reports import Problem, WaitingTask


@dataclass(frozen=True)
class TableEvidence:
    quote: str
    page: int | None
    link: str  # relative to the vault, with the block's id after `#^`
    header: tuple[str, ...] = ()  # when the quote is a row of one of the paper's tables


@dataclass(frozen=True)
class TableCell:
    """`status` is answered, not_stated, held_back, passage, no_passage, waiting or yours."""

    status: str
    text: str | None  # None unless it is a checked answer, a passage or the reader's own
    evidence: list[TableEvidence] = field(default_factory=list)


@dataclass(frozen=True)
class TableRow:
    id: str
    title: str
    state: str
    private: bool
    cells: list[TableCell]  # one for each column


@dataclass
class TableReport:
    name: str
    columns: list[str] = field(default_factory=list)
    rows: list[TableRow] = field(default_factory=list)
    page: str | None = None  # relative to the vault
    file: str | None = None
    model: str | None = None
    cells_to_fill: int = 0  # when the run began
    papers_to_read: int = 0
    estimated_cost_usd: float = 0.0
    dry_run: bool = False
    model_calls: int = 0
    cost_usd: float = 0.0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tasks: list[WaitingTask] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems or self.tasks else 0


@dataclass(frozen=True)
class ListedTable:
    name: str
    columns: list[str]
    papers: int
    page: str | None
