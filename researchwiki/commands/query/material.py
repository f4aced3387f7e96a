"""The quotes that a model is shown for a question: always a source's own sentences and rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.render.citation import shown_snapshot
from researchwiki.search.cache import READERS_OWN
from researchwiki.search.query_result import AnswerEvidence, SearchPassage, SearchResult
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.stores import Stores
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import one_line

Excerpt = tuple[Citation, ...]  # the sentences or rows of one passage


class Material:
    """Remembers where each quote came from."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._links: dict[Citation, str | None] = {}
        self.results: dict[str, SearchResult] = {}
        self.titles: dict[str, str] = {}
        self.is_unvouched = False  # some of it is private, or may hold the reader's words

    def excerpt(self, result: SearchResult, passage: SearchPassage, text: str | None = None) -> Excerpt:
        """Of the whole passage, or of the part of it that `text` is."""
        self.results.setdefault(result.id, result)
        self.titles[result.id] = result.title
        # With no Document, full text comes from a note in the vault.
        is_from_vault = passage.kind == "text" and not self._has_document(result.id)
        self.is_unvouched |= is_confidential(result, passage) or is_from_vault
        if passage.kind in ("summary", "statement"):
            quotes = self._behind(result.id, passage)
        else:
            block, section = (passage.link or "").partition("#^")[2], passage.section.split(" > ")
            quotes = ((item, passage.link) for item in _cut(text or passage.text, block, passage.page, section))
        links = {Citation(source=result.id, evidence=evidence): link for evidence, link in quotes}
        self._links |= links
        return tuple(links)

    def quoting(self, source_id: str, evidence: Sequence[Evidence]) -> Excerpt:
        """Of evidence that the source's record holds."""
        library = self._stores.library
        source = library.source(source_id)
        snapshot = shown_snapshot(source, library.record(source_id))
        self.titles.setdefault(source_id, source.title)
        self.is_unvouched |= source.private
        note = snapshot_uri(source, snapshot) if snapshot else None
        links = {Citation(source=source_id, evidence=item): note and f"{note}#^{item.block}" for item in evidence}
        self._links |= links
        return tuple(links)

    def evidence(self, cited: Citation) -> AnswerEvidence:
        return AnswerEvidence(cited.evidence.quote, cited.evidence.page, self._links[cited], cited.source)

    def quotation(self, excerpt: Excerpt) -> str:
        """With an ellipsis wherever the source is not seen to run on."""
        library, source = self._stores.library, self._stores.library.source(excerpt[0].source)
        documents = filter(None, (library.document(source, snapshot) for snapshot in source.snapshots))
        blocks = {cited.evidence.block for cited in excerpt}
        text = one_line(" ".join(each.text if each.id in blocks else "…" for d in documents for each in d.blocks))
        quotes = [one_line(cited.evidence.quote) for cited in excerpt]
        return quotes[0] + "".join(f" {b}" if f"{a} {b}" in text else f" … {b}" for a, b in pairwise(quotes))

    def _has_document(self, source_id: str) -> bool:
        library = self._stores.library
        source = library.source(source_id) if source_id in library else None
        return bool(source and all(library.has_document(source, snapshot) for snapshot in source.snapshots))

    def _behind(self, source_id: str, passage: SearchPassage) -> Iterator[tuple[Evidence, str | None]]:
        """A statement may be a model's. What a new sentence is checked against is always the source's own text."""
        library = self._stores.library
        record = library.record(source_id) if source_id in library else None
        source = record and library.source(source_id)
        if not (record and source and (snapshot := shown_snapshot(source, record))):
            return
        block = (passage.link or "").partition("#^")[2] if passage.kind == "statement" else None
        evidence = [
            item
            for claim in record.claims
            if one_line(claim.text) in passage.text or any(item.block == block for item in claim.evidence)
            for item in claim.evidence
        ]
        if not evidence and block and (document := library.document(source, snapshot)):
            # A concept's page quotes sentences that no statement cites.
            texts = (each for each in document.blocks if each.id == block)
            evidence = [item for each in texts for item in _cut(each.text, block, each.page, each.section)]
        for item in evidence or [item for claim in record.gist for item in claim.evidence]:
            yield item, f"{snapshot_uri(source, snapshot)}#^{item.block}"


def is_confidential(result: SearchResult, passage: SearchPassage) -> bool:
    return result.private or passage.kind in READERS_OWN


def tokens_of(excerpt: Excerpt) -> int:
    """Its headings are shown once."""
    headings = [
        part
        for cited in excerpt[:1]
        for part in (*cited.evidence.section, *cited.evidence.header, cited.evidence.caption)
    ]
    return estimate_tokens(" ".join([*headings, *(f"[000] {cited.evidence.quote}" for cited in excerpt)]))


def within(excerpts: Iterable[Excerpt], room: int) -> list[Excerpt]:
    """The first ones that fit into so many tokens, without a quote that an earlier one has."""
    kept, seen = [], set[tuple[str, str]]()
    for excerpt in excerpts:
        new = tuple(cited for cited in excerpt if (cited.source, cited.evidence.quote) not in seen)
        if new and (tokens := tokens_of(new)) <= room:
            kept.append(new)
            seen.update((cited.source, cited.evidence.quote) for cited in new)
            room -= tokens
    return kept


def in_reading_order(excerpts: Sequence[Excerpt]) -> list[Citation]:
    sources = list(dict.fromkeys(excerpt[0].source for excerpt in excerpts))
    ordered = sorted(excerpts, key=lambda excerpt: (sources.index(excerpt[0].source), excerpt[0].evidence.page or 0))
    return [cited for excerpt in ordered for cited in excerpt]


def _cut(text: str, block: str, page: int | None, headings: Sequence[str]) -> Iterator[Evidence]:
    """Into sentences, or into a table's rows. The last of a table's headings is its caption."""
    header, *rows = text.split("\n")
    section = tuple(filter(None, headings[:-1] if rows else headings))
    table = {"header": tuple(header.split(CELL_SEPARATOR)), "caption": "".join(headings[-1:])} if rows else {}
    for quote in rows or [text[start:end] for start, end in sentence_ranges(text)]:
        yield Evidence(block=block, start=0, end=len(quote), quote=quote, page=page, section=section).replace(**table)
