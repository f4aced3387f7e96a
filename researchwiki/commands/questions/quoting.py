"""Turns what a search or a model gave into the sentences that a standing question keeps."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache

from researchwiki.commands.query.material import is_confidential
from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Source
from researchwiki.domain.standing_question import Quote, Sentence, StandingQuestion
from researchwiki.reports import FoundPassage
from researchwiki.search.excerpts import excerpt
from researchwiki.search.query_result import QueryResult, SearchResult
from researchwiki.store.standing_questions import source_flags
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.plain import one_line

_PASSAGE_LENGTH = 400
_NEAREST = 5  # sources


class Quoter:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._passages = cache(self._read_passages)

    def answered(self, question: StandingQuestion, found: QueryResult) -> StandingQuestion:
        """With `found` as its whole answer."""
        model = None if found.answered_by == "quotation" else found.answered_by
        return question.replace(
            sentences=self.sentences(found),
            nearest=() if model or found.is_list else self.nearest(question.text, found.results),
            model=model,
            false_premise=found.false_premise,
            layers=tuple(found.layers_read),
            is_due=False,
        )

    def sentences(self, found: QueryResult) -> tuple[Sentence, ...]:
        results = {result.id: result for result in found.results}
        sentences = []
        for sentence in found.sentences:
            cited = [(results[item.source], item) for item in sentence.evidence]
            quotes = tuple(self.quote(result, item) for result, item in cited)
            is_theirs = found.answered_by == "quotation" or found.is_list
            is_theirs &= any(not self._is_of_source(result, item) for result, item in cited)
            sentences.append(Sentence(text=sentence.text, quotes=quotes, confidential=found.read_private or is_theirs))
        return tuple(sentences)

    def nearest(self, question: str, results: Sequence[SearchResult]) -> tuple[Sentence, ...]:
        """They are shown on the page, and nowhere else."""
        shown = []
        for result in results[:_NEAREST]:
            for passage in result.passages:
                text = excerpt(passage.quote or passage.text, question, _PASSAGE_LENGTH)
                quote = self.quote(result, FoundPassage(text, passage.page, passage.link), anchor=False)
                shown.append(Sentence(text=text, quotes=(quote,), kind=passage.kind, confidential=True))
        return tuple(shown)

    def quote(self, result: SearchResult, found: FoundPassage, *, anchor: bool = True) -> Quote:
        """A whole sentence or row gets its box, and its table's header."""
        note, _, block = (found.link or "").partition("#^")
        snapshot = posixpath.basename(note).removesuffix(".md")
        evidence = self._passages(result.id, snapshot).get((block, one_line(found.text))) if anchor else None
        return Quote(
            source=result.id,
            title=result.title,
            snapshot=snapshot,
            evidence=evidence or Evidence(block=block, start=0, end=len(found.text), quote=found.text, page=found.page),
            flags=source_flags(self._stores.catalog, [result.id])[result.id],
        )

    def _is_of_source(self, result: SearchResult, item: FoundPassage) -> bool:
        """And not the reader's. With no Document, full text comes from a note that they may have typed into."""
        source = self._source(result.id)
        return bool(source and all(self._stores.library.has_document(source, each) for each in source.snapshots)) and (
            not any(is_confidential(result, passage) for passage in result.passages if passage.link == item.link)
        )

    def _source(self, source_id: str) -> Source | None:
        return self._stores.library.source(source_id) if source_id in self._stores.library else None

    def _read_passages(self, source_id: str, name: str) -> dict[tuple[str, str], Evidence]:
        return {(item.block, one_line(item.quote)): item for item in self._evidence_in(source_id, name)}

    def _evidence_in(self, source_id: str, name: str) -> Iterator[Evidence]:
        source = self._source(source_id)
        snapshot = source and next((each for each in source.snapshots if each.name == name), None)
        if source and snapshot and (document := self._stores.library.document(source, snapshot)):
            yield from map(Evidence.of, paper_of(source, document).passages)
