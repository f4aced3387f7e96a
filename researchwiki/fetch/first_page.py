"""Checks what a catalogue says of a paper against what its first page shows."""

from contextlib import suppress

from researchwiki.domain.document import Document
from researchwiki.domain.likeness import folded_title, shows_work
from researchwiki.domain.source import Attempt, Metadata
from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.fetch.catalogues import crossref_search, crossref_work
from researchwiki.fetch.tools import Tools
from researchwiki.net.services import CROSSREF


def confirmed(document: Document, tools: Tools) -> tuple[Metadata, tuple[Attempt, ...]]:
    """An unstamped PDF's metadata, corrected by Crossref where page 1 bears its record out."""
    own = document.metadata
    if tools.private or not (own.doi or own.title) or not CROSSREF.may_be_asked:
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
