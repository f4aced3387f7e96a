"""The cache that keeps a run's cost in step with what changed, and not with the size of the wiki.

Everything that an output is made from has a name, a *fact*, such as `source:<id>` or `page:<id>`. A stage that
sees a fact change touches it. Outputs that read a touched fact are made again, and then the list is cleared.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from researchwiki.store.database import open_cache, transaction
from researchwiki.store.layout import Layout

CATALOG_FILE = "catalog.sqlite"
EVERYTHING = "everything"  # a fact that every output reads

_SCHEMA = """
CREATE TABLE IF NOT EXISTS touched (fact TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS observed (fact TEXT PRIMARY KEY, fingerprint TEXT) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS sources (
    id TEXT PRIMARY KEY, stamp TEXT, month TEXT, added TEXT, ingested TEXT, changed TEXT, published TEXT, title TEXT,
    run TEXT, state TEXT, writer TEXT, held_back INTEGER, private INTEGER, chosen INTEGER, score REAL, due TEXT);
CREATE INDEX IF NOT EXISTS sources_by_day ON sources (added);
CREATE TABLE IF NOT EXISTS keys (key TEXT, source TEXT, PRIMARY KEY (key, source)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS keys_by_source ON keys (source);

CREATE TABLE IF NOT EXISTS entries (
    id TEXT PRIMARY KEY, ingested TEXT, added TEXT, private INTEGER, yaml TEXT, json TEXT);
CREATE TABLE IF NOT EXISTS raw_files (uri TEXT PRIMARY KEY, source TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS raw_files_by_source ON raw_files (source);
CREATE TABLE IF NOT EXISTS exported (id TEXT PRIMARY KEY, added TEXT, json TEXT);

CREATE TABLE IF NOT EXISTS pages (
    id TEXT PRIMARY KEY, path TEXT, target TEXT, stamp TEXT, rating REAL, read INTEGER, ticked TEXT, offers INTEGER);
CREATE TABLE IF NOT EXISTS page_facts (fact TEXT, page TEXT, PRIMARY KEY (fact, page)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS page_facts_by_page ON page_facts (page);
"""


class Catalog:
    def __init__(self, layout: Layout, *, wait_seconds: float = 60) -> None:
        self.database: sqlite3.Connection = open_cache(layout.cache / CATALOG_FILE, _SCHEMA, wait_seconds=wait_seconds)

    def close(self) -> None:
        self.database.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.database)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.database.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.database.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        row = self.database.execute(sql, values).fetchone()
        return row[0] if row else None

    def execute(self, sql: str, *values: object) -> None:
        self.database.execute(sql, values)

    def put(self, table: str, **row: object) -> None:
        self.execute(
            f"INSERT OR REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values()
        )

    def touch(self, facts: Iterable[str]) -> None:
        self.database.executemany("INSERT OR IGNORE INTO touched VALUES (?)", ((fact,) for fact in facts))

    def observe(self, fact: str, fingerprint: str) -> bool:
        """Touches a fact if its fingerprint is not the one last seen, and says whether it did."""
        if self.fingerprint(fact) == fingerprint:
            return False
        self.put("observed", fact=fact, fingerprint=fingerprint)
        self.touch([fact])
        return True

    def fingerprint(self, fact: str) -> str | None:
        found: str | None = self.value("SELECT fingerprint FROM observed WHERE fact = ?", fact)
        return found

    def is_touched(self, fact: str) -> bool:
        return bool(self.value("SELECT 1 FROM touched WHERE fact = ?", fact))

    def touched(self, *kinds: str) -> set[str]:
        """What follows the colon in the touched facts of these kinds."""
        return {
            fact.partition(":")[2]
            for kind in kinds
            for fact in self.column("SELECT fact FROM touched WHERE fact GLOB ?", f"{kind}:*")
        }

    def settle(self) -> None:
        self.execute("DELETE FROM touched")
