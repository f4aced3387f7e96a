"""One file on this computer that is one source: a PDF, a note, a saved page or a transcript."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from researchwiki.domain.identifiers import parse_arxiv_id, parse_doi, url_key
from researchwiki.domain.source import Metadata, Origin
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.originals import NOTES, TRANSCRIPTS, parse_original
from researchwiki.fetch.tools import NO_TEXT, Tools, WorkspaceTools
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


def want_document(path: Path, data: bytes, tools: WorkspaceTools) -> Wanted:
    """The file is read again in its turn, so that a folder is never in memory at once."""
    if path.suffix.lower() == ".pdf" or data.startswith(b"%PDF-"):
        return Wanted(str(path), partial(_fetch_pdf, path, tools), held_as=f"sha256:{sha256(data)}")
    return Wanted(str(path), partial(_fetch_text, path, tools), held_as=_file_key(_place(path, tools), data))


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
    return pdf_arrival(data, f"file://{sha256(data)[:12]}/{_storable(path.name)}", one_line(path.stem), tools)


def _fetch_text(path: Path, tools: WorkspaceTools) -> Arrival:
    data, suffix, place = read_file(path, tools), path.suffix.lower(), _place(path, tools)
    text = parse_original(data, suffix, tools)
    if not text.document.blocks:
        raise UnreadableFile("The note has no text.", "Write something in it, and add it again.")
    metadata = text.document.metadata
    url = metadata.source_url
    # A note may name the page that it is about. A clipping of a paper's page is not the paper.
    is_page = url is not None and not (parse_arxiv_id(url) or parse_doi(url))
    is_page = is_page and (suffix not in NOTES or _is_clipping(metadata))
    origin: Origin = "youtube" if suffix in TRANSCRIPTS else "web" if is_page or suffix not in NOTES else "obsidian"
    keys = (_file_key(place, data), *([url_key(url)] if url and is_page else []))
    metadata = metadata.replace(title=metadata.title or one_line(path.stem))
    return Arrival(origin, f"file://{place}/{_storable(path.name)}", metadata, text, keys)


def _is_clipping(metadata: Metadata) -> bool:
    return "clippings" in map(str.lower, metadata.tags) or bool(metadata.authors or metadata.published_date)


def _place(path: Path, tools: WorkspaceTools) -> str:
    """Names where a file is without giving it away. In the vault, that is the same on every computer."""
    whole = path.resolve()
    homes = (tools.layout.obsidian_root, tools.layout.root)
    inside = next((whole.relative_to(top) for top in homes if whole.is_relative_to(top)), whole)
    return digest(os.fsencode(inside.as_posix()).hex(), length=12)


def _file_key(place: str, data: bytes) -> str:
    return f"file:{place}:{sha256(data)[:16]}"


def _storable(name: str) -> str:
    return name if name.isprintable() else one_line(name)
