"""The kinds of source. To add one, write its module in `kinds/` and name its class here."""

from functools import cache
from pkgutil import resolve_name

from researchwiki.fetch.arrival import Text
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools

# The first to claim a thing gets it. They are named, not imported, since some kinds use the others.
_KINDS = (
    "arxiv_ids:ArxivIds",
    "dois:Dois",
    "github:Repositories",
    "youtube:Videos",
    "web_addresses:WebAddresses",
    "pdf_files:PdfFiles",
    "note_files:NoteFiles",
    "html_files:HtmlFiles",
    "subtitle_files:SubtitleFiles",
    "library_entries:LibraryExports",
    "readwise:ReadwiseExports",
    "research_directory:ResearchDirectories",
)


@cache
def source_kinds() -> tuple[SourceKind, ...]:
    return tuple(resolve_name(f"researchwiki.fetch.kinds.{name}")() for name in _KINDS)


def kind_of_suffix(suffix: str) -> SourceKind | None:
    return next((kind for kind in source_kinds() if suffix.lower() in kind.suffixes), None)


def parse_original(data: bytes, suffix: str, tools: Tools) -> Text:
    """`suffix` is a Snapshot's `original_suffix`. Raises UnreadableFile."""
    readers = (kind for kind in source_kinds() if suffix and suffix in (*kind.suffixes, kind.stand_in_suffix))
    return next(readers, SourceKind()).parse(data, suffix, tools)
