"""Has a model word the answer, and search again where it must. Whatever goes wrong, the quotation stands."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from researchwiki.commands.drafting import open_models
from researchwiki.commands.query.inquiry import Inquiry, Reply
from researchwiki.commands.query.material import Excerpt, in_reading_order, is_confidential, within
from researchwiki.commands.query.model_list import list_with_model
from researchwiki.errors import ModelError
from researchwiki.reports import Progress
from researchwiki.search.paper_list import FindLeads
from researchwiki.search.query_result import FLAGGED, QueryResult
from researchwiki.search.request import Request
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.stores import reading
from researchwiki.text.plain import count

MORE_ROUNDS = 2  # how often a model may ask for more passages

_MOST_SOURCES = 5
_MOST_SENTENCES = 6
_WHOLE = 8  # of a source's passages; only the best quote of the later ones is shown
_NEXT_SOURCE = 3  # the second source's first passage comes after so many of the first's


def answer_with_model(
    root: Path,
    request: Request,
    found: QueryResult,
    writer: WriterName | None,
    max_cost: float | None,
    leads: FindLeads | None,
    progress: Progress,
) -> QueryResult:
    with reading(root) as stores:
        models = open_models(stores, writer, max_cost)
        if not (model := models.for_kind("answer")):
            return found
        inquiry = Inquiry(stores, models, model, request, leads, progress)
        try:
            found = worded(inquiry, found, request.limit)
        except ModelError as error:
            stands = "The list goes by words alone." if found.is_list else "The answer is a quotation."
            inquiry.notes.append(f"{stands if found.answer else ''} {error.message} {error.hint}".strip())
        return replace(
            found,
            notes=[*found.notes, *inquiry.notes],
            chars_read=max(found.chars_read, inquiry.chars_read),
            cost_usd=models.spent_usd,
            tasks=models.left,
        )


def worded(inquiry: Inquiry, found: QueryResult, limit: int) -> QueryResult:
    found = list_with_model(inquiry, found, limit) if found.is_list else _answered(inquiry, found)
    read_private = inquiry.material.is_unvouched and not inquiry.model.remote
    return replace(found, was_put_to_model=True, read_private=read_private)


def _answered(inquiry: Inquiry, found: QueryResult) -> QueryResult:
    name, notes, shown = inquiry.name, inquiry.notes, inquiry.search()
    quoted = {(item.source, item.link) for sentence in found.sentences for item in sentence.evidence}
    is_withheld = inquiry.model.remote and any(
        (result.id, passage.link) in quoted and is_confidential(result, passage)
        for result in found.results
        for passage in result.passages
    )
    if is_withheld and shown.answer is None:
        notes.append(f"Only what is private or your own answers this, so {name} was not asked.")
        return found
    if not (excerpts := within(_excerpts(inquiry, shown), inquiry.room)):
        notes.append(f"No source's own text was found to show, so {name} was not asked.")
        return found
    if is_withheld:
        notes.append(f"The best passage is private or your own, and {name} was not shown it.")
    reply = _last_reply(inquiry, excerpts)
    found = replace(found, layers_read=max(found.layers_read, shown.layers_read, key=len))
    if not reply.sentences and is_withheld:
        notes.append(f"The answer is a quotation, because {name} found none in the public sources.")
        return found
    if not reply.sentences:
        notes.append(f"{name} found no answer in these passages.")
        return replace(found, answer=None, sentences=[], answered_by=None, is_near=False)
    if not (passed := inquiry.checked(reply.sentences)):
        stands = "The answer is a quotation" if found.answer else "There is no answer"
        notes.append(f"{stands}, because nothing that {name} wrote passed the check.")
        return found
    if failed := len(reply.sentences) - len(passed):
        notes.append(f"Left out: {count(failed, 'sentence')} that failed the check.")
    cited = dict.fromkeys(item.source for sentence in passed for item in sentence.evidence)
    listed = {result.id for result in found.results}
    return replace(
        found,
        answer=" ".join(sentence.text for sentence in passed),
        sentences=passed,
        answered_by=name,
        is_near=False,
        false_premise=reply.false_premise,
        results=[*found.results, *(inquiry.material.results[source] for source in cited if source not in listed)],
    )


def _last_reply(inquiry: Inquiry, excerpts: Sequence[Excerpt]) -> Reply:
    """Asks until the model answers, gives up, has had its rounds or wishes for nothing new."""
    seen = {cited for excerpt in excerpts for cited in excerpt}
    rounds_left = MORE_ROUNDS
    while True:
        shown = in_reading_order(excerpts)
        reply = inquiry.ask(inquiry.prompts.system, shown, _MOST_SENTENCES, may_search=rounds_left > 0)
        if reply.sentences or not reply.wishes:
            return reply
        inquiry.notes.append(f"{inquiry.name} searched for: {'; '.join(wish.words for wish in reply.wishes)}")
        rows = zip_longest(*(_excerpts(inquiry, inquiry.search(wish)) for wish in reply.wishes))
        unseen = (excerpt for row in rows for excerpt in row if excerpt and not seen.issuperset(excerpt))
        if not (new := within(unseen, inquiry.room * 2 // 3)):
            return reply
        seen.update(cited for excerpt in new for cited in excerpt)
        excerpts, rounds_left = within([*new, *excerpts], inquiry.room), rounds_left - 1


def _excerpts(inquiry: Inquiry, found: QueryResult) -> list[Excerpt]:
    """Best first. The source of the best passage leads, and is the only retracted one that is shown."""
    best = next((item.source for sentence in found.sentences for item in sentence.evidence), None)
    results = [
        result
        for result in sorted(found.results, key=lambda result: result.id != best)
        if inquiry.model.may_see(result.id, private=result.private)
        and (result.state not in FLAGGED or result.id == best)
    ]
    places = [
        (
            (1 + at) * (1 + _NEXT_SOURCE * rank),
            inquiry.material.excerpt(result, passage, None if at < _WHOLE else passage.quote),
        )
        for rank, result in enumerate(results[:_MOST_SOURCES])
        for at, passage in enumerate(result.passages)
    ]
    return [excerpt for _, excerpt in sorted(places, key=lambda place: place[0])]
