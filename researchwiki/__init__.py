"""Compiles papers into a checked Obsidian wiki. What `__all__` lists is public; all else is internal."""

from researchwiki.errors import (
    ConfigError,
    InvalidRequest,
    ResearchWikiError,
    WorkspaceError,
)
from researchwiki.reports import BuildReport, ExportReport, IngestReport, Plan, Problem, SourceSummary, StatusReport
from researchwiki.search.results import FoundPassage, QueryResult, SearchResult
from researchwiki.version import __version__
from researchwiki.workspace import Workspace

__all__ = [
    "BuildReport",
    "ConfigError",
    "ExportReport",
    "FoundPassage",
    "IngestReport",
    "InvalidRequest",
    "Plan",
    "Problem",
    "QueryResult",
    "ResearchWikiError",
    "SearchResult",
    "SourceSummary",
    "StatusReport",
    "Workspace",
    "WorkspaceError",
    "__version__",
]
