"""One search, from the request to its result. It calls no model, and writes nothing in the workspace."""

from __future__ import annotations

import json
import posixpath
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from researchwiki.errors import SourceUnavailable
from researchwiki.reports import Progress, no_progress
from researchwiki.search.cache import SearchCache
from researchwiki.search.excerpts import excerpt
from researchwiki.search.filters import is_filtered, passing, visible_to
from researchwiki.search.layers import LayerReader, fields_for
from researchwiki.search.lexical import Postings
from researchwiki.search.passage_choice import ScoredPassage
from researchwiki.search.query_result import (
    FLAGGED,
    AnswerEvidence,
    AnswerSentence,
    QueryResult,
    SearchPassage,
    SearchResult,
)
from researchwiki.search.question import MOST_TERMS, read_question
from researchwiki.search.refresh import Searchable, with_cache
from researchwiki.search.request import Request
from researchwiki.search.source_order import rank
from researchwiki.text.plain import count, one_line

if TYPE_CHECKING:
    from researchwiki.search.embedding.embedder import Embedder


_ANSWER_LENGTH = 500
_EMPTY = "The wiki is empty. Run `researchwiki ingest` for today's papers, or `researchwiki ingest 2210.03629` for one."
_NO_INDEX = "index.yaml is missing, so this comes from the pages. `researchwiki build` restores it."
_OPENING = 30  # characters by which a summary is found on its page


def search(root: Path, request: Request, progress: Progress = no_progress) -> QueryResult:
    """Safe to call from several threads, and during an ingest."""
    return with_cache(root, lambda wiki: search_in(wiki, request, progress), progress)


def search_in(wiki: Searchable, request: Request, progress: Progress) -> QueryResult:
    cache, text = wiki.cache, one_line(request.text)
    notes = [] if wiki.layout.index.exists() else [_NO_INDEX]
    if not cache.value(f"SELECT 1 FROM sources WHERE {visible_to(public=request.public)} LIMIT 1"):
        return QueryResult(request.text, notes=[*notes, _EMPTY])
    embedder = _embedder(wiki, request, notes, progress) if text else None
    cache.execute("BEGIN")  # one view of the cache, whatever an ingest stores meanwhile
    found = _ranked(cache, request, text, embedder, progress) if text else _listed(cache, request)
    cache.execute("COMMIT")
    flagged = [f"“{result.title}” has been {result.state}." for result in found.results if result.state in FLAGGED]
    return replace(found, notes=[*notes, *found.notes, *flagged])


def _embedder(wiki: Searchable, request: Request, notes: list[str], progress: Progress) -> Embedder | None:
    if request.lexical or not wiki.settings.embedding_model:
        reason = "as asked" if request.lexical else "because `search.embedding_model` is empty"
        notes.append(f"The search was lexical, {reason}.")
        return None
    from researchwiki.net.offline import is_offline
    from researchwiki.search.embedding.model_files import is_at_hand

    model, file = wiki.settings.embedding_model, wiki.settings.embedding_file
    if not is_at_hand(model, file) and (is_offline() or not request.patient):
        notes.append("The search was lexical: the embedding model is downloaded by the first query or ingest online.")
        return None
    from researchwiki.search.embedding.embedder import open_embedder
    from researchwiki.search.semantic import QUIET, fill_vectors

    try:
        embedder = open_embedder(model, file, progress)
    except SourceUnavailable as error:
        notes.append(f"The search was lexical. {error.message}")
        return None
    if embedder and (left := fill_vectors(wiki.cache, embedder, progress, None if request.patient else QUIET)):
        notes.append(f"The search was lexical for {count(left, 'source')} that the next ingest will embed.")
    return embedder


def _listed(cache: SearchCache, request: Request) -> QueryResult:
    owners = passing(cache, request.filters, public=request.public, newest_first=True)
    results = [_result(cache, owner, 0.0, []) for owner in owners[: request.limit]]
    return QueryResult(
        request.text,
        layers_read=["summary"],
        chars_read=sum(len(result.summary) for result in results),
        results=results,
        ranking="newest",
        total=len(owners),
        notes=[] if owners else ["No source passes these filters."],
    )


def _ranked(
    cache: SearchCache, request: Request, text: str, embedder: Embedder | None, progress: Progress
) -> QueryResult:
    visible = set(passing(cache, {}, public=request.public))
    if not request.public:
        visible.update(
            cache.column("SELECT owner FROM texts JOIN owners ON number = owner WHERE field = 'note' AND id GLOB '*:*'")
        )
    scope = visible
    if is_filtered(request.filters):
        scope = visible & {*passing(cache, request.filters, public=request.public and not request.readers_filters)}
    if not scope:
        return QueryResult(request.text, notes=["No source passes these filters."])
    postings = Postings(cache, visible)

    def is_known(name: str) -> bool:
        """A name that only private sources use is not for a public search."""
        return not request.public or any(postings.holding(field, [name]) for field in ("summary", "text"))

    question = read_question(text, cache, is_known)
    meaning = None
    if embedder:
        from researchwiki.search.semantic import Meaning

        meaning = Meaning(embedder, question.text, cache, scope, progress)
    ranking = rank(cache, postings, question, fields_for(request), scope, meaning)
    reading = LayerReader(cache, request, ranking, meaning).read()
    results = {
        owner: _result(cache, owner, ranking.scores[owner], reading.passages.get(owner, []))
        for owner in ranking.order[: request.limit]
    }
    found = QueryResult(
        request.text,
        layers_read=reading.layers,
        chars_read=reading.chars_read,
        results=list(results.values()),
        ranking="hybrid" if meaning else "lexical",
        total=len(ranking.order),
        concept_pages=[] if request.public else [_page_of(cache, owner) or "" for owner in question.concepts],
        notes=[f"Only the query's first {MOST_TERMS} terms were searched for."] if question.is_cut else [],
    )
    if reading.answer is None:
        return found
    owner = reading.answer.owner
    passage = results[owner].passages[reading.passages[owner].index(reading.answer)]
    quote = excerpt(passage.text, question.text, _ANSWER_LENGTH)
    sentence = AnswerSentence(quote, [AnswerEvidence(quote, passage.page, passage.link, results[owner].id)])
    return replace(found, answer=quote, sentences=[sentence], answered_by="quotation")


def _page_of(cache: SearchCache, owner: int) -> str | None:
    return cache.text("SELECT path FROM pages WHERE owner = ?", owner)


def _result(cache: SearchCache, owner: int, score: float, candidates: list[ScoredPassage]) -> SearchResult:
    entry_json, private = (cache.rows("SELECT entry, private FROM sources WHERE owner = ?", owner) or [("{}", True)])[0]
    entry, page = json.loads(entry_json), _page_of(cache, owner)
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
    return SearchPassage(passage.text, passage.page, link, kind, passage.section)
