"""The reader's own table: questions as columns, sources as rows, and what each source answers."""

from datetime import date
from typing import Literal

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Snapshot, Source

# `passage` and `no_passage` are what a search found with no model. `waiting` is not asked, or not checked, yet.
Status = Literal["answered", "not_stated", "held_back", "passage", "no_passage", "waiting"]
FilterValue = bool | float | str | tuple[str, ...]


def question_key(question: str) -> str:
    return question.casefold().rstrip(" ?？.:")


def as_label(question: str) -> str:
    """Fit to stand before its answer."""
    return question if question.endswith(("?", "？", ":")) else f"{question}:"


class Column(Value):
    heading: str
    question: str

    @property
    def key(self) -> str:
        return question_key(self.question)


class SavedTable(Value):
    id: str
    name: str
    columns: tuple[Column, ...] = ()
    filters: dict[str, FilterValue] | None = None  # as `query` takes them. Empty passes every source, and None none
    named: tuple[str, ...] = ()  # sources that are rows whatever the filters say
    dropped: tuple[str, ...] = ()  # and those that are not
    rows: tuple[str, ...] = ()  # as they were last chosen, in the order in which they came
    joined: dict[str, date | None] = Field(default_factory=dict)  # rows that came by themselves: when each was filled

    @property
    def page_id(self) -> str:
        return f"table:{self.id}"

    def without(self, source_id: str) -> "SavedTable":
        lists = {"named": self.named, "dropped": self.dropped, "rows": self.rows}
        left = {name: tuple(each for each in ids if each != source_id) for name, ids in lists.items()}
        return self.replace(**left, joined={row: day for row, day in self.joined.items() if row != source_id})


class Answer(Value):
    """One source's answer to one question."""

    status: Status
    text_sha256: str  # of the text that was read, and that the evidence points into
    text: str = ""  # also of one that is held back or waits for its critic, so show only `shown_text`
    evidence: tuple[Evidence, ...] = ()
    reasons: tuple[str, ...] = ()  # why it is held back
    read_in_part: bool = False
    model: str | None = None
    critic: str | None = None  # None where word rules stood in
    prompt_sha256: str | None = None

    @property
    def shown_text(self) -> str | None:
        return self.text if self.status in ("answered", "passage") else None

    @property
    def shown_evidence(self) -> tuple[Evidence, ...]:
        return () if self.status == "waiting" else self.evidence


NOT_ASKED = Answer(status="waiting", text_sha256="")


class Answers(Value):
    """All that one source was asked, for any table."""

    by_question: dict[str, Answer] = Field(default_factory=dict)

    def to(self, column: Column, source: Source) -> tuple[Answer, Snapshot | None]:
        """With the snapshot that its evidence points into, which may be older than the source's best."""
        answer = self.by_question.get(column.key, NOT_ASKED)
        snapshot = source.snapshot_of(answer.text_sha256)
        return (answer if snapshot else NOT_ASKED), snapshot
