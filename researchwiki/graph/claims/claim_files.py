"""`records/claims/`: what embeddings proposed, a model judged and the reader decided. Compiling only reads it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.record import Judgement
from researchwiki.hashing import digest
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout

Tick = Literal["agree", "not_comparable", "dismissed", "deferred"]


class Likeness(Value):
    """Two wordings, by their hashes, so no source's text stands in another's file."""

    wording: str
    other: str
    similarity: float
    opposed: bool = False


class Neighbours(Value):
    model: str
    found: tuple[Likeness, ...]


class JudgeVerdict(Value):
    model: str
    finding: Judgement | None  # None if the model gave no usable answer, which leaves it to the reader
    sources: tuple[str, ...]  # whose quotes the model saw


class CaseRuling(Value):
    tick: Tick | None = None
    text: str = ""


class ClaimDecisions(Value):
    rulings: dict[str, CaseRuling] = Field(default_factory=dict)  # by conflict
    real: dict[str, bool] = Field(default_factory=dict)  # whether a proposed conflict is one
    pairs: dict[str, bool] = Field(default_factory=dict)  # whether two wordings say the same, by `pair_key`
    split: tuple[str, ...] = ()  # claims that merge with no other, by `claim_key`
    reviewed: tuple[str, ...] = ()  # claims whose low score the reader has seen
    holds: dict[str, bool] = Field(default_factory=dict)  # whether the reader accepted or dismissed each of those

    @classmethod
    def load(cls, layout: Layout) -> "ClaimDecisions":
        path = folder(layout) / "decisions.json"
        return read_value(path, cls) if path.exists() else cls()

    def save(self, layout: Layout) -> None:
        write_value(folder(layout) / "decisions.json", self)


def folder(layout: Layout) -> Path:
    return layout.records / "claims"


def neighbours_file(layout: Layout, source_id: str) -> Path:
    return folder(layout) / "neighbours" / f"{source_id}.json"


def verdict_file(layout: Layout, conflict_id: str) -> Path:
    return folder(layout) / "verdicts" / f"{conflict_id.partition(':')[2]}.json"


def item_id(owner: str, key: str) -> str:
    """What `review` knows an item by. Its first part finds the source or the page."""
    return f"{digest(owner, length=6)}-{digest(key, length=4)}"


def owns(owner: str, item: str) -> bool:
    return item.startswith(f"{digest(owner, length=6)}-")


def claim_key(source_id: str, claim_id: str) -> str:
    return f"{source_id}/{claim_id}"


def pair_key(wording: str, other: str) -> str:
    return "/".join(sorted((wording, other)))
