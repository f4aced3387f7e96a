"""Reads a file on this computer, and makes a source of one that holds a text."""

import os
from functools import partial
from pathlib import Path

from researchwiki.domain.identifiers import parse_arxiv_id, parse_doi, url_key
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools, WorkspaceTools
from researchwiki.hashing import digest, sha256
from researchwiki.text.plain import one_line


def read_file(path: Path, tools: Tools) -> bytes:
    limit = tools.settings.limits.megabytes
    try:
        if not path.is_file():
            raise UnreadableFile("This is not a regular file.", "Name a file or a folder.")
        if path.stat().st_size > limit * 1_000_000:
            raise UnreadableFile(
                f"The file is larger than the limit of {limit:g} MB.",
                "Raise `limits.megabytes` in config/settings.yaml.",
            )
        return path.read_bytes()
    except OSError as error:
        raise UnreadableFile(f"The file cannot be read: {error.strerror}.", "Check its permissions.") from error


class TextFiles(SourceKind):
    """A kind whose every file is one source. It needs only `origin`, `suffixes`, `formats` and `read`."""

    def want_file(self, path: Path, data: bytes, tools: WorkspaceTools) -> list[Wanted]:
        """The file is read again in its turn, so that a folder is never in memory at once."""
        return [Wanted(str(path), partial(self._fetch, path, tools), held_as=file_identity(path, data, tools)[1])]

    def is_copy_of_page(self, metadata: Metadata) -> bool:
        """Whether the file is the web page that it names as its `source_url`."""
        return False

    def _fetch(self, path: Path, tools: WorkspaceTools) -> Arrival:
        data = read_file(path, tools)
        original_path, key = file_identity(path, data, tools)
        text = self.parse(data, path.suffix.lower(), tools)
        if not text.document.blocks:
            raise UnreadableFile("The note has no text.", "Write something in it, and add it again.")
        metadata = text.document.metadata
        origin, keys, url = self.origin, [key], metadata.source_url
        # A clipping of a paper's page is not the paper.
        if url and self.is_copy_of_page(metadata) and not (parse_arxiv_id(url) or parse_doi(url)):
            origin = "web"
            keys.append(url_key(url))
        metadata = metadata.replace(title=metadata.title or one_line(path.stem))
        return Arrival(origin, original_path, metadata, text, tuple(keys))


def storable_name(path: Path) -> str:
    return path.name if path.name.isprintable() else one_line(path.name)


def _place(path: Path, tools: WorkspaceTools) -> str:
    """Names where a file is without giving it away. In the vault, that is the same on every computer."""
    real = path.resolve()
    homes = (tools.layout.obsidian_root, tools.layout.root)
    inside = next((real.relative_to(top) for top in homes if real.is_relative_to(top)), real)
    return digest(os.fsencode(inside.as_posix()).hex(), length=12)


def file_identity(path: Path, data: bytes, tools: WorkspaceTools) -> tuple[str, str]:
    """Its `original_path`, and the key of this very text at this place."""
    place = _place(path, tools)
    return f"file://{place}/{storable_name(path)}", f"file:{place}:{sha256(data)[:16]}"
