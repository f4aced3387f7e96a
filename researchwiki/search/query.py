"""One search, from the request to its result. It calls no model, and writes nothing in the workspace."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache as once
from pathlib import Path
from typing import TYPE_CHECKING

from researchwiki.errors import SourceUnavailable
from researchwiki.report_parts import Progress, no_progress
from researchwiki.search.cache import SearchCache
from researchwiki.search.excerpts import ANSWER_LENGTH, excerpt
from researchwiki.search.filters import is_filtered, passing, visible_to
from researchwiki.search.layers import LayerReader, LayersRead, fields_for
from researchwiki.search.lexical import Postings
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
from researchwiki.search.request import LIST_LIMIT, Request
from researchwiki.search.results import page_of, result_of
from researchwiki.search.source_order import Ranking, rank
from researchwiki.text.plain import count, one_line

if TYPE_CHECKING:
    from researchwiki.search.embedding.embedder import Embedder
    from researchwiki.search.embedding.reranker import Reranker
    from researchwiki.search.paper_list import FindLeads, PaperList


NONE_PASSES = "No source passes these filters."
_SHOWN_WHOLE = 1_000  # characters; the fact is often in the sentence after those that hold the question's words
_EMPTY = "The wiki is empty. Run `researchwiki ingest` for today's papers, or `researchwiki ingest 2210.03629` for one."
_NO_INDEX = "index.yaml is missing, so this comes from the pages. `researchwiki build` restores it."


def search(
    root: Path, request: Request, progress: Progress = no_progress, leads: FindLeads | None = None
) -> QueryResult:
    """Safe to call from several threads, and during an ingest."""
    return with_cache(root, lambda wiki: search_in(wiki, request, progress, leads), progress)


def search_in(wiki: Searchable, request: Request, progress: Progress, leads: FindLeads | None = None) -> QueryResult:
    cache, text = wiki.cache, one_line(request.text)
    notes = [] if wiki.layout.index.exists() else [_NO_INDEX]
    if not cache.value(f"SELECT 1 FROM sources WHERE {visible_to(public=request.public)} LIMIT 1"):
        return QueryResult(request.text, notes=[*notes, _EMPTY])
    embedder = embedder_for(wiki, request, notes, progress) if text else None
    reranker = once(lambda: _reranker(wiki, request, notes, progress))
    cache.execute("BEGIN")  # one view of the cache, whatever an ingest stores meanwhile
    found = _ranked(cache, request, text, embedder, reranker, leads, progress) if text else _listed(cache, request)
    cache.execute("COMMIT")
    flagged = [f"“{result.title}” has been {result.state}." for result in found.results if result.state in FLAGGED]
    return replace(found, notes=[*notes, *found.notes, *flagged])


def generated_matches(wiki: Searchable, request: Request) -> list[SearchResult]:
    """What another tool's model wrote on the subject. It is listed after the sources, and is no part of an answer."""
    if not request.text.strip() or request.wants_a_list or not passing(wiki.cache, {}, public=False, generated=True):
        return []
    found = search_in(wiki, replace(request, generated=True, lexical=True, depth="wiki"), no_progress)
    results = found.results if found.answer or is_filtered(request.filters) else []
    return [
        replace(
            result, passages=[replace(p, kind="generated") if p.kind == "statement" else p for p in result.passages]
        )
        for result in results
        if result.passages
    ]


def embedder_for(wiki: Searchable, request: Request, notes: list[str], progress: Progress) -> Embedder | None:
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


def _reranker(wiki: Searchable, request: Request, notes: list[str], progress: Progress) -> Reranker | None:
    model, file = wiki.settings.reranker_model, wiki.settings.reranker_file
    if request.lexical or not model:
        return None
    from researchwiki.net.offline import is_offline
    from researchwiki.search.embedding.model_files import is_at_hand

    if not is_at_hand(model, file) and (is_offline() or not request.patient):
        notes.append(
            "Passages were not reranked: the reranker is downloaded by the first question that `query` gets online."
        )
        return None
    from researchwiki.search.embedding.reranker import open_reranker

    return open_reranker(model, file, notes, progress)


def _listed(cache: SearchCache, request: Request) -> QueryResult:
    owners = passing(cache, request.filters, public=request.public, newest_first=True, generated=None)
    results = [result_of(cache, owner, 0.0, []) for owner in owners[: request.limit]]
    return QueryResult(
        request.text,
        layers_read=["summary"],
        chars_read=sum(len(result.summary) for result in results),
        results=results,
        ranking="newest",
        total=len(owners),
        notes=[] if owners else [NONE_PASSES],
    )


def _ranked(
    cache: SearchCache,
    request: Request,
    text: str,
    embedder: Embedder | None,
    reranker: Callable[[], Reranker | None],
    leads: FindLeads | None,
    progress: Progress,
) -> QueryResult:
    visible = set(passing(cache, {}, public=request.public, generated=request.generated))
    if not (request.public or request.generated):
        visible.update(
            cache.column("SELECT owner FROM texts JOIN owners ON number = owner WHERE field = 'note' AND id GLOB '*:*'")
        )
    scope = visible
    if is_filtered(request.filters):
        is_public = request.public and not request.readers_filters
        scope = visible & {*passing(cache, request.filters, public=is_public, generated=request.generated)}
    if not scope:
        return QueryResult(request.text, notes=[NONE_PASSES])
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
    ranking = ranking.holding_every_term() if request.every_word else ranking
    found = QueryResult(
        request.text,
        ranking="hybrid" if meaning else "lexical",
        total=len(ranking.order),
        concept_pages=[] if request.public else [page_of(cache, owner) or "" for owner in question.concepts],
        notes=[f"Only the query's first {MOST_TERMS} terms were searched for."] if question.is_cut else [],
    )
    if request.wants_a_list:
        from researchwiki.search.paper_list import PaperLister

        lister = PaperLister(cache, postings, ranking, fields_for(request), scope)
        return _with_list(cache, found, request, ranking, lister.find(max(request.limit, LIST_LIMIT), leads))
    return _with_answer(cache, found, request, ranking, LayerReader(cache, request, ranking, meaning, reranker).read())


def _with_answer(
    cache: SearchCache, found: QueryResult, request: Request, ranking: Ranking, reading: LayersRead
) -> QueryResult:
    order, answer = ranking.order[: request.limit], reading.answer
    scores = [ranking.scores[owner] for owner in order]
    if answer and answer.quote and ranking.question.asks:
        order.sort(key=lambda owner: owner != answer.owner)
    results = [
        result_of(cache, owner, score, reading.passages.get(owner, []))
        for owner, score in zip(order, scores, strict=True)
    ]
    found = replace(found, layers_read=reading.layers, chars_read=reading.chars_read, results=results)
    if answer is None:
        notes = [f"The nearest source never names {' or '.join(reading.unnamed)}."] if reading.unnamed else []
        return replace(found, is_near=reading.is_near, notes=[*found.notes, *notes])
    result = results[order.index(answer.owner)]
    passage = result.passages[reading.passages[answer.owner].index(answer)]
    if passage.quote and len(passage.text) <= _SHOWN_WHOLE:
        passage = replace(passage, quote=passage.text)
    sentence = _quotation(result, passage, ranking.question.text)
    return replace(found, answer=sentence.text, sentences=[sentence], answered_by="quotation")


def _with_list(
    cache: SearchCache, found: QueryResult, request: Request, ranking: Ranking, papers: PaperList
) -> QueryResult:
    listed, in_passing = (
        [result_of(cache, owner, ranking.scores.get(owner, 0), quotes) for owner, quotes in part.items()][
            : request.limit
        ]
        for part in (papers.listed, papers.in_passing)
    )
    notes = [f"The list starts from the sources that mention {papers.subject}."] if papers.subject.needs else []
    if left := papers.unread + len(papers.listed) - len(listed):
        notes.append(f"{count(left, 'more source')} may belong on it. Raise --limit, or narrow it with a filter.")
    return replace(
        found,
        is_list=True,
        answer="; ".join(result.title for result in listed) or None,
        sentences=[_quotation(result, result.passages[0], "") for result in listed],
        answered_by="quotation" if listed else None,
        results=listed,
        in_passing=in_passing,
        total=len(papers.listed) + papers.unread,
        layers_read=[layer for layer in ("summary", "wiki", "full") if request.depth == "auto"] or [request.depth],
        chars_read=papers.chars_read,
        notes=[*found.notes, *notes],
    )


def _quotation(result: SearchResult, passage: SearchPassage, question: str) -> AnswerSentence:
    quote = passage.quote or excerpt(passage.text, question, ANSWER_LENGTH)
    return AnswerSentence(quote, [AnswerEvidence(quote, passage.page, passage.link, result.id)])
