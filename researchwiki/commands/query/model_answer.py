"""Has a model word the answer from the passages that a search found. Whatever goes wrong, the quotation stands."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from researchwiki.commands.drafting import Drafter, open_models
from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.errors import ModelError
from researchwiki.graph.concepts.explanations import Citation, CitedSentence
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import load_prompts
from researchwiki.reports import Progress
from researchwiki.search.query_result import (
    FLAGGED,
    AnswerEvidence,
    AnswerSentence,
    QueryResult,
    SearchPassage,
    SearchResult,
)
from researchwiki.search.question import MOST_CHARACTERS
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.stores import Stores, reading
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import count, one_line

_MOST_SOURCES = 5
_READERS_OWN = ("note", "highlight")


def answer_with_model(
    root: Path, found: QueryResult, writer: WriterName | None, max_cost: float | None, progress: Progress
) -> QueryResult:
    with reading(root) as stores:
        models = open_models(stores, writer, max_cost)
        if not (model := models.for_kind("answer")):
            return found
        links = _material(stores, found, model)
        quoted = found.sentences[0].evidence[0]
        if not any(cited.source == quoted.source and link == quoted.link for cited, link in links.items()):
            return _noted(found, f"The best passage is private or your own, so {model.settings.model} was not asked.")
        progress(f"Asking {model.settings.model}", 0, 0)
        drafter = Drafter(stores, models, model, {result.id: result.title for result in found.results})
        question = one_line(found.query)[:MOST_CHARACTERS]
        try:
            sentences = drafter.draft("answer", load_prompts(root).answer, question, links)
        except ModelError as error:
            found = _noted(found, f"The answer is a quotation. {error.message} {error.hint}")
        else:
            found = _worded(found, sentences, links, model.settings.model)
        return replace(found, notes=[*found.notes, *drafter.notes], cost_usd=models.spent_usd, tasks=models.left)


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


def _material(stores: Stores, found: QueryResult, model: Model) -> dict[Citation, str | None]:
    """The quotes that the model may see, with their links. The source of the best passage comes first."""
    best = found.sentences[0].evidence[0].source
    results = sorted(found.results, key=lambda result: result.id != best)[:_MOST_SOURCES]
    links: dict[Citation, str | None] = {}
    for result in results:
        if not model.may_see(result.id, private=result.private) or (result.state in FLAGGED and result.id != best):
            continue
        for passage in result.passages:
            if not (model.remote and passage.kind in _READERS_OWN):
                links |= {Citation(source=result.id, evidence=e): link for e, link in _quotes(stores, result, passage)}
    return links


def _quotes(stores: Stores, result: SearchResult, passage: SearchPassage) -> Iterator[tuple[Evidence, str | None]]:
    note, _, block = (passage.link or "").partition("#^")
    if passage.kind in ("summary", "statement"):
        # A statement may be a model's. What a new sentence is checked against is always the source's own text.
        record = stores.library.record(result.id) if result.id in stores.library else None
        for claim in record.claims if record and block else ():
            cited = [item.block for item in claim.evidence]
            if one_line(claim.text) in passage.text or (passage.kind == "statement" and block in cited):
                yield from ((item, f"{note}#^{item.block}") for item in claim.evidence)
        return
    header, *rows = passage.text.split("\n")
    texts = rows or [passage.text[start:end] for start, end in sentence_ranges(passage.text)]
    for text in texts:
        evidence = Evidence(block=block, start=0, end=len(text), quote=text, page=passage.page)
        if rows:
            caption = passage.section.rpartition(" > ")[2]
            evidence = evidence.replace(header=tuple(header.split(CELL_SEPARATOR)), caption=caption)
        yield evidence, passage.link
