"""What a kind of source can say about itself."""

import time
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

from researchwiki.domain.document import Document
from researchwiki.domain.source import Origin, Source
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Text, Wanted
from researchwiki.fetch.tools import Tools, WorkspaceTools


class FileRole(IntEnum):
    """A folder is read in this order: libraries claim their attached files, and highlights look for their sources."""

    LIBRARY = 0
    DOCUMENT = 1
    HIGHLIGHTS = 2


class SourceKind:
    """By default a kind claims nothing. It overrides a `claims_` method together with the one that follows it.

    Every kind's module is loaded for each ingest, so it imports its parser inside `read`.
    """

    origin: Origin = "web"
    suffixes: tuple[str, ...] = ()  # of the files that it claims, in lower case
    formats: tuple[str, ...] = ()  # what hints call those files
    role = FileRole.DOCUMENT
    side_folder = ""  # ends the name of a folder that belongs to the file beside it, and is not searched
    stand_in_suffix = ""  # of an original that it stores in place of a full text
    bytes_a_page = 5000  # to hold an original to `limits.pages`
    looks_up_together = False  # `want_names` is given all of a run's names at once

    # Arguments of `ingest`, and links in the inbox

    def claims_argument(self, argument: str) -> str | None:
        """The name of what the argument means, in one spelling."""
        return None

    def want_names(self, names: Sequence[str], tools: Tools) -> list[Wanted]:
        """One for each name, in order."""
        raise NotImplementedError

    # Web addresses, wherever they come from

    def claims_address(self, url: str) -> str | None:
        """The name of what is there, if it is not to be downloaded like any other page."""
        return None

    def fetch_address(self, name: str, tools: Tools) -> Arrival:
        raise NotImplementedError

    # Files: by name, in a folder or in the inbox

    def claims_content(self, data: bytes) -> bool:
        """Whether a file is of this kind despite its suffix."""
        return False

    def want_file(self, path: Path, data: bytes, tools: WorkspaceTools) -> list[Wanted]:
        raise NotImplementedError

    def passes_over(self, path: Path, data: bytes) -> bool:
        """Whether a file that was only found in a folder is plainly no source."""
        return False

    # Folders that are read as one thing

    def claims_folder(self, folder: Path) -> Path | None:
        """The file that lists the folder's sources. The inbox reads the folder again when that changes."""
        return None

    def want_folder(self, folder: Path, tools: WorkspaceTools) -> list[Wanted]:
        raise NotImplementedError

    # Sources that we hold

    def fetch_again(self, source: Source, tools: Tools) -> Arrival | None:
        """For retries and `doctor --fetch`. None if this kind cannot get the source."""
        return None

    def read(self, data: bytes, suffix: str) -> Document:
        """What an original says: when it arrives, and again for `rewrite --reparse`."""
        raise UnreadableFile(f"Files of the kind `{suffix}` cannot be read.", "Export it as a PDF or as Markdown.")

    def parse(self, data: bytes, suffix: str, tools: Tools) -> Text:
        """`read`, within the limits. Raises UnreadableFile."""
        pages = tools.settings.limits.pages
        if len(data) > pages * self.bytes_a_page:
            raise UnreadableFile(
                f"The text is longer than the limit of {pages:,} pages.",
                "Raise `limits.pages` in config/settings.yaml.",
            )
        started = time.monotonic()
        try:
            document = self.read(data, suffix)
        except (LookupError, RecursionError, ValueError) as error:  # a file that trips a parser costs only itself
            message = f"The text could not be read ({type(error).__name__})."
            raise UnreadableFile(message, "Try another copy.") from error
        return Text(data, suffix, document, seconds=time.monotonic() - started)
