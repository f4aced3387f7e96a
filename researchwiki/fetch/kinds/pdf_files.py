"""PDFs, on this computer or downloaded."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from researchwiki.domain.source import Metadata
from researchwiki.fetch.arrival import Arrival, Text, Wanted
from researchwiki.fetch.local import read_file, storable_name
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import NO_TEXT, Tools, WorkspaceTools
from researchwiki.hashing import sha256
from researchwiki.text.plain import one_line


class PdfFiles(SourceKind):
    suffixes = (".pdf",)
    formats = ("PDF",)

    def claims_content(self, data: bytes) -> bool:
        return data.startswith(b"%PDF-")

    def want_file(self, path: Path, data: bytes, tools: WorkspaceTools) -> list[Wanted]:
        return [Wanted(str(path), partial(_fetch_pdf, path, tools), held_as=f"sha256:{sha256(data)}")]

    def parse(self, data: bytes, suffix: str, tools: Tools) -> Text:
        return tools.read_pdf(data)


def pdf_arrival(data: bytes, original_path: str, name: str, tools: Tools) -> Arrival:
    from researchwiki.fetch.first_page import confirmed

    text = tools.read_pdf(data)
    if arxiv_id := text.document.metadata.arxiv_id:
        metadata = text.document.metadata.filled_from(Metadata(title=name))
        return Arrival(
            "arxiv", f"arxiv://{arxiv_id}", metadata.replace(source_url=f"https://arxiv.org/abs/{arxiv_id}"), text
        )
    metadata, attempts = confirmed(text.document, tools)
    metadata = metadata.filled_from(Metadata(title=name, source_url=metadata.doi and f"https://doi.org/{metadata.doi}"))
    arrival = Arrival("pdf", original_path, metadata, text, attempts=attempts)
    return arrival if text.document.blocks else replace(arrival, problem=NO_TEXT)


def _fetch_pdf(path: Path, tools: Tools) -> Arrival:
    data = read_file(path, tools)
    # The hash tells apart two files of one name, and gives away nothing about this computer's folders.
    return pdf_arrival(data, f"file://{sha256(data)[:12]}/{storable_name(path)}", one_line(path.stem), tools)
