"""How many calls a model has in flight: fewer once its server limits the rate, and slowly more again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from researchwiki.llm.faults import Fault


class CallSlots:
    def __init__(self, most: int) -> None:
        self.allowed = self._most = most
        self._taken = 0
        self._pauses = 0
        self._replies = 0  # since `allowed` last changed
        self._rounds_to_grow = 1
        self._changed = threading.Condition()

    @contextmanager
    def one(self) -> Iterator[None]:
        """For one request. A retry takes its turn anew, so that it too keeps to a lower number."""
        with self._changed:
            self._changed.wait_for(lambda: self._taken < self.allowed and not self._pauses)
            self._taken += 1
        try:
            yield
        except Fault as fault:
            if fault.cause == "rate_limited":
                self._halve()
            raise
        else:
            self._count_reply()
        finally:
            with self._changed:
                self._taken -= 1
                self._changed.notify_all()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No request starts during this block."""
        with self._changed:
            self._pauses += 1
        try:
            yield
        finally:
            with self._changed:
                self._pauses -= 1
                self._changed.notify_all()

    def _halve(self) -> None:
        with self._changed:
            fewer = max(1, self._taken // 2)
            if fewer < self.allowed:
                if self._replies or self.allowed == self._most:  # once for a burst of refusals
                    self._rounds_to_grow *= 2
                self.allowed = fewer
            self._replies = 0

    def _count_reply(self) -> None:
        with self._changed:
            self._replies += 1
            if self.allowed < self._most and self._replies >= self.allowed * self._rounds_to_grow:
                self.allowed += 1
                self._replies = 1
