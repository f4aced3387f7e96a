"""A verdict for each citation of a draft: by the rules and, where they cannot tell, by a model."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from researchwiki.commands.audit.cited_sources import CitedSources
from researchwiki.commands.audit.citing_text import CitingText, DraftCitation
from researchwiki.commands.audit.pairing import Pairing, pairings
from researchwiki.commands.audit.receipts import AuditEvidence, Receipt, Verdict
from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Metadata, Source
from researchwiki.errors import ModelError, ModelRefused
from researchwiki.graph.claims.scope import INVALID
from researchwiki.llm.faults import Malformed, Waiting
from researchwiki.render.citation import pdf_url
from researchwiki.store.layout import pdf_uri, snapshot_uri
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.titles import short_title
from researchwiki.text.words import content_words
from researchwiki.verify.support.finder import Support, SupportFinder

if TYPE_CHECKING:
    from researchwiki.llm.model import Model

_FEWEST_WORDS = 2  # with fewer, a citation is only an entry of a list
_SHOWN_TO_A_MODEL = 12
_NOT_HERE = "the wiki has no such source; add it with `researchwiki ingest`"
_NO_TEXT = "its full text is not on this computer; try `researchwiki doctor --fetch`"


class Auditor:
    def __init__(self, stores: Stores, model: "Model | None" = None, hidden: Collection[str] = ()) -> None:
        self.notes: list[str] = []
        self.other_links = 0
        self._stores = stores
        self._model = model
        self._sources = CitedSources(stores, hidden)
        self._finder = lru_cache(maxsize=32)(self._open_finder)

    def receipts(self, draft: CitingText, bibliography: Mapping[str, Metadata], path: Path | None) -> Iterator[Receipt]:
        cited: dict[int, Source | None] = {}
        for number, citation in enumerate(draft.citations):
            if source_id := self._sources.find(citation, bibliography):
                cited[number] = self._stores.library.source(source_id)
            elif not self._sources.is_no_citation(citation, path and path.parent):
                cited[number] = None
            else:
                self.other_links += "://" in citation.target
        names = {number: (source and short_title(source.title)) or "" for number, source in cited.items()}
        for pairing in pairings(draft, names):
            for citation, receipt in self._of_clause(pairing, draft, cited):
                yield replace(receipt, file=str(citation.file or path or ""))

    def _of_clause(
        self, pairing: Pairing, draft: CitingText, cited: Mapping[int, Source | None]
    ) -> Iterator[tuple[DraftCitation, Receipt]]:
        numbers = [number for group in pairing.groups for number in group]
        works: dict[str, list[int]] = {}
        for number in numbers:
            works.setdefault(source.id if (source := cited[number]) else draft.citations[number].target, []).append(
                number
            )
        # A sentence that cites a private source may repeat it.
        may_ask = self._model is not None and all(
            self._model.may_see(source.id, private=source.private) for source in map(cited.get, numbers) if source
        )
        made = {
            own[0]: self._receipt(pairing, [draft.citations[number] for number in own], cited[own[0]], may_ask=may_ask)
            for own in works.values()
        }
        valid = {number for number, receipt in made.items() if receipt and receipt.verdict == "VALID"}
        for number, receipt in made.items():
            group = next(group for group in pairing.groups if number in group)
            if receipt and receipt.verdict in ("ADJUST", "INVALID") and valid.difference(group):
                # In "A [1] beats B [2] by 3 points", the second is cited for B alone.
                reasons = ["another source in the sentence supports it, so this one may be cited for a name alone"]
                receipt = replace(receipt, verdict="UNVERIFIABLE", reasons=reasons)
            if receipt:
                yield draft.citations[number], receipt

    def _receipt(
        self, pairing: Pairing, citations: list[DraftCitation], source: Source | None, *, may_ask: bool
    ) -> Receipt | None:
        first = citations[0]
        receipt = Receipt("", first.line, pairing.sentence, first.target, "UNKNOWN", reasons=[_NOT_HERE])
        if source is None:
            return receipt
        receipt = replace(receipt, source=source.id, title=source.title)
        if source.state in INVALID:
            return replace(receipt, verdict="RETRACTED", reasons=[source.history[-1].reason or source.state])
        if len(content_words(pairing.statement)) < _FEWEST_WORDS or pairing.sentence.startswith(source.title):
            return None
        if not (finder := self._finder(source.id)):
            return replace(receipt, verdict="INACCESSIBLE", reasons=[_NO_TEXT])
        blocks = [citation.target.partition("#^")[2] for citation in citations]
        support = finder.find(pairing.statement, blocks)
        model = self._model if support.standing == "UNVERIFIABLE" and may_ask else None
        if model and (judged := self._judged(model, pairing.statement, finder)):
            support, receipt = judged, replace(receipt, judged_by=model.settings.model)
        verdict: Verdict = support.standing
        reasons = list(support.reasons)
        if verdict == "UNVERIFIABLE" and not source.has_full_text:
            verdict, reasons = "INACCESSIBLE", ["the wiki has only its abstract, which does not say this"]
        shown = [self._placed(source, item, place < support.decisive) for place, item in enumerate(support.evidence)]
        return replace(receipt, verdict=verdict, reasons=reasons, evidence=shown)

    def _open_finder(self, source_id: str) -> SupportFinder | None:
        source = self._stores.library.source(source_id)
        document = self._stores.library.document(source, source.current) if source.current else None
        return SupportFinder(paper_of(source, document)) if document else None

    def _judged(self, model: "Model", statement: str, finder: SupportFinder) -> Support | None:
        from researchwiki.llm.prompts import load_prompts
        from researchwiki.write.model.citation_judge import read_support, support_task

        if not (shown := finder.nearest_evidence(statement, _SHOWN_TO_A_MODEL)):
            return None
        prompts, paper = load_prompts(self._stores.layout.root).audit, finder.paper
        try:
            task = support_task(prompts, statement, paper.id, paper.title, shown)
            found = model.answer(task, partial(read_support, shown=shown)).content
        except (ModelRefused, Malformed, Waiting):
            return None
        except ModelError as error:
            self.notes.append(f"The rest was judged by the rules alone. {error.message} {error.hint}".strip())
            self._model = None
            return None
        return finder.confirm(statement, *found) if found else None

    def _placed(self, source: Source, evidence: Evidence, is_decisive: bool) -> AuditEvidence:
        assert source.current
        copy, pdf = pdf_uri(source, source.current), None
        if evidence.page:
            address = copy if (self._stores.layout.vault / copy).exists() else pdf_url(source, source.current)
            pdf = address and f"{address}#page={evidence.page}"
        link = f"{snapshot_uri(source, source.current)}#^{evidence.block}"
        return AuditEvidence(evidence.quote, evidence.page, link, evidence.header, pdf, is_decisive)
