"""What fetching needs during one run. Each service is set up when it is first used."""

import threading
import time
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from researchwiki.clock import Clock
from researchwiki.domain.likeness import are_two_works
from researchwiki.domain.source import Attempt, Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Text
from researchwiki.parse.latexml.job import read_html
from researchwiki.parse.pool import PdfPool
from researchwiki.settings.schema import Settings
from researchwiki.store.library import Library
from researchwiki.store.tombstones import Tombstones

if TYPE_CHECKING:
    from researchwiki.feed.arxiv_client import ArxivClient
    from researchwiki.net.web import Web

HTML_BYTES_A_PAGE = 20_000  # most of a page's markup is not its text


class Tools:
    def __init__(self, settings: Settings, clock: Clock, *, private: bool = False) -> None:
        self.settings = settings
        self.clock = clock
        self.private = private  # so no title is sent to a service
        self.contact = (settings.network.contact or "").strip().removeprefix("mailto:")
        self._web: Web | None = None
        self._pdfs = PdfPool(settings.limits, ocr_languages=settings.ocr_languages)
        self._arxiv: ArxivClient | None = None
        self._lock = threading.Lock()

    @property
    def arxiv(self) -> "ArxivClient":
        from researchwiki.feed.arxiv_client import ArxivClient

        with self._lock:  # two clients would each keep their own pace
            self._arxiv = self._arxiv or ArxivClient(self.settings)
            return self._arxiv

    @property
    def web(self) -> "Web":
        from researchwiki.net.web import Web

        with self._lock:
            self._web = self._web or Web(self.settings)
            return self._web

    def is_private(self, key: str) -> bool:
        """Whether the work that has this key must not be looked up by its title."""
        return self.private

    def attempt(self, service: str, outcome: str) -> Attempt:
        return Attempt(service=service, at=self.clock.now(), outcome=outcome)

    def read_pdf(self, data: bytes) -> Text:
        document, figure, seconds, crops = self._pdfs.read(data)
        return Text(data, ".pdf", document, figure, seconds, crops)

    def with_html(self, text: Text, html: bytes | None) -> Text:
        """A PDF's text as arXiv's page of it gives it. The same text, unless that page is sound."""
        if (
            not (html and self.settings.network.arxiv_html)
            or len(html) > self.settings.limits.pages * HTML_BYTES_A_PAGE
        ):
            return text
        started = time.monotonic()
        try:  # a job of its own, so that the PDF's parse outlasts its failure
            document = self._pdfs.run(partial(read_html, html, text.original, text.document))
        except UnreadableFile:
            return text
        return replace(text, document=document, seconds=text.seconds + time.monotonic() - started, html=html)

    def close(self) -> None:
        self._pdfs.close()


class WorkspaceTools(Tools):
    """Working out what a file is also needs to know where the workspace is, and what it holds."""

    def __init__(self, settings: Settings, clock: Clock, library: Library, *, private: bool = False) -> None:
        super().__init__(settings, clock, private=private)
        self.layout = library.layout
        self._library = library
        self._tombstones = Tombstones(library.layout)

    def is_private(self, key: str) -> bool:
        return self.private or any(stone.fits([key]) for stone in self._tombstones.private)

    def holds(self, key: str, work: Metadata | None = None) -> bool:
        """Whether a key leads to a source whose full text is on this computer. Not for a fetching thread."""
        source_id = self._library.find([key])
        if source_id is None or source_id in self._library.damaged:
            return False
        source = self._library.source(source_id)
        if work and are_two_works(source.metadata, work):
            return False
        return source.current is not None and self._library.has_document(source, source.current)


NO_TEXT = UnreadableFile(
    "The PDF has no text that can be read: it is probably a scan.",
    "Install Tesseract (`apt install tesseract-ocr` or `brew install tesseract`), then ingest the file again.",
)
