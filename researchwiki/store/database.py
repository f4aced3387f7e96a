"""SQLite caches. Each can be deleted at any time, and is made again from the workspace's files."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from researchwiki.hashing import digest

_MEMORY_KB = 64_000  # at most; with SQLite's 2 MB, a large wiki reads the same pages again and again
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

CacheUnusable = sqlite3.OperationalError  # as on a full or read-only disk


class Cache:
    """One connection, for one thread."""

    def __init__(self, path: Path, schema: str, revision: int, *, wait_seconds: float = 60) -> None:
        self.database = _connect(path, schema, revision, wait_seconds)

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction it joins that one."""
        if self.database.in_transaction:
            yield
            return
        self.database.execute("BEGIN IMMEDIATE")
        with self.database:
            yield

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.database.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.database.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        row = self.database.execute(sql, values).fetchone()
        return row[0] if row else None

    def text(self, sql: str, *values: object) -> str | None:
        found: str | None = self.value(sql, *values)
        return found

    def execute(self, sql: str, *values: object) -> None:
        self.database.execute(sql, values)

    def put(self, table: str, **row: object) -> None:
        self.execute(f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())


def _connect(path: Path, schema: str, revision: int, wait_seconds: float) -> sqlite3.Connection:
    """Opens a cache, emptied first if it is damaged or has another schema, or another revision of what goes into it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    version = int(digest(schema, str(revision), length=7), 16)
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    try:
        database.execute("SELECT 1 FROM sqlite_master").fetchall()  # the version alone may survive damage
        found = database.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        found = None
    if found not in (0, version):
        database.close()
        discard_cache(path)
        database = sqlite3.connect(path, timeout=60, isolation_level=None)
    if found != version:
        database.executescript(
            f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT"
        )
    database.executescript(f"PRAGMA synchronous = NORMAL; PRAGMA cache_size = -{_MEMORY_KB}")
    database.execute(f"PRAGMA busy_timeout = {int(wait_seconds * 1000)}")
    return database


def discard_cache(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED


def is_busy(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
