"""Compiles papers into a checked Obsidian wiki. What `__all__` lists is public; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from researchwiki.commands.audit.receipts import AuditEvidence, AuditReport, Receipt
    from researchwiki.commands.compose.compose_report import ComposeReport
    from researchwiki.commands.table.table_report import ListedTable, TableCell, TableEvidence, TableReport, TableRow
    from researchwiki.commands.training.reward import check_reward
    from researchwiki.errors import ConfigError, InvalidRequest, PaperNotFound, ResearchWikiError, WorkspaceError
    from researchwiki.reports import (
        BuildReport,
        ChoreSummary,
        DoctorReport,
        ExportReport,
        Finding,
        FoundPassage,
        IngestReport,
        Plan,
        Problem,
        ReleaseReport,
        RemoveReport,
        ReviewItem,
        ReviewReport,
        RewriteReport,
        SourceSummary,
        StaleRecord,
        StatusReport,
        UpkeepReport,
    )
    from researchwiki.search.query_result import (
        AnswerEvidence,
        AnswerSentence,
        QueryResult,
        SearchPassage,
        SearchResult,
    )
    from researchwiki.version import __version__
    from researchwiki.workspace import Workspace

__all__ = [
    "AnswerEvidence",
    "AnswerSentence",
    "AuditEvidence",
    "AuditReport",
    "BuildReport",
    "ChoreSummary",
    "ComposeReport",
    "ConfigError",
    "DoctorReport",
    "ExportReport",
    "Finding",
    "FoundPassage",
    "IngestReport",
    "InvalidRequest",
    "ListedTable",
    "PaperNotFound",
    "Plan",
    "Problem",
    "QueryResult",
    "Receipt",
    "ReleaseReport",
    "RemoveReport",
    "ResearchWikiError",
    "ReviewItem",
    "ReviewReport",
    "RewriteReport",
    "SearchPassage",
    "SearchResult",
    "SourceSummary",
    "StaleRecord",
    "StatusReport",
    "TableCell",
    "TableEvidence",
    "TableReport",
    "TableRow",
    "UpkeepReport",
    "Workspace",
    "WorkspaceError",
    "__version__",
    "check_reward",
]

# Searched in this order when a name is first used, so that `--help` loads none of them.
_HOMES = (
    "errors",
    "version",
    "reports",
    "search.query_result",
    "commands.compose.compose_report",
    "commands.audit.receipts",
    "commands.table.table_report",
    "workspace",
)


def __getattr__(name: str) -> object:
    if name in __all__:
        # A trainer's environment has only the few libraries that the reward needs.
        for home in ("commands.training.reward",) if name == "check_reward" else _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
