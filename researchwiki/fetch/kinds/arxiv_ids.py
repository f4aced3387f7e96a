"""A paper named by its arXiv id, in any spelling."""

from collections.abc import Sequence

from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.domain.source import Source
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.arxiv import fetch_paper, want_ids
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools


class ArxivIds(SourceKind):
    looks_up_together = True

    def claims_argument(self, argument: str) -> str | None:
        paper = parse_arxiv_id(argument)
        return str(paper) if paper else None

    def want_names(self, names: Sequence[str], tools: Tools) -> list[Wanted]:
        return want_ids([paper for name in names if (paper := parse_arxiv_id(name))], tools)

    def fetch_again(self, source: Source, tools: Tools) -> Arrival | None:
        work = source.metadata
        return fetch_paper(work, tools) if work.arxiv_id and work.arxiv_version else None
