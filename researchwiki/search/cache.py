"""The search cache: a row for each source or page, and for each of its texts an FTS5 row and the passages."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from researchwiki.hashing import digest
from researchwiki.search.index_terms import terms_of
from researchwiki.store.cache_owner import claim_cache
from researchwiki.store.database import Cache
from researchwiki.store.layout import workspace_cache

# `concept` holds the statements of a concept's page or of the synthesis, and `statement` those of a source's page.
# `text` is read from a Document. Where there is none, `raw_note` is read from the vault, and may have been typed into.
Field = Literal["summary", "concept", "statement", "note", "highlight", "text", "raw_note"]
READERS_OWN: tuple[Field, ...] = ("note", "highlight")

# Raise this when the same files give other rows, terms or passages. The next search then indexes all again.
REVISION = 7

# The FTS5 tables keep no copy of the text, and are fed terms that are stemmed already.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS owners (number INTEGER PRIMARY KEY, id TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS sources (
    owner INTEGER PRIMARY KEY, private INTEGER, snapshot TEXT, page TEXT, origin TEXT, author TEXT, tag TEXT,
    category TEXT, publication TEXT, published TEXT, added TEXT, relevance REAL, generated INTEGER, entry TEXT);
CREATE INDEX IF NOT EXISTS sources_by_privacy ON sources (private);
CREATE INDEX IF NOT EXISTS sources_by_snapshot ON sources (snapshot);
CREATE INDEX IF NOT EXISTS sources_by_page ON sources (page);
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, id TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_id ON files (id);
CREATE TABLE IF NOT EXISTS pages (owner INTEGER PRIMARY KEY, path TEXT, rating REAL, read INTEGER, page_tag TEXT);
CREATE TABLE IF NOT EXISTS names (
    kind TEXT, name TEXT, owner INTEGER, PRIMARY KEY (kind, name, owner)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS names_by_owner ON names (owner);
CREATE TABLE IF NOT EXISTS texts (
    field TEXT, owner INTEGER, edition TEXT, terms BLOB, passages BLOB, PRIMARY KEY (field, owner));
CREATE TABLE IF NOT EXISTS vectors (owner INTEGER PRIMARY KEY, model TEXT, vector BLOB);
CREATE INDEX IF NOT EXISTS vectors_by_model ON vectors (model);
""" + "".join(
    f"CREATE VIRTUAL TABLE IF NOT EXISTS {field}_index USING "
    """fts5(terms, content='', tokenize="ascii tokenchars '.+#'");"""
    for field in get_args(Field)
)


class CachedPassage(NamedTuple):
    text: str
    section: str = ""
    page: int | None = None
    snapshot: str = ""  # the name of the note under `raw/` that a statement cites
    block: str = ""


def cache_file(root: Path) -> Path:
    return workspace_cache(root) / "search.sqlite"


class SearchCache(Cache):
    def __init__(self, root: Path) -> None:
        claim_cache(root)
        super().__init__(cache_file(root), _SCHEMA, REVISION)

    def fact(self, name: str) -> str | None:
        return self.text("SELECT value FROM facts WHERE name = ?", name)

    def owner(self, owner_id: str) -> int:
        self.execute("INSERT OR IGNORE INTO owners (id) VALUES (?)", owner_id)
        return int(self.value("SELECT number FROM owners WHERE id = ?", owner_id))

    def put_names(self, kind: str, owner: int, names: Sequence[str]) -> None:
        self.execute("DELETE FROM names WHERE owner = ? AND +kind = ?", owner, kind)
        for name in filter(None, names):
            self.put("names", kind=kind, name=name, owner=owner)

    def unembedded(self, model: str) -> list[int]:
        return self.column(
            "SELECT owner FROM sources INDEXED BY sources_by_privacy "
            "WHERE owner NOT IN (SELECT owner FROM vectors WHERE model = ?)",
            model,
        )

    def edition(self, field: Field, owner: int) -> str | None:
        return self.text("SELECT edition FROM texts WHERE field = ? AND owner = ?", field, owner)

    def put_text(self, field: Field, owner: int, passages: Sequence[CachedPassage], edition: str = "") -> None:
        """Replaces one text. `edition` tells this version from others, and is by default its hash."""
        stored = json.dumps(passages)
        edition = edition or digest(stored)
        if (held := self.edition(field, owner)) == edition:
            return
        if held is not None:
            self.execute(
                f"INSERT INTO {field}_index ({field}_index, rowid, terms) VALUES ('delete', ?, ?)",
                owner,
                _indexed(self.terms(field, owner)),
            )
            self.execute("DELETE FROM texts WHERE field = ? AND owner = ?", field, owner)
        if passages:
            headings = {section: " ".join(terms_of(section)) for section in {p.section for p in passages}}
            lines = [f" {headings[p.section]} \t {' '.join(terms_of(p.text))} " for p in passages]
            self.execute(f"INSERT INTO {field}_index (rowid, terms) VALUES (?, ?)", owner, _indexed(lines))
            packed = {"terms": _pack("\n".join(lines)), "passages": _pack(stored)}
            self.put("texts", field=field, owner=owner, edition=edition, **packed)

    def terms(self, field: Field, owner: int) -> list[str]:
        """A line for each passage: the terms of its section, a tab, and its own, each between spaces."""
        packed = self.value("SELECT terms FROM texts WHERE field = ? AND owner = ?", field, owner)
        return _unpack(packed).split("\n") if packed else []

    def passages(self, field: Field, owner: int) -> list[CachedPassage]:
        packed = self.value("SELECT passages FROM texts WHERE field = ? AND owner = ?", field, owner)
        return [CachedPassage(*fields) for fields in json.loads(_unpack(packed))] if packed else []


def _indexed(lines: Sequence[str]) -> str:
    """A heading counts once, and not for each passage under it."""
    parts, last = [], ""
    for line in lines:
        section, _, own = line.partition("\t")
        parts.append(own if section == last else line)
        last = section
    return "".join(parts)


def _pack(text: str) -> bytes:
    return zlib.compress(text.encode(), 1)


def _unpack(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
