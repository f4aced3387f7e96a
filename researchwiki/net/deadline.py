"""A time limit on a whole request. The HTTP libraries limit only each read, which a reply that trickles in passes."""

import socket
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, Self

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, PoolManager
from urllib3.connection import HTTPConnection

_current: ContextVar["Deadline | None"] = ContextVar("deadline", default=None)


class Overdue(Exception):
    """The request was broken off at its deadline."""


class Deadline:
    """Cuts the connections of its `with` block, which then raises Overdue.

    The time runs from the first connection, so waiting for one's turn does not count.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = min(seconds, threading.TIMEOUT_MAX)
        self._ends = 0.0
        self._sockets: list[socket.socket] = []
        self._finished = threading.Event()
        self._lock = threading.Lock()
        self._has_passed = False

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        _current.reset(self._token)
        with self._lock:
            self._finished.set()
            for own in self._sockets:
                own.close()
        # Also with no error, since a reply that states no length looks whole once it is cut.
        if self._has_passed and isinstance(error, Exception | None):
            raise Overdue from error

    def extend(self, seconds: float) -> None:
        """Never to more than the whole limit from now."""
        self._ends = min(self._ends + seconds, time.monotonic() + self._seconds)

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            if not self._sockets:
                self._ends = time.monotonic() + self._seconds
                threading.Thread(target=self._cut_when_due, daemon=True).start()
            # A handle of our own, since TLS takes over the library's.
            self._sockets.append(socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM))
            if self._has_passed:
                self._cut()

    def _cut_when_due(self) -> None:
        while (left := self._ends - time.monotonic()) > 0:
            if self._finished.wait(left):
                return
        with self._lock:
            if not self._finished.is_set():
                self._has_passed = True
                self._cut()

    def _cut(self) -> None:
        for own in self._sockets:
            with suppress(OSError):  # the server has closed it
                own.shutdown(socket.SHUT_RDWR)


def watch(connection: socket.socket) -> None:
    """Puts a connection under this thread's deadline."""
    if deadline := _current.get():
        deadline.watch(connection)


class DeadlineAdapter(HTTPAdapter):
    """Has `requests` put each connection that it uses under the deadline, direct or through a proxy."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        watch_pools(self.poolmanager, self.poolmanager.pool_classes_by_scheme)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        watch_pools(manager, manager.pool_classes_by_scheme)
        return manager


def watch_pools(manager: PoolManager, pools: dict[str, Any]) -> None:
    manager.pool_classes_by_scheme = {scheme: _watched(pool) for scheme, pool in pools.items()}


class _WatchedConnection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        watch(connection := super()._new_conn())
        return connection

    def putrequest(self, *arguments: Any, **options: Any) -> None:
        if self.sock:  # kept alive since an earlier request
            watch(self.sock)
        super().putrequest(*arguments, **options)


@cache
def _watched(pool: Any) -> type[HTTPConnectionPool]:
    if issubclass(pool.ConnectionCls, _WatchedConnection):
        return pool  # type: ignore[no-any-return]
    connection = type(pool.ConnectionCls.__name__, (_WatchedConnection, pool.ConnectionCls), {})
    return type(pool.__name__, (pool,), {"ConnectionCls": connection})
