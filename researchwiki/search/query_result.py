"""What a query returns. `query --json` prints these with the same names."""

from dataclasses import dataclass, field
from typing import Literal

from researchwiki.report_parts import FoundPassage, WaitingTask

Depth = Literal["auto", "summary", "wiki", "highlights", "full"]
FLAGGED = ("retracted", "withdrawn")  # the states that a result is flagged for


@dataclass(frozen=True)
class SearchPassage(FoundPassage):
    kind: str  # `summary`, `statement`, `note` (the reader's), `highlight`, `text` or `generated` (a model's)
    section: str
    quote: str = ""  # the sentences or rows of `text` that bear most on a question of detail


@dataclass(frozen=True)
class SearchResult:
    """A source, or another page on which the reader's own words match. Such a page has no `original_path`."""

    id: str
    title: str
    original_path: str | None
    score: float
    summary: str
    uri_source_page: str | None
    passages: list[SearchPassage]
    state: str | None
    published_date: str | None
    private: bool


@dataclass(frozen=True)
class AnswerSentence:
    text: str
    evidence: list["AnswerEvidence"]


@dataclass(frozen=True)
class AnswerEvidence(FoundPassage):
    source: str  # the `id` of one of the results


@dataclass(frozen=True)
class QueryResult:
    query: str
    answer: str | None = None
    layers_read: list[str] = field(default_factory=list)
    chars_read: int = 0
    results: list[SearchResult] = field(default_factory=list)
    sentences: list[AnswerSentence] = field(default_factory=list)  # the answer again, with its evidence
    answered_by: str | None = None  # `quotation`, or a model's id
    ranking: str = "lexical"  # or `hybrid`; `newest` for a list with no text
    total: int = 0  # the sources that match, of which `results` are the best
    concept_pages: list[str] = field(default_factory=list)  # of the concepts that the query names
    notes: list[str] = field(default_factory=list)
    cost_usd: float = 0.0
    saved: str | None = None  # relative to the vault
    tasks: list[WaitingTask] = field(default_factory=list)
    is_near: bool = False  # no passage is sure enough to be the answer, but one may hold it
    is_list: bool = False  # `results` are the whole list that "which papers…" asks for, each with one of `sentences`
    in_passing: list[SearchResult] = field(default_factory=list)  # hold what a list asks for, and are not on it
    false_premise: bool = False  # a model found the question to assume what its sources contradict
    was_put_to_model: bool = False  # even if it then found no answer
    read_private: bool = False  # a local model was shown a private source, or the reader's own words
    wiki: str | None = None  # the one that was chosen among several, by the name that `-w` takes
    vault: str | None = None  # and its folder, from which the links lead
