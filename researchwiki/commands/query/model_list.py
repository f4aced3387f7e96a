"""Has a model judge each source that may belong on a list, and say why it does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from researchwiki.commands.query.inquiry import Inquiry, Reply
from researchwiki.commands.query.material import Excerpt, in_reading_order, tokens_of, within
from researchwiki.graph.concepts.explanations import CitedSentence
from researchwiki.llm.faults import each_answered
from researchwiki.search.excerpts import ANSWER_LENGTH, excerpt
from researchwiki.search.query_result import QueryResult
from researchwiki.text.plain import count

_MOST_AT_ONCE = 20  # sources
_MOST_SEARCHES = 3
_MOST_TOKENS_EACH = 900

Candidates = Mapping[str, Sequence[Excerpt]]  # by source


def list_with_model(inquiry: Inquiry, found: QueryResult, limit: int) -> QueryResult:
    """Each candidate is judged once, and again only if a search of the model's finds more in it."""
    if not (candidates := _candidates(inquiry, inquiry.search(), limit)):
        inquiry.notes += [f"No source's own text was found to show, so {inquiry.name} was not asked."]
        return found
    replies = _judged(inquiry, candidates, may_search=True)
    if wishes := list(dict.fromkeys(wish for reply in replies for wish in reply.wishes))[:_MOST_SEARCHES]:
        inquiry.notes.append(f"{inquiry.name} searched for: {'; '.join(wish.words for wish in wishes)}")
        taken = {cited.source for reply in replies for sentence in reply.sentences for cited in sentence.citations}
        further: dict[str, list[Excerpt]] = {}
        for wish in wishes:
            for source, excerpts in _candidates(inquiry, inquiry.search(wish), limit).items():
                if source not in taken and (new := [e for e in excerpts if e not in candidates.get(source, ())]):
                    further.setdefault(source, []).extend(new)
        again = {source: [*new, *candidates.get(source, ())] for source, new in list(further.items())[:limit]}
        replies += _judged(inquiry, again, may_search=False)
    drafted = [_of_one_source(sentence) for reply in replies for sentence in reply.sentences]
    passed = {sentence.evidence[0].source: sentence for sentence in reversed(inquiry.checked(drafted))}
    read = inquiry.material.results
    failed = {sentence.citations[0].source for sentence in drafted if sentence.citations} - passed.keys()
    if failed:
        titles = "; ".join(result.title for result in read.values() if result.id in failed)
        inquiry.notes.append(f"Left out, because what {inquiry.name} wrote of them failed the check: {titles}")
    pairs = [(result, passed[result.id]) for result in read.values() if result.id in passed]
    if unseen := [pair for pair in zip(found.results, found.sentences, strict=True) if pair[0].id not in read]:
        inquiry.notes.append(f"{inquiry.name} was not shown {count(len(unseen), 'source')}, listed by words alone.")
    pairs += unseen
    results, sentences = [result for result, _ in pairs[:limit]], [sentence for _, sentence in pairs[:limit]]
    others = {result.id: result for result in (*read.values(), *found.in_passing) if result.id not in passed}
    return replace(
        found,
        answer="; ".join(result.title for result in results) or None,
        sentences=sentences,
        answered_by=inquiry.name if results else None,
        results=results,
        in_passing=list(others.values())[:limit],
        total=len(pairs) + found.total - len(found.results),
    )


def _of_one_source(sentence: CitedSentence) -> CitedSentence:
    """What is said of a source must rest on that source alone."""
    cited = sentence.citations
    return sentence.replace(citations=tuple(each for each in cited if each.source == cited[0].source))


def _candidates(inquiry: Inquiry, found: QueryResult, limit: int) -> dict[str, list[Excerpt]]:
    """A sentence comes with its neighbours."""
    return {
        result.id: [
            inquiry.material.excerpt(result, p, p.quote if "\n" in p.quote else excerpt(p.text, p.quote, ANSWER_LENGTH))
            for p in result.passages
        ]
        for result in [*found.results, *found.in_passing][:limit]
        if inquiry.model.may_see(result.id, private=result.private)
    }


def _judged(inquiry: Inquiry, candidates: Candidates, *, may_search: bool) -> list[Reply]:
    def ask(batch: Sequence[Excerpt]) -> Reply:
        shown = in_reading_order(batch)
        most = len({cited.source for cited in shown})
        return inquiry.ask(inquiry.prompts.list_system, shown, most, may_search=may_search)

    return each_answered(ask, _batches(candidates, inquiry.room))


def _batches(candidates: Candidates, room: int) -> Iterator[list[Excerpt]]:
    batch: list[Excerpt] = []
    sources = tokens = 0
    for excerpts in candidates.values():
        own = within(excerpts, min(room, _MOST_TOKENS_EACH)) or within(excerpts[:1], room)
        size = sum(map(tokens_of, own))
        if batch and (sources == _MOST_AT_ONCE or tokens + size > room):
            yield batch
            batch, sources, tokens = [], 0, 0
        batch, sources, tokens = [*batch, *own], sources + 1, tokens + size
    if batch:
        yield batch
