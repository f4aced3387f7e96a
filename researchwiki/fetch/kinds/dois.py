"""A work named by its DOI. Its abstract stands in while no open copy is found."""

from collections.abc import Sequence
from functools import partial

from researchwiki.domain.document import Document
from researchwiki.domain.identifiers import parse_doi
from researchwiki.domain.source import ABSTRACT, Metadata, Source
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools
from researchwiki.fetch.works import fetch_work
from researchwiki.parse.abstract import read_abstract


class Dois(SourceKind):
    stand_in_suffix = ABSTRACT

    def claims_argument(self, argument: str) -> str | None:
        return parse_doi(argument)

    def want_names(self, names: Sequence[str], tools: Tools) -> list[Wanted]:
        return [
            Wanted(doi, partial(fetch_work, Metadata(doi=doi), tools), held_as=f"doi-text:{doi}", downloads=True)
            for doi in names
        ]

    def fetch_again(self, source: Source, tools: Tools) -> Arrival | None:
        work = source.metadata
        if work.arxiv_id or work.doi:
            return fetch_work(work, tools, private=source.private)
        if source.origin == "pdf" and source.original_path.startswith("library://"):  # known only by its title
            return fetch_work(work, tools, [work.source_url] if work.source_url else [], private=source.private)
        return None

    def read(self, data: bytes, suffix: str) -> Document:
        return read_abstract(Metadata(abstract=data.decode()))
