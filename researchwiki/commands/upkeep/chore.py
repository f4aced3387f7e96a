"""One piece of upkeep, and what every kind of it has to work with."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from researchwiki.errors import ResearchWikiError
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.reports import Progress
from researchwiki.store.stores import Stores

ASKED_FOR = 10.0  # the `care` of what the reader saved or asked for; any other page has 1 or a little more


def priority(care: float, behind: int, papers: int) -> float:
    """Grows with the share of a page that is new, and slowly with its size, so that no large page is always first."""
    return care * max(behind, 1) / math.sqrt(max(papers, behind, 1))


@dataclass(frozen=True)
class Upkeep:
    """The wiki is compiled before the chores are listed, and again after they ran."""

    stores: Stores
    models: Models
    run: str
    progress: Progress


@dataclass(frozen=True)
class Usage:
    """The most that a chore sends to one model and is likely to get back."""

    model: Model
    calls: int
    tokens_in: int
    tokens_out: int

    @property
    def cost_usd(self) -> float:
        return self.model.estimate(self.tokens_in, self.tokens_out).cost_usd


@dataclass(frozen=True)
class Chore:
    kind: str  # such as `explanation`
    name: str  # of the page that it is for, as the reader knows it
    behind: int  # papers that the page has not taken in
    care: float
    usage: Sequence[Usage]
    run: Callable[[], Sequence[str]]  # stores its work, and returns notes for the reader
    folder: str | None = None  # of its stored replies. An agent's tasks there that it no longer asks are dropped
    mark_behind: Callable[[], None] | None = None  # stores what its page needs to say so, whether or not it is run
    papers: int = 0  # all that the page is about, where a few more matter less the more it has
    overlaps: bool = False  # `run` stores nothing before its last reply, so it may be cut short and run again

    @property
    def priority(self) -> float:
        return priority(self.care, self.behind, self.papers)

    @property
    def tokens(self) -> int:
        return sum(each.tokens_in + each.tokens_out for each in self.usage)

    @property
    def cost_usd(self) -> float:
        return sum(each.cost_usd for each in self.usage)


def failing(kind: str, name: str, error: ResearchWikiError) -> Chore:
    """For a page that cannot even be planned, so that the reader hears of it and the others go on."""

    def run() -> Sequence[str]:
        raise error

    return Chore(kind, name, 0, ASKED_FOR, [], run)
