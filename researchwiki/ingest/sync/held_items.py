"""What the wiki has of an app's items. An item's state is stored with its source, so a crash cannot part the two."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from researchwiki.domain.source import Highlight, Metadata, Source, Synced
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.hashing import digest
from researchwiki.store.library import Library
from researchwiki.store.tombstones import Tombstone, Tombstones


class HeldItems:
    def __init__(self, library: Library) -> None:
        self.library = library

    def source(self, key: str) -> Source | None:
        source_id = self.library.find([key])
        return self.library.source(source_id) if source_id and source_id not in self.library.damaged else None

    def is_removed(self, name: str) -> bool:
        """By the reader, who has not added the work again since. Undoing a whole run is no judgement of it."""
        return name in self._removed

    def has_undone(self, prefix: str) -> bool:
        keys = (key for stone in self._gone if stone.undone for key in stone.keys)
        return any(key.startswith(prefix) for key in keys)

    @cached_property
    def _removed(self) -> set[str]:
        return {key for stone in self._gone if not stone.undone for key in stone.keys}

    @cached_property
    def _gone(self) -> list[Tombstone]:
        return [stone for stone in Tombstones(self.library.layout).all() if not self.library.find(stone.keys)]


def state_of(
    name: str, work: Metadata, highlights: Sequence[Highlight], *more: str, replaces: tuple[str, ...] = ()
) -> Synced:
    ids = tuple(highlight.id for highlight in highlights)
    state = digest(work.model_dump_json(exclude_defaults=True), *ids, *more, *replaces)
    return Synced(name=name, state=state, highlights=ids, tags=work.tags, replaces=replaces)


def synced(wanted: Wanted, item: Synced, highlights: tuple[Highlight, ...]) -> Wanted:
    """The same, but that it brings the item's marks, and is not fetched while the item is unchanged."""
    return replace(wanted, fetch=partial(_fetch, wanted, item, highlights), held_as=item.key)


def _fetch(wanted: Wanted, item: Synced, highlights: tuple[Highlight, ...]) -> Arrival:
    arrival = wanted.fetch()
    work = arrival.metadata.replace(tags=tuple(dict.fromkeys((*arrival.metadata.tags, *item.tags))))
    return replace(
        arrival, metadata=work, keys=(*arrival.keys, item.name, item.key), highlights=highlights, synced=item
    )
