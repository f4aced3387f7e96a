"""`records/removed/`: what the reader took out, so that no run brings it back unasked."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

from researchwiki.domain.base import Value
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

    def begin(self, source: Source, now: datetime, *, undone: bool) -> None:
        tombstone = Tombstone(id=source.id, keys=source.keys, removed=now, undone=undone)
        if not source.private and not undone:
            tombstone = tombstone.replace(title=source.title, abstract=source.metadata.abstract)
        write_value(_file(self._begun, source), Removal(source=source, tombstone=tombstone))

    def unfinished(self) -> list[Removal]:
        return [read_value(path, Removal) for path in sorted(self._begun.glob("*.json"))]

    def finish(self, removal: Removal) -> None:
        write_value(_file(self._finished, removal.source), removal.tombstone)
        _file(self._begun, removal.source).unlink()


def _file(folder: Path, source: Source) -> Path:
    # Another work may take the id later.
    return folder / f"{source.id}-{digest(source.original_path, length=6)}.json"
