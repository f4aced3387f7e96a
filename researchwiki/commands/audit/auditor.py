"""A receipt for each citation of a draft."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from researchwiki.commands.audit.citation_critic import CitationCritic
from researchwiki.commands.audit.cited_paper import CitedPaper
from researchwiki.commands.audit.cited_sources import CitedSources, cited_work
from researchwiki.commands.audit.citing_text import CitingText, DraftCitation
from researchwiki.commands.audit.pairing import SOURCE_MARK, CitedWork, Pairing, pairings
from researchwiki.commands.audit.receipts import AuditEvidence, Receipt
from researchwiki.commands.audit.verdicts import Finding, ruling_on, shown_evidence
from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Metadata, Source
from researchwiki.graph.claims.scope import INVALID
from researchwiki.render.citation import moment_url, pdf_url
from researchwiki.reports import Progress, no_progress
from researchwiki.store.layout import part_uri, pdf_uri, snapshot_uri
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.plain import clock_time
from researchwiki.text.words import content_words, words
from researchwiki.verify.assertions import Assertion
from researchwiki.verify.codes_half import MAX_STATEMENT

if TYPE_CHECKING:
    from researchwiki.llm.model import Model
    from researchwiki.llm.models import Models
    from researchwiki.search.embedding.reranker import Reranker

_FEWEST_WORDS = 2  # with fewer, a citation is only an entry of a list
_NOT_HERE = "the wiki has no such source; add it with `researchwiki ingest SOURCE`"
_NO_TEXT = "its full text is not on this computer; try `researchwiki doctor --fetch`"


@dataclass(eq=False)
class _Use:
    """One work, cited for one statement."""

    pairing: Pairing
    citations: list[DraftCitation]
    source: Source | None
    marked: str  # the sentence as the critic reads it
    beside: list[Source]  # all that the sentence cites
    finding: Finding | None = None


class Auditor:
    def __init__(
        self,
        stores: Stores,
        models: "Models | None" = None,
        hidden: Collection[str] = (),
        progress: Progress = no_progress,
    ) -> None:
        self.notes: list[str] = []
        self.other_links = 0
        self._stores = stores
        self._critic = CitationCritic(stores, models, self.notes)
        self._sources = CitedSources(stores, hidden)
        self._progress = progress

    def receipts(self, draft: CitingText, bibliography: Mapping[str, Metadata], path: Path | None) -> Iterator[Receipt]:
        cited = self._cited(draft, bibliography, path)
        works = {number: cited_work(source) if source else CitedWork() for number, source in cited.items()}
        clauses = [list(_uses(pairing, draft, cited)) for pairing in pairings(draft, works)]
        by_source: defaultdict[str, list[_Use]] = defaultdict(list)
        for use in (use for clause in clauses for use in clause):
            if use.source and use.source.state not in INVALID and not _nothing_to_check(use):
                by_source[use.source.id].append(use)
        for done, (source_id, uses) in enumerate(by_source.items()):
            self._progress(f"Reading {source_id}", done, len(by_source))
            self._examine(self._stores.library.source(source_id), uses)
        for clause in clauses:
            for use in clause:
                if receipt := self._receipt(use, clause):
                    yield replace(receipt, file=str(use.citations[0].file or path or ""))

    def _cited(
        self, draft: CitingText, bibliography: Mapping[str, Metadata], path: Path | None
    ) -> dict[int, Source | None]:
        """The source of each citation, by its place. What turns out to be no citation is left out."""
        cited: dict[int, Source | None] = {}
        for number, citation in enumerate(draft.citations):
            if source_id := self._sources.find(citation, bibliography):
                cited[number] = self._stores.library.source(source_id)
            elif citation.doubtful and citation.target.casefold() not in bibliography:
                continue
            elif not self._sources.is_no_citation(citation, path and (citation.file or path).parent):
                cited[number] = None
            else:
                self.other_links += "://" in citation.target
        return cited

    def _examine(self, source: Source, uses: Sequence[_Use]) -> None:
        """A paper is read once, and the critic asked once, however often it is cited."""
        library = self._stores.library
        if not (document := source.current and library.document(source, source.current)):
            return
        names = cited_work(source).names
        paper = CitedPaper(paper_of(source, document), library.record(source.id), names, self._reranker)
        asked: defaultdict[Model, list[tuple[_Use, Finding]]] = defaultdict(list)
        for use in uses:
            blocks = [citation.target.partition("#^")[2] for citation in use.citations]
            use.finding = Finding(paper.examine(use.pairing.statement, blocks), source.has_full_text)
            if model := self._critic.model_for(use.beside):
                asked[model] += [(use, use.finding)] if use.finding.examination.evidence else []
            elif self._critic.is_there:
                use.finding.unjudged = "its sentence cites a private source, so the remote model was not shown it"
        for model, pairs in asked.items():
            self._judge(model, paper, pairs)

    def _judge(self, model: "Model", paper: CitedPaper, pairs: Sequence[tuple[_Use, Finding]]) -> None:
        assertions = [Assertion(use.marked, paper.quotes(finding.examination.evidence)) for use, finding in pairs]
        read = self._critic.read(model, assertions, [source for use, _ in pairs for source in use.beside])
        for place, (_, finding) in enumerate(pairs):
            if isinstance(read, str):
                finding.unjudged = read
                continue
            opinion, examined = read.opinions[place], finding.examination
            correction = SOURCE_MARK.sub("", opinion.correction)
            # A correction is a model's text like any other, and may bring in nothing that the paper lacks.
            is_sound = set(paper.objections(correction, examined.evidence)) <= set(examined.objections)
            finding.opinion, finding.critic = replace(opinion, correction=correction * is_sound), read.by

    @cached_property
    def _reranker(self) -> "Reranker | None":
        from researchwiki.search.embedding.reranker import open_reranker

        search = self._stores.settings.search
        return open_reranker(search.reranker_model, search.reranker_file, self.notes, self._progress)

    def _receipt(self, use: _Use, clause: Sequence[_Use]) -> Receipt | None:
        first, source, finding = use.citations[0], use.source, use.finding
        receipt = Receipt("", first.line, use.pairing.sentence, first.target, "UNKNOWN", reasons=[_NOT_HERE])
        if source is None:
            return receipt
        receipt = replace(receipt, source=source.id, title=source.title)
        if source.state in INVALID:
            return replace(receipt, verdict="RETRACTED", reasons=[source.history[-1].reason or source.state])
        if reason := _nothing_to_check(use):
            # A link that says nothing is an entry of a reading list, and no citation.
            is_listed = first.kind != "key" and len(use.pairing.statement) <= MAX_STATEMENT
            return None if is_listed else replace(receipt, verdict="UNVERIFIABLE", reasons=[reason])
        if source.generated:
            reason = f"{source.generated.by}'s model wrote it, so it is no evidence; cite the work that it is about"
            return replace(receipt, verdict="UNVERIFIABLE", reasons=[reason])
        if finding is None:
            return replace(receipt, verdict="INACCESSIBLE", reasons=[_NO_TEXT])
        ruling = ruling_on(finding, [other.finding for other in clause if other is not use])
        shown = [self._placed(source, item, item in ruling.decisive) for item in shown_evidence(finding, ruling)]
        return replace(
            receipt, verdict=ruling.verdict, reasons=ruling.reasons, evidence=shown, judged_by=ruling.judged_by
        )

    def _placed(self, source: Source, evidence: Evidence, is_decisive: bool) -> AuditEvidence:
        assert source.current
        copy, pdf = pdf_uri(source, source.current), None
        if evidence.page:
            address = copy if (self._stores.layout.vault / copy).exists() else pdf_url(source, source.current)
            pdf = address and f"{address}#page={evidence.page}"
        link = f"{snapshot_uri(source, source.current)}#^{evidence.block}"
        placed = AuditEvidence(evidence.quote, evidence.page, link, evidence.header, pdf, is_decisive)
        if evidence.seconds is not None:
            return replace(placed, place=clock_time(evidence.seconds), place_link=moment_url(source, evidence))
        for part in source.parts:
            if evidence.part and evidence.part.name == part.name:
                address = uri if (self._stores.layout.vault / (uri := part_uri(source, part))).exists() else part.url
                page = f"#page={evidence.part.page}" if evidence.part.page else ""
                return replace(placed, place=evidence.part.label, place_link=address and address + page)
        return replace(placed, place=f"p{evidence.page}" if evidence.page else "", place_link=pdf)


def _uses(pairing: Pairing, draft: CitingText, cited: Mapping[int, Source | None]) -> Iterator[_Use]:
    def work(number: int) -> str:
        return source.id if (source := cited[number]) else draft.citations[number].target

    beside = list({source.id: source for source in map(cited.get, pairing.together) if source}.values())
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for number in pairing.citations:
        numbers[work(number)].append(number)
    for name, own in numbers.items():
        marked = ""
        if cited[own[0]] and len(pairing.statement) <= MAX_STATEMENT:
            marked = pairing.marked([number for number in pairing.together if work(number) == name])
        marked += f" (a row under the columns {pairing.columns})" if pairing.columns else ""
        yield _Use(pairing, [draft.citations[number] for number in own], cited[own[0]], marked, beside)


def _nothing_to_check(use: _Use) -> str:
    statement = use.pairing.statement
    if len(statement) > MAX_STATEMENT:
        return f"it is longer than the {MAX_STATEMENT:,} characters that can be checked"
    says = len(content_words(statement)) + (bool(use.pairing.columns) and any(map(str.isdigit, statement)))
    is_a_name = use.source and {word.lower() for word in words(statement)} <= cited_work(use.source).names
    if says < _FEWEST_WORDS or (is_a_name and use.citations[0].words):
        return "it only names the source"
    return ""
