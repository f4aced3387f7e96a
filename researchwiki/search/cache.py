"""The FTS5 cache of each layer's text, brought up to the files before every query."""

import json
import re
import sqlite3
from collections.abc import Iterator

from researchwiki.store.database import open_cache, transaction
from researchwiki.store.index_reader import Entry, load_index
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamp
from researchwiki.vault.notes import decode

_SCHEMA = """
CREATE TABLE IF NOT EXISTS sources (id TEXT PRIMARY KEY, entry TEXT, stamp TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(
    text, source UNINDEXED, layer UNINDEXED, page UNINDEXED, link UNINDEXED, tokenize = 'porter unicode61')
"""
_FILES = {"wiki": "uri_source_page", "highlights": "uri_highlights", "full": "uri_full"}
_EVIDENCE = re.compile(r"\[\[[^\[\]|]*#\^([\w-]+)\|¶\]\]")
_PAGE = re.compile(r"^\*Page (\d+)\*$|#page=(\d+)")
_MARKUP = re.compile(r"\[\[[^\[\]]*\|(?:¶|p\d+)\]\]|\[p\d+\]\(\S*\)|\\(?=\W)|\*\*|^- | \^[\w-]+$")


def open_search(layout: Layout) -> sqlite3.Connection:
    database = open_cache(layout.cache / "search.sqlite", _SCHEMA)
    entries = load_index(layout.index)["sources"] if layout.index.exists() else []
    known = dict(database.execute("SELECT id, entry || stamp FROM sources"))
    with transaction(database):
        for entry in entries:
            stamps = " ".join(stamp(layout.vault / entry[key]) for key in _FILES.values() if entry.get(key))
            if (held := known.pop(entry["id"], None)) != json.dumps(entry) + stamps:
                if held:
                    database.execute("DELETE FROM texts WHERE source = ?", (entry["id"],))
                database.execute("REPLACE INTO sources VALUES (?, ?, ?)", (entry["id"], json.dumps(entry), stamps))
                database.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", _rows(layout, entry))
        for source_id in known:
            database.execute("DELETE FROM texts WHERE source = ?", (source_id,))
            database.execute("DELETE FROM sources WHERE id = ?", (source_id,))
    return database


def _rows(layout: Layout, entry: Entry) -> Iterator[tuple[str, str, str, int | None, str | None]]:
    about = [entry.get("title"), entry.get("summary"), entry.get("arxiv_id"), *(entry.get("authors") or ())]
    yield " ".join(map(str, filter(None, about))), entry["id"], "summary", None, entry.get("uri_source_page")
    for layer, key in _FILES.items():
        if not entry.get(key) or not (layout.vault / entry[key]).is_file():
            continue
        page = None
        for line in decode((layout.vault / entry[key]).read_bytes()).split("\n---\n", 1)[-1].splitlines():
            marker = _PAGE.search(line)
            page = int(marker[1] or marker[2]) if marker else page if layer == "full" else None
            if evidence := _EVIDENCE.search(line):
                link = f"{entry.get('uri_full')}#^{evidence[1]}"
            elif block := re.search(r" (\^[\w-]+)$", line):
                link = f"{entry[key]}#{block[1]}"
            elif layer == "wiki" and line.strip() and not line.startswith(("#", ">", "!", "*")):
                link = entry[key]
            else:
                continue
            yield _MARKUP.sub("", line).strip().encode(errors="replace").decode(), entry["id"], layer, page, link
