"""A question that the reader saved, with its answer as it stands and how that came to be."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence
from researchwiki.domain.saved_table import FilterValue, question_key

# `passage`: with no model, another paper's words match best. `listed`: papers joined a list.
ChangeKind = Literal["answered", "revised", "passage", "listed", "retracted"]


class Quote(Value):
    source: str  # or the id of another page, for the reader's own words there
    title: str
    snapshot: str  # the name of the note that holds the evidence's block
    evidence: Evidence
    flags: tuple[str, ...] = ()  # those of its source when it was quoted. One more, and the quote goes


class Sentence(Value):
    text: str
    quotes: tuple[Quote, ...]
    kind: str = "text"  # of a passage that is shown as it was found
    confidential: bool = False  # made from a private source or the reader's own words

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(quote.source for quote in self.quotes))


class Change(Value):
    day: date
    kind: ChangeKind
    sources: tuple[str, ...]  # that brought it about
    line: Sentence | None = None


class StandingQuestion(Value):
    id: str
    text: str
    asked: date
    origin: Literal["query", "note", "earlier release"] = "query"
    filters: dict[str, FilterValue] = Field(default_factory=dict)
    is_list: bool = False
    subject: str | None = None  # the source that fitted it best when it was asked, and that it may name

    # The reader sets these on the page.
    standing: bool = True
    private: bool = False
    closed: bool = False  # it has no answer, and is not to be listed as open

    sentences: tuple[Sentence, ...] = ()
    nearest: tuple[Sentence, ...] = ()  # passages that no model has made into an answer
    model: str | None = None  # None while the sentences are quotations
    false_premise: bool = False
    layers: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()  # oldest first

    is_due: bool = False  # to be answered afresh
    was_put_to_model: bool = False
    read: dict[str, str] = Field(default_factory=dict)  # the sources that bore on it, each with its text's hash
    taken_out: tuple[str, ...] = ()  # sources that it quoted, and does not for as long as they are private
    seen_until: str = ""  # the wiki's last change when it was last looked at
    behind: int = 0

    @property
    def page_id(self) -> str:
        return f"question:{self.id}"

    @property
    def key(self) -> str:
        """The same for a question that was saved twice."""
        return f"{question_key(self.text)} {sorted(self.filters.items())}"

    @property
    def is_confidential(self) -> bool:
        return bool(self.model) and any(sentence.confidential for sentence in self.sentences)

    def quotes(self) -> Iterator[Quote]:
        lines = (change.line for change in self.changes if change.line)
        return (quote for sentence in (*self.sentences, *self.nearest, *lines) for quote in sentence.quotes)

    def reworded(self, text: str) -> "StandingQuestion":
        kept = {name: getattr(self, name) for name in ("id", "asked", "origin", "filters", "standing", "private")}
        return StandingQuestion(text=text, is_due=True, **kept)
