"""What result rows and citations add to a list of papers."""

from collections.abc import Sequence
from pathlib import Path

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.graph.citations.citation_queries import citing_sentence, sources_citing
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.results.result_queries import first_rows_on
from researchwiki.search.cache import CachedPassage
from researchwiki.search.paper_list import Leads
from researchwiki.store.stores import reading


def graph_leads(root: Path, names: Sequence[str], cited_ids: Sequence[str]) -> Leads:
    with reading(root) as stores:
        catalog, citations = stores.catalog, {}
        rows = {source: row for name in names for source, row in first_rows_on(catalog, name_key(name)).items()}
        for cited in cited_ids:
            for source in sources_citing(catalog, cited):
                saying = citing_sentence(catalog, source, cited)
                citations[source] = (
                    _passage(saying.evidence[0])
                    if saying and saying.evidence
                    else CachedPassage(stores.library.source(cited).title, "In its bibliography")
                )
    return Leads({source: _passage(row.evidence[0]) for source, row in rows.items() if row.evidence}, citations)


def _passage(evidence: Evidence) -> CachedPassage:
    text = f"{CELL_SEPARATOR.join(evidence.header)}\n{evidence.quote}" if evidence.header else evidence.quote
    section = " > ".join(filter(None, [*evidence.section, evidence.caption]))
    return CachedPassage(text, section, evidence.page, block=evidence.block)
