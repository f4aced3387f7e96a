"""Parses an original of any kind. Each parser is imported when it is first needed."""

import time

from researchwiki.domain.document import Document
from researchwiki.domain.source import ABSTRACT, HIGHLIGHTS, Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Text
from researchwiki.fetch.tools import Tools
from researchwiki.parse.abstract import read_abstract

NOTES = (".md", ".markdown", ".txt")
WEB_PAGES = (".html", ".htm", ".xhtml")
TRANSCRIPTS = (".srt", ".vtt")

_BYTES_A_PAGE = 5000


def parse_original(data: bytes, suffix: str, tools: Tools) -> Text:
    """`suffix` is a Snapshot's `original_suffix`. Raises UnreadableFile."""
    if suffix == ".pdf":
        return tools.read_pdf(data)
    pages = tools.settings.limits.pages
    # Most of a saved web page is not its text.
    if len(data) > pages * _BYTES_A_PAGE * (4 if suffix in WEB_PAGES else 1):
        raise UnreadableFile(
            f"The text is longer than the limit of {pages:,} pages.", "Raise `limits.pages` in config/settings.yaml."
        )
    started = time.monotonic()
    try:
        document = _read(data, suffix)
    except (LookupError, RecursionError, ValueError) as error:  # a file that trips a parser costs only itself
        raise UnreadableFile(f"The text could not be read ({type(error).__name__}).", "Try another copy.") from error
    return Text(data, suffix, document, seconds=time.monotonic() - started)


def _read(data: bytes, suffix: str) -> Document:
    if suffix == ABSTRACT:
        return read_abstract(Metadata(abstract=data.decode()))
    if suffix == HIGHLIGHTS:
        from researchwiki.parse.highlights import read_highlights

        return read_highlights(data)
    if suffix in NOTES:
        from researchwiki.parse.markdown import read_markdown

        return read_markdown(data)
    if suffix in WEB_PAGES:
        from researchwiki.parse.web_page import read_web_page

        return read_web_page(data)
    if suffix in TRANSCRIPTS:
        from researchwiki.parse.transcript import read_transcript

        return read_transcript(data)
    raise UnreadableFile(f"Files of the kind `{suffix}` cannot be read.", "Export it as a PDF or as Markdown.")
