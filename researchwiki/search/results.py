"""What a query returns. `query --json` prints these with the same names."""

from dataclasses import dataclass, field
from typing import Literal

from researchwiki.reports import FoundPassage

Depth = Literal["auto", "summary", "wiki", "highlights", "full"]


@dataclass(frozen=True)
class SearchResult:
    id: str
    title: str
    original_path: str | None
    score: float
    summary: str
    uri_source_page: str | None
    passages: list[FoundPassage]


@dataclass(frozen=True)
class QueryResult:
    query: str
    answer: str | None
    layers_read: list[str]
    chars_read: int
    results: list[SearchResult]
    notes: list[str] = field(default_factory=list)
