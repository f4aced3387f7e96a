"""The papers that the reader ticked: a digest's runners-up, and the works on the page of wanted papers."""

import re
from collections.abc import Callable
from typing import NamedTuple

from researchwiki.domain.identifiers import ArxivId, parse_arxiv_id, parse_doi
from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.arxiv import want_ids
from researchwiki.fetch.resolve import want_link
from researchwiki.fetch.tools import Tools
from researchwiki.store.catalog import Catalog
from researchwiki.store.page_table import ticked_suggestions

# Only the link that opens the line, so that a task of the reader's own which mentions a paper is no order.
_OFFER = re.compile(r"^\[(?:\\.|[^\]\\\n])*\]\(<?(https://(?:arxiv|doi)\.org/[^\s<>)]+)", re.MULTILINE)


class Ticks(NamedTuple):
    papers: list[ArxivId]
    dois: list[str]

    def wanted(self, tools: Tools) -> list[Wanted]:
        return want_ids(self.papers, tools) + [want_link(doi, tools) for doi in self.dois]


def ticked_papers(catalog: Catalog, is_known: Callable[[str], bool]) -> Ticks:
    """`is_known` takes a source's key."""
    ticked = ticked_suggestions(catalog)
    papers, dois = [], []
    for link in dict.fromkeys(_OFFER.findall("\n".join(ticked))):
        if paper := parse_arxiv_id(link):
            papers += [] if is_known(f"arxiv:{paper[0]}") else [paper]
        elif (doi := parse_doi(link)) and not is_known(f"doi:{doi}"):
            dois.append(doi)
    return Ticks(papers, dois)
