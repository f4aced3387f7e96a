"""An index of the sources' full texts, by which a new name is found in old papers without reading them.

It holds hashes of words, so it keeps no text. Entries of a text that is gone stay, and lead to no block.
"""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from researchwiki.domain.document import Document
from researchwiki.graph.concepts.name_phrases import GAP, forms_of
from researchwiki.hashing import digest
from researchwiki.store.catalog import Catalog
from researchwiki.text.sections import block_roles

_UNREAD = ("references", "boilerplate")
_BACKGROUND = ("introduction", "related_work", "conclusion", "discussion", "limits")
_EVERY_ROW = (0, 2**62)


class Hit(NamedTuple):
    source: str
    block: str
    page: int | None
    own: bool  # the block tells of the paper's own work, and not of its background


def indexed_text(catalog: Catalog, source_id: str) -> str | None:
    return catalog.text("SELECT text_sha256 FROM texts WHERE source = ?", source_id)


def forget_text(catalog: Catalog, source_id: str) -> None:
    for rows in catalog.rows("DELETE FROM texts WHERE source = ? RETURNING first, last", source_id):
        catalog.execute("DELETE FROM text_blocks WHERE id BETWEEN ? AND ?", *rows)


def index_text(catalog: Catalog, source_id: str, document: Document) -> set[str]:
    """Returns the text's words, in both forms."""
    roles = block_roles(document.blocks)
    rows: list[int] = []
    words: set[str] = set()
    for block in document.blocks:
        if roles[block.id] in _UNREAD or block.kind in ("front", "heading", "equation", "listing"):
            continue
        plain, cased = forms_of(block.text)
        words.update(plain, cased)
        own = roles[block.id] not in _BACKGROUND
        sql = "INSERT INTO text_blocks (source, block, page, own) VALUES (?, ?, ?, ?) RETURNING id"
        rows += catalog.column(sql, source_id, block.id, block.page, own)
        sql = "INSERT INTO text_words (rowid, plain, cased) VALUES (?, ?, ?)"
        catalog.execute(sql, rows[-1], _hashed(plain), _hashed(cased))
    first, last = (rows[0], rows[-1]) if rows else (0, 0)
    catalog.put("texts", source=source_id, text_sha256=document.text_sha256, first=first, last=last)
    return words


def hits(catalog: Catalog, phrase: str, source_id: str | None = None) -> list[Hit]:
    """The blocks that have the phrase, in one source or in all, source by source in reading order."""
    spans = catalog.rows("SELECT first, last FROM texts WHERE source = ?", source_id) if source_id else [_EVERY_ROW]
    query = f'{"plain" if phrase == phrase.lower() else "cased"}: "{_hashed(phrase.split())}"'
    sql = (
        "SELECT source, block, page, own FROM text_words CROSS JOIN text_blocks ON id = text_words.rowid "
        "WHERE text_words MATCH ? AND text_words.rowid BETWEEN ? AND ? ORDER BY text_words.rowid"
    )
    return [Hit(*row) for span in spans for row in catalog.rows(sql, query, *span)]


def _hashed(words: list[str]) -> str:
    runs = groupby(words, GAP.__eq__)
    return " ".join(_hash(word) for is_gap, run in runs for word in ([GAP] if is_gap else run))


@lru_cache(maxsize=100_000)
def _hash(word: str) -> str:
    return digest(word, length=10)
