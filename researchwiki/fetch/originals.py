"""Parses an original of any kind."""

from researchwiki.fetch.arrival import Text
from researchwiki.fetch.registry import source_kinds
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools


def parse_original(data: bytes, suffix: str, tools: Tools) -> Text:
    """`suffix` is a Snapshot's `original_suffix`. Raises UnreadableFile."""
    readers = (kind for kind in source_kinds() if suffix and suffix in (*kind.suffixes, kind.stand_in_suffix))
    return next(readers, SourceKind()).parse(data, suffix, tools)
