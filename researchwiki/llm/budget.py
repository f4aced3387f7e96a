"""Spending caps that hold while calls are in flight."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from researchwiki.errors import BudgetExceeded
from researchwiki.settings.schema import BudgetSettings


class Budget:
    def __init__(self, caps: BudgetSettings, spent_this_month: Callable[[], float]) -> None:
        self.spent_usd = 0.0
        self._caps = caps
        self._read_month = spent_this_month
        self._before_this_run: float | None = None
        self._in_doubt = 0.0
        self._reservations: list[float] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, worst_usd: float) -> Iterator[None]:
        """Sets aside the most that a call can cost, waiting if only other calls' reservations are in the way."""
        with self._changed:
            while worst_usd and sum(self._reservations) + worst_usd > self._room_for(worst_usd):
                self._changed.wait()
            self._reservations.append(worst_usd)
        try:
            yield
        finally:
            with self._changed:
                self._reservations.remove(worst_usd)
                self._changed.notify_all()

    def charge(self, usd: float) -> None:
        with self._changed:
            self.spent_usd += usd

    def doubt(self, usd: float) -> None:
        """Counts against this run's caps a request for a batch, whose cost is known only when it is collected."""
        with self._changed:
            self._in_doubt += usd

    def _room_for(self, worst_usd: float) -> float:
        if self._before_this_run is None:
            self._before_this_run = self._read_month()
        run = self.spent_usd + self._in_doubt
        month = self._before_this_run + run
        if worst_usd > self._caps.month_usd - month:
            raise BudgetExceeded(
                _explain("this month's", self._caps.month_usd, month, worst_usd),
                "Raise `budget.month_usd` in config/settings.yaml, or wait for next month.",
            )
        if worst_usd > self._caps.run_usd - run:
            raise BudgetExceeded(
                _explain("this run's", self._caps.run_usd, run, worst_usd),
                "Run again, or raise the cap with --max-cost or `budget.run_usd` in config/settings.yaml.",
            )
        return min(self._caps.month_usd - month, self._caps.run_usd - run)


def _explain(whose: str, cap: float, used: float, worst: float) -> str:
    return (
        f"The model was not asked: {used:.2f} USD of {whose} cap of {cap:g} USD is used, "
        f"and the call could cost {worst:.2f} USD."
    )
