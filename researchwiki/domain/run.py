"""What one writing command did, and how it fell short. The log, the digest and `status` are made from these."""

from datetime import datetime, timedelta
from typing import Literal

from researchwiki.domain.base import Value

Outcome = Literal["done", "partial", "failed", "interrupted", "killed"]  # exit status 0, 3, 1, 130 and none

DAILY = "daily"  # the job of the daily run


class Trouble(Value):
    subject: str
    message: str
    hint: str = ""
    place: str = ""  # a hash of a file's path, which tells it from others of its name
    public: "Trouble | None" = None  # the same in words that cannot name a private source, where there are such


class Run(Value):
    id: str
    command: str
    started: datetime
    after: datetime | None = None  # the latest run's `order`, if the clock had not passed it
    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    troubles: tuple[Trouble, ...] = ()
    failed: bool = False  # stored only by releases that had no `Failure`
    cost_usd: float = 0.0
    month_cost_usd: float = 0.0

    @property
    def order(self) -> datetime:
        """Later for a later run, even if the clock was put back."""
        return self.after + timedelta(microseconds=1) if self.after else self.started


class Failure(Value):
    """A run that did not do all that it was asked."""

    id: str
    command: str
    job: str  # the same for runs that were asked for the same work
    started: datetime
    outcome: Outcome = "failed"
    troubles: tuple[Trouble, ...] = ()
    stopped: bool = False  # it ended early, and its first trouble says why
    private: bool = False
    run: str | None = None  # the stored run that says what it changed
