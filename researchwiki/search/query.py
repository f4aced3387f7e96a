"""Searches layer by layer, and stops at the first that holds all the query's words."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from researchwiki.reports import FoundPassage
from researchwiki.search.cache import open_search
from researchwiki.search.results import Depth, QueryResult, SearchResult
from researchwiki.settings.load import load_settings
from researchwiki.store.layout import Layout
from researchwiki.text.words import STOP_WORDS

_LAYERS = ("summary", "wiki", "highlights", "full")
_PASSAGES = 3


def query(root: Path, text: str, limit: int, depth: Depth) -> QueryResult:
    words = re.findall(r"[^\W_]+", text.lower())
    terms = [f'"{word}"' for word in [word for word in words if word not in STOP_WORDS] or words]
    with closing(open_search(Layout.of(root, load_settings(root).vault))) as database:
        if not database.execute("SELECT 1 FROM sources").fetchone():
            return QueryResult(text, None, [], 0, [], ["The wiki is empty. Run `researchwiki ingest` first."])
        layers: list[str] = []
        results: list[SearchResult] = []
        for layer in _LAYERS if depth == "auto" else (depth,):
            layers.append(layer)
            if terms and (results := _search(database, layer, " AND ".join(terms), limit)):
                break
        answer = results[0].passages[0].text if results else None
        if terms and not results:
            results = _search(database, layers[-1], " OR ".join(terms), limit)
    chars_read = sum(len(passage.text) for result in results for passage in result.passages)
    return QueryResult(text, answer, layers, chars_read, results)


def _search(database: sqlite3.Connection, layer: str, match: str, limit: int) -> list[SearchResult]:
    found: dict[str, SearchResult] = {}
    for source_id, text, page, link, rank in database.execute(
        "SELECT source, text, page, link, rank FROM texts WHERE texts MATCH ? AND layer = ? ORDER BY rank",
        (match, layer),
    ).fetchall():
        if source_id not in found and len(found) < limit:
            entry = json.loads(database.execute("SELECT entry FROM sources WHERE id = ?", (source_id,)).fetchone()[0])
            found[source_id] = SearchResult(
                source_id,
                entry.get("title", ""),
                entry.get("original_path"),
                round(-rank, 4),
                entry.get("summary", ""),
                entry.get("uri_source_page"),
                [],
            )
        if source_id in found and len(found[source_id].passages) < _PASSAGES:
            result = found[source_id]
            result.passages.append(FoundPassage(result.summary if layer == "summary" else text, page, link))
    return list(found.values())
