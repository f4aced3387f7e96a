"""What `compose` reports."""

from dataclasses import dataclass, field

from researchwiki.reports import WaitingTask


@dataclass(frozen=True)
class ComposeReport:
    title: str
    markdown: str
    sources: list[str]  # the ids of those that are cited
    writer: str  # `extractive`, or a model's id
    bibtex: str | None = None
    files: list[str] = field(default_factory=list)  # those that were written
    notes: list[str] = field(default_factory=list)
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)
    latex: str | None = None  # the draft, if it is LaTeX; `markdown` is then empty
