"""Compiles papers into a checked Obsidian wiki. What `__all__` lists is public; all else is internal."""

from researchwiki.errors import ConfigError, InvalidRequest, PaperNotFound, ResearchWikiError, WorkspaceError
from researchwiki.reports import (
    BuildReport,
    DoctorReport,
    ExportReport,
    Finding,
    FoundPassage,
    IngestReport,
    Plan,
    Problem,
    RemoveReport,
    ReviewItem,
    ReviewReport,
    RewriteReport,
    SourceSummary,
    StaleRecord,
    StatusReport,
)
from researchwiki.search.results import QueryResult, SearchResult
from researchwiki.version import __version__
from researchwiki.workspace import Workspace

__all__ = [
    "BuildReport",
    "ConfigError",
    "DoctorReport",
    "ExportReport",
    "Finding",
    "FoundPassage",
    "IngestReport",
    "InvalidRequest",
    "PaperNotFound",
    "Plan",
    "Problem",
    "QueryResult",
    "RemoveReport",
    "ResearchWikiError",
    "ReviewItem",
    "ReviewReport",
    "RewriteReport",
    "SearchResult",
    "SourceSummary",
    "StaleRecord",
    "StatusReport",
    "Workspace",
    "WorkspaceError",
    "__version__",
]
