"""A source and its passages, as a query returns them."""

import json
import posixpath
from typing import Any

from researchwiki.search.cache import SearchCache
from researchwiki.search.passage_choice import ScoredPassage
from researchwiki.search.query_result import SearchPassage, SearchResult

_OPENING = 30  # characters by which a summary is found on its page


def page_of(cache: SearchCache, owner: int) -> str | None:
    return cache.text("SELECT path FROM pages WHERE owner = ?", owner)


def result_of(cache: SearchCache, owner: int, score: float, candidates: list[ScoredPassage]) -> SearchResult:
    entry_json, private = (cache.rows("SELECT entry, private FROM sources WHERE owner = ?", owner) or [("{}", True)])[0]
    entry, page = json.loads(entry_json), page_of(cache, owner)
    owner_id = cache.value("SELECT id FROM owners WHERE number = ?", owner)

    def value(key: str) -> str | None:
        return None if entry.get(key) is None else str(entry[key])

    return SearchResult(
        id=owner_id,
        title=value("title") or posixpath.basename(page or owner_id).removesuffix(".md"),
        original_path=value("original_path"),
        score=round(score, 4),
        summary=value("summary") or "",
        uri_source_page=page,
        passages=[_passage(cache, candidate, entry, page) for candidate in candidates],
        state=value("state"),
        published_date=value("published_date"),
        private=bool(private),
    )


def _passage(cache: SearchCache, candidate: ScoredPassage, entry: dict[str, Any], page: str | None) -> SearchPassage:
    field, passage = candidate.field, candidate.passage
    if field == "summary":
        # A summary is made of its page's statements, so it is linked to the evidence of the one that it opens with.
        stated = (s for s in cache.passages("statement", candidate.owner) if passage.text[:_OPENING] in s.text)
        passage = next(stated, passage)._replace(text=passage.text, section="")
    field = "text" if field == "raw_note" else field
    note = {"text": entry.get("uri_full"), "highlight": entry.get("uri_highlights")}.get(field, page)
    if passage.snapshot:
        note = posixpath.join(posixpath.dirname(str(entry.get("uri_full"))), f"{passage.snapshot}.md")
    link = f"{note}#^{passage.block}" if note and passage.block else note
    kind = "statement" if field == "concept" else field
    return SearchPassage(passage.text, passage.page, link, kind, passage.section, candidate.quote)
