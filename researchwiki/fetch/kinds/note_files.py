"""Notes and clippings, in Markdown or plain text."""

import re
from pathlib import Path

from researchwiki.domain.document import Document
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.local import TextFiles
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.text.front_matter import property_lines
from researchwiki.text.notes import ID_PROPERTY, decode

_OUR_PAGE = re.compile(rf"^{ID_PROPERTY}:", re.MULTILINE)


class NoteFiles(TextFiles):
    origin = "obsidian"
    suffixes = (".md", ".markdown", ".txt")
    formats = ("Markdown", "text")

    def want_file(self, path: Path, data: bytes, tools: WorkspaceTools) -> list[Wanted]:
        if self.passes_over(path, data):
            raise UnreadableFile("This is one of researchwiki's own pages.", "Add the source that it was made from.")
        return super().want_file(path, data, tools)

    def passes_over(self, path: Path, data: bytes) -> bool:
        return bool(_OUR_PAGE.search(property_lines(decode(data))))

    def is_copy_of_page(self, metadata: Metadata) -> bool:
        """A clipping is. Any other note only names the page that it is about."""
        return "clippings" in map(str.lower, metadata.tags) or bool(metadata.authors or metadata.published_date)

    def read(self, data: bytes, suffix: str) -> Document:
        from researchwiki.parse.markdown import read_markdown

        return read_markdown(data)
