"""What fetching needs during one run. Each service is set up when it is first used."""

import threading
from typing import TYPE_CHECKING

from researchwiki.clock import Clock
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Text
from researchwiki.parse.pool import PdfPool
from researchwiki.settings.schema import Settings

if TYPE_CHECKING:
    from researchwiki.feed.arxiv_client import ArxivClient


class Tools:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.settings = settings
        self.clock = clock
        self._pdfs = PdfPool(settings.limits)
        self._arxiv: ArxivClient | None = None
        self._lock = threading.Lock()

    @property
    def arxiv(self) -> "ArxivClient":
        from researchwiki.feed.arxiv_client import ArxivClient

        with self._lock:  # two clients would each keep their own pace
            self._arxiv = self._arxiv or ArxivClient(self.settings)
            return self._arxiv

    def read_pdf(self, data: bytes) -> Text:
        document, figure, seconds = self._pdfs.read(data)
        return Text(data, ".pdf", document, figure, seconds)

    def close(self) -> None:
        self._pdfs.close()


NO_TEXT = UnreadableFile(
    "The PDF has no text that can be read: it is probably a scan.",
    "Install Tesseract (`apt install tesseract-ocr` or `brew install tesseract`), then ingest the file again.",
)
