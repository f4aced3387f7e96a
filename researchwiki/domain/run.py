"""What one writing command did. The log and the daily digest are rendered from these."""

from datetime import datetime, timedelta

from researchwiki.domain.base import Value


class Trouble(Value):
    subject: str
    message: str
    hint: str = ""


class Run(Value):
    id: str
    command: str
    started: datetime
    after: datetime | None = None  # the latest run's `order`, if the clock had not passed it
    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    troubles: tuple[Trouble, ...] = ()
    failed: bool = False  # it ended early, and its one trouble says why
    cost_usd: float = 0.0
    month_cost_usd: float = 0.0

    @property
    def order(self) -> datetime:
        """Later for a later run, even if the clock was put back."""
        return self.after + timedelta(microseconds=1) if self.after else self.started
