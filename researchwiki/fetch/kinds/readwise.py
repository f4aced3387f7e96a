"""Readwise's export of the reader's highlights. They stand in for the text of a work that we do not hold."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from researchwiki.domain.document import Document
from researchwiki.domain.identifiers import parse_arxiv_id, url_key
from researchwiki.domain.source import HIGHLIGHTS, Highlight, Metadata
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.source_kind import FileRole, SourceKind
from researchwiki.fetch.tools import Tools, WorkspaceTools
from researchwiki.hashing import digest


class ReadwiseExports(SourceKind):
    origin = "readwise"
    suffixes = (".csv", ".tsv")
    formats = ("Readwise CSV",)
    role = FileRole.HIGHLIGHTS
    stand_in_suffix = HIGHLIGHTS

    def want_file(self, path: Path, data: bytes, tools: WorkspaceTools) -> list[Wanted]:
        from researchwiki.parse.highlights import read_readwise

        return [self.want_work(work, highlights, tools) for work, highlights in read_readwise(data)]

    def want_work(self, work: Metadata, highlights: tuple[Highlight, ...], tools: Tools) -> Wanted:
        paper = parse_arxiv_id(work.source_url or "")
        work = work.replace(arxiv_id=paper.id if paper else None)
        keys = (url_key(work.source_url),) if work.source_url else ()
        place = f"readwise://{digest(work.title, *work.authors)}"
        arrival = Arrival(self.origin, place, work, keys=keys, highlights=highlights)
        return Wanted(work.title, partial(self._with_highlights_as_text, arrival, tools), metadata=work)

    def passes_over(self, path: Path, data: bytes) -> bool:
        return b"highlight" not in data[:4000].replace(b"\0", b"").lower()

    def read(self, data: bytes, suffix: str) -> Document:
        from researchwiki.parse.highlights import read_highlights

        return read_highlights(data) if suffix == HIGHLIGHTS else super().read(data, suffix)

    def _with_highlights_as_text(self, arrival: Arrival, tools: Tools) -> Arrival:
        lines = "\n".join(highlight.text for highlight in arrival.highlights)
        return replace(arrival, text=self.parse(lines.encode(), HIGHLIGHTS, tools))
