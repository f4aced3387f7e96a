"""PDFs, on this computer or downloaded."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from researchwiki.domain.document import Document
from researchwiki.domain.likeness import folded_title, shows_work
from researchwiki.domain.source import Attempt, Metadata
from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.fetch.arrival import Arrival, Text, Wanted
from researchwiki.fetch.catalogues import crossref_search, crossref_work
from researchwiki.fetch.local import read_file, storable_name
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import NO_TEXT, Tools, WorkspaceTools
from researchwiki.hashing import sha256
from researchwiki.net.services import CROSSREF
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
    text = tools.read_pdf(data)
    if arxiv_id := text.document.metadata.arxiv_id:
        metadata = text.document.metadata.filled_from(Metadata(title=name))
        return Arrival(
            "arxiv", f"arxiv://{arxiv_id}", metadata.replace(source_url=f"https://arxiv.org/abs/{arxiv_id}"), text
        )
    metadata, attempts = _confirmed(text.document, tools)
    metadata = metadata.filled_from(Metadata(title=name, source_url=metadata.doi and f"https://doi.org/{metadata.doi}"))
    arrival = Arrival("pdf", original_path, metadata, text, attempts=attempts)
    return arrival if text.document.blocks else replace(arrival, problem=NO_TEXT)


def _fetch_pdf(path: Path, tools: Tools) -> Arrival:
    data = read_file(path, tools)
    # The hash tells apart two files of one name, and gives away nothing about this computer's folders.
    return pdf_arrival(data, f"file://{sha256(data)[:12]}/{storable_name(path)}", one_line(path.stem), tools)


def _confirmed(document: Document, tools: Tools) -> tuple[Metadata, tuple[Attempt, ...]]:
    """An unstamped PDF's metadata, corrected by Crossref where page 1 bears its record out."""
    own = document.metadata
    if (
        not (own.doi or own.title)
        or not CROSSREF.may_be_asked
        or tools.is_private(f"sha256:{document.original_sha256}")
    ):
        return own, ()
    work = None
    try:
        with suppress(PaperNotFound):
            work = crossref_work(own.doi, tools) if own.doi else None
        if work and work.title and not shows_work(document, work):
            own, work = own.replace(doi=None), None  # the DOI of a cited work, or of the whole volume
        if work is None and own.title and not own.doi:
            with suppress(PaperNotFound):
                work = next((hit for hit in crossref_search(own.title, tools) if _is_this(document, hit)), None)
    except SourceUnavailable as error:
        return own, (tools.attempt(CROSSREF.name, error.message),)
    if work is None:
        return own, (tools.attempt(CROSSREF.name, "No record matches page 1."),)
    return work.filled_from(own), (tools.attempt(CROSSREF.name, "Confirmed the title and an author."),)


def _is_this(document: Document, hit: Metadata) -> bool:
    is_titled_alike = folded_title(hit.title) == folded_title(document.metadata.title)
    return is_titled_alike and bool(hit.authors) and shows_work(document, hit)
