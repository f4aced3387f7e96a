"""Files and folders on this computer."""

from functools import partial
from pathlib import Path

from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.tools import NO_TEXT, Tools
from researchwiki.hashing import sha256


def want_path(path: Path, tools: Tools) -> list[Wanted]:
    if not path.is_dir():
        return [_want_file(path, tools)]
    files = [
        file
        for file in path.rglob("*")
        if file.suffix.lower() == ".pdf" and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        return [failing(str(path), UnreadableFile("The folder holds no PDF.", "Check the folder's name."))]
    return [_want_file(file, tools) for file in sorted(files, key=_newest_version_first)]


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


def _want_file(path: Path, tools: Tools) -> Wanted:
    try:
        content_hash = sha256(read_file(path, tools))
    except UnreadableFile as error:
        return failing(str(path), error)
    return Wanted(str(path), partial(_fetch_pdf, path, tools), held_as=f"sha256:{content_hash}")


def _fetch_pdf(path: Path, tools: Tools) -> Arrival:
    text = tools.read_pdf(read_file(path, tools))
    metadata = text.document.metadata.filled_from(Metadata(title=path.stem))
    if metadata.arxiv_id:
        metadata = metadata.replace(source_url=f"https://arxiv.org/abs/{metadata.arxiv_id}")
        return Arrival("arxiv", f"arxiv://{metadata.arxiv_id}", metadata, text)
    # The hash tells apart two files of one name, and gives away nothing about this computer's folders.
    original_path = f"file://{text.document.original_sha256[:12]}/{path.name}"
    return Arrival("pdf", original_path, metadata, text, problem=None if text.document.blocks else NO_TEXT)


def _newest_version_first(path: Path) -> tuple[str, int]:
    """So that no model is paid to read a version that the same run replaces."""
    paper = parse_arxiv_id(path.stem)
    return (str(path.with_name(paper.id)), -(paper.version or 0)) if paper else (str(path), 0)
