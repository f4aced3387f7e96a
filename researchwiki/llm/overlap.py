"""Lets work that must stay on one thread have several model calls under way.

A request with no stored reply is sent in the background, and the work that made it is cut short with `UnderWay`.
Done again once that call has ended, the work makes the same request and gets the reply, as it does with an agent's.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

from researchwiki.llm.task import Reply


class UnderWay(Exception):
    def __init__(self, call: Future[Reply]) -> None:
        self.call = call


class Overlap:
    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self._pool = pool
        self._calls: dict[str, Future[Reply]] = {}

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def reply(self, request: str, send: Callable[[], Reply]) -> Reply:
        if request in self._calls:
            return self._calls[request].result()  # a failure is raised here, and is not paid for twice
        self._calls[request] = self._pool.submit(send)
        raise UnderWay(self._calls[request])


_current: ContextVar[Overlap | None] = ContextVar("overlap", default=None)


def reply_to(request: str, send: Callable[[], Reply]) -> Reply:
    overlap = _current.get()
    return overlap.reply(request, send) if overlap else send()
