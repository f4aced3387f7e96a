"""What one writing command did. The log and the daily digest are rendered from these."""

from datetime import datetime

from researchwiki.domain.base import Value


class Trouble(Value):
    subject: str
    message: str
    hint: str = ""


class Run(Value):
    id: str
    command: str
    started: datetime
    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    troubles: tuple[Trouble, ...] = ()
    failed: bool = False  # it ended early, and its one trouble says why
    cost_usd: float = 0.0
    month_cost_usd: float = 0.0
