"""Has a model word the answer from the passages that a search found. Whatever goes wrong, the quotation stands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from researchwiki.commands.drafting import Drafter, open_models
from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.errors import ModelError
from researchwiki.graph.concepts.explanations import Citation, CitedSentence
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import load_prompts
from researchwiki.render.citation import shown_snapshot
from researchwiki.reports import Progress
from researchwiki.search.layers import READERS_OWN
from researchwiki.search.query import search
from researchwiki.search.query_result import (
    FLAGGED,
    AnswerEvidence,
    AnswerSentence,
    QueryResult,
    SearchPassage,
    SearchResult,
)
from researchwiki.search.question import MOST_CHARACTERS
from researchwiki.search.request import Request
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.stores import Stores, reading
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import count, one_line

_MOST_SOURCES = 5


def answer_with_model(
    root: Path,
    request: Request,
    found: QueryResult,
    writer: WriterName | None,
    max_cost: float | None,
    progress: Progress,
) -> QueryResult:
    with reading(root) as stores:
        models = open_models(stores, writer, max_cost)
        if not (model := models.for_kind("answer")):
            return found
        name, quoted = model.settings.model, found.sentences[0].evidence[0]
        # A remote model has a search of its own, so that what it may not see takes the place of nothing that it may.
        shown = search(root, replace(request, public=True, readers_filters=True), progress) if model.remote else found
        is_withheld = model.remote and any(
            result.id == quoted.source and passage.link == quoted.link and _is_confidential(result, passage)
            for result in found.results
            for passage in result.passages
        )
        if is_withheld and shown.answer is None:
            return _noted(found, f"Only what is private or your own answers this, so {name} was not asked.")
        results = _best_results(shown, model)
        if not (links := _material(stores, results)):
            return _noted(found, f"No source's own text was found to show, so {name} was not asked.")
        progress(f"Asking {name}", 0, 0)
        # A critic, or the model that is asked after a refusal, may be remote although this one is not.
        private = not model.remote and _holds_unvouched_text(stores, results)
        drafter = Drafter(stores, models, model, {result.id: result.title for result in results}, private=private)
        question = one_line(found.query)[:MOST_CHARACTERS]
        try:
            sentences = drafter.draft("answer", load_prompts(root).answer, question, links)
        except ModelError as error:
            found = _noted(found, f"The answer is a quotation. {error.message} {error.hint}")
        else:
            if is_withheld and not sentences:
                found = _noted(found, f"The answer is a quotation, because {name} found none in the public sources.")
            else:
                found = _with_cited_results(_worded(found, sentences, links, name), results)
            if is_withheld:
                found = _noted(found, f"The best passage is private or your own, and {name} was not shown it.")
        return replace(found, notes=[*found.notes, *drafter.notes], cost_usd=models.spent_usd, tasks=models.left)


def _is_confidential(result: SearchResult, passage: SearchPassage) -> bool:
    return result.private or passage.kind in READERS_OWN


def _holds_unvouched_text(stores: Stores, results: Sequence[SearchResult]) -> bool:
    """With no Document, full text comes from a note in the vault."""
    library = stores.library

    def has_document(source_id: str) -> bool:
        source = library.source(source_id) if source_id in library else None
        return bool(source and all(library.has_document(source, snapshot) for snapshot in source.snapshots))

    return any(
        _is_confidential(result, passage) or (passage.kind == "text" and not has_document(result.id))
        for result in results
        for passage in result.passages
    )


def _with_cited_results(found: QueryResult, shown: Sequence[SearchResult]) -> QueryResult:
    cited = {item.source for sentence in found.sentences for item in sentence.evidence}
    cited -= {result.id for result in found.results}
    return replace(found, results=[*found.results, *(result for result in shown if result.id in cited)])


def _worded(
    found: QueryResult, sentences: list[CitedSentence], links: dict[Citation, str | None], by: str
) -> QueryResult:
    if not sentences:
        unanswered = replace(found, answer=None, sentences=[], answered_by=None)
        return _noted(unanswered, f"{by} found no answer in these passages.")
    passed = [
        AnswerSentence(
            sentence.text,
            [AnswerEvidence(c.evidence.quote, c.evidence.page, links[c], c.source) for c in sentence.citations],
        )
        for sentence in sentences
        if not sentence.reasons
    ]
    if not passed:
        return _noted(found, f"The answer is a quotation, because nothing that {by} wrote passed the check.")
    found = replace(found, answer=" ".join(sentence.text for sentence in passed), sentences=passed, answered_by=by)
    failed = len(sentences) - len(passed)
    return _noted(found, f"Left out: {count(failed, 'sentence')} that failed the check.") if failed else found


def _noted(found: QueryResult, note: str) -> QueryResult:
    return replace(found, notes=[*found.notes, note.strip()])


def _best_results(found: QueryResult, model: Model) -> list[SearchResult]:
    """The source of the best passage comes first."""
    best = next((item.source for sentence in found.sentences for item in sentence.evidence), None)
    results = [
        result
        for result in sorted(found.results, key=lambda result: result.id != best)
        if model.may_see(result.id, private=result.private) and (result.state not in FLAGGED or result.id == best)
    ]
    return results[:_MOST_SOURCES]


def _material(stores: Stores, results: Sequence[SearchResult]) -> dict[Citation, str | None]:
    """The quotes for the model, with their links."""
    return {
        Citation(source=result.id, evidence=evidence): link
        for result in results
        for passage in result.passages
        for evidence, link in _quotes(stores, result, passage)
    }


def _behind(stores: Stores, source_id: str, passage: SearchPassage) -> Iterator[tuple[Evidence, str | None]]:
    """A statement may be a model's. What a new sentence is checked against is always the source's own text."""
    record = stores.library.record(source_id) if source_id in stores.library else None
    source = record and stores.library.source(source_id)
    if not (record and source and (snapshot := shown_snapshot(source, record))):
        return
    block = (passage.link or "").partition("#^")[2] if passage.kind == "statement" else None
    evidence = [
        item
        for claim in record.claims
        if one_line(claim.text) in passage.text or any(item.block == block for item in claim.evidence)
        for item in claim.evidence
    ]
    if not evidence and block and (document := stores.library.document(source, snapshot)):
        # A concept's page quotes sentences that no statement cites.
        texts = (each for each in document.blocks if each.id == block)
        evidence = [item for each in texts for item in _cut(each.text, block, each.page, "")]
    for item in evidence or [item for claim in record.gist for item in claim.evidence]:
        yield item, f"{snapshot_uri(source, snapshot)}#^{item.block}"


def _quotes(stores: Stores, result: SearchResult, passage: SearchPassage) -> Iterator[tuple[Evidence, str | None]]:
    if passage.kind in ("summary", "statement"):
        return _behind(stores, result.id, passage)
    block, caption = (passage.link or "").partition("#^")[2], passage.section.rpartition(" > ")[2]
    return ((item, passage.link) for item in _cut(passage.text, block, passage.page, caption))


def _cut(text: str, block: str, page: int | None, caption: str) -> Iterator[Evidence]:
    """Into sentences, or into a table's rows."""
    header, *rows = text.split("\n")
    for quote in rows or [text[start:end] for start, end in sentence_ranges(text)]:
        evidence = Evidence(block=block, start=0, end=len(quote), quote=quote, page=page)
        yield evidence.replace(header=tuple(header.split(CELL_SEPARATOR)), caption=caption) if rows else evidence
