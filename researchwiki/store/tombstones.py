"""`records/removed/`: what the reader took out, so that no run brings it back unasked."""

from collections.abc import Iterable, Set
from datetime import datetime
from functools import cached_property
from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.domain.document import Document
from researchwiki.domain.source import Source
from researchwiki.hashing import digest
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout


class Tombstone(Value):
    id: str
    keys: tuple[str, ...]
    removed: datetime
    undone: bool = False  # went with its whole run, which is no judgement of the paper
    title: str = ""
    abstract: str = ""
    private: bool | None = None  # the first release did not say
    passages: tuple[str, ...] = ()  # hashes of a private source's paragraphs, by which an edited copy is known

    @property
    def was_private(self) -> bool:
        return not (self.title or self.undone) if self.private is None else self.private

    def fits(self, keys: Iterable[str], passages: Set[str] = frozenset()) -> bool:
        """Whether a work has one of the source's identifiers or places, or half of either's paragraphs are shared."""
        shared = len(passages & set(self.passages))
        is_copy = shared > 0 and 2 * shared >= min(len(passages), len(self.passages))
        return is_copy or not _without_versions(keys).isdisjoint(_without_versions(self.keys))


class Removal(Value):
    """A removal that has begun. It names the source's files until the last of them is gone."""

    source: Source
    tombstone: Tombstone


class Tombstones:
    def __init__(self, layout: Layout) -> None:
        self._finished = layout.records / "removed"
        self._begun = layout.records / "removing"

    def all(self) -> list[Tombstone]:
        return [read_value(path, Tombstone) for path in sorted(self._finished.glob("*.json"))]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for tombstone in self.all() for key in tombstone.keys)

    @cached_property
    def private(self) -> list[Tombstone]:
        return [tombstone for tombstone in self.all() if tombstone.was_private]

    def begin(self, source: Source, documents: Iterable[Document | None], now: datetime, *, undone: bool) -> None:
        tombstone = Tombstone(id=source.id, keys=source.keys, removed=now, undone=undone, private=source.private)
        if source.private:
            # It may have been removed before, with another text.
            file = _file(self._finished, source)
            earlier = read_value(file, Tombstone) if file.exists() else tombstone
            tombstone = tombstone.replace(
                keys=tuple(dict.fromkeys((*source.keys, *earlier.keys))),
                passages=tuple(sorted(set(earlier.passages).union(*map(passage_hashes, documents)))),
            )
        elif not undone:
            tombstone = tombstone.replace(title=source.title, abstract=source.metadata.abstract)
        write_value(_file(self._begun, source), Removal(source=source, tombstone=tombstone))

    def unfinished(self) -> list[Removal]:
        return [read_value(path, Removal) for path in sorted(self._begun.glob("*.json"))]

    def finish(self, removal: Removal) -> None:
        write_value(_file(self._finished, removal.source), removal.tombstone)
        _file(self._begun, removal.source).unlink()


def passage_hashes(document: Document | None) -> set[str]:
    """Without headings, and a publisher's small print and references, which unrelated texts have in common."""
    blocks = document.blocks if document else ()
    return {digest(*b.text.split(), length=10) for b in blocks if b.kind not in ("heading", "front", "reference")}


def _without_versions(keys: Iterable[str]) -> set[str]:
    """A file's key names its place, and then its content."""
    return {key.rpartition(":")[0] if key.startswith("file:") else key for key in keys}


def _file(folder: Path, source: Source) -> Path:
    # Another work may take the id later.
    return folder / f"{source.id}-{digest(source.original_path, length=6)}.json"
