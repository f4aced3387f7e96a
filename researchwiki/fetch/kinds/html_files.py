"""Web pages that a browser saved."""

from researchwiki.domain.document import Document
from researchwiki.domain.source import Metadata
from researchwiki.fetch.local import TextFiles
from researchwiki.fetch.tools import HTML_BYTES_A_PAGE


class HtmlFiles(TextFiles):
    origin = "web"
    suffixes = (".html", ".htm", ".xhtml")
    formats = ("HTML",)
    side_folder = "_files"  # the page's scripts and frames
    bytes_a_page = HTML_BYTES_A_PAGE

    def is_copy_of_page(self, metadata: Metadata) -> bool:
        return True

    def read(self, data: bytes, suffix: str) -> Document:
        from researchwiki.parse.web_page import read_web_page

        return read_web_page(data)
