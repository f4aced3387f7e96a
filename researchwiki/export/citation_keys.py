"""Citation keys, such as `yao2022react`. A draft that cites one must find the same work years later.

So a key is given once, when a source arrives, and is stored among the source's identifiers. Only a key that the
reader imports or types into the index replaces it, and the earlier one then still leads to the source.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from slugify import slugify

from researchwiki.domain.names import split_name
from researchwiki.domain.source import Source
from researchwiki.export.entry import IndexEntry
from researchwiki.hashing import digest
from researchwiki.store.catalog import Catalog
from researchwiki.store.entry_table import keyed_entries
from researchwiki.store.library import Library
from researchwiki.store.source_table import sources_by_identifier
from researchwiki.store.tombstones import Tombstones

_PREFIX = "cite:"
_NOT_IN_A_KEY = re.compile(r"[^\w:./+?!&$<>|*@;'\[\]()^`-]+")
_SMALL_WORDS = frozenset(["a", "an", "the", "on", "of", "in", "to", "for", "is", "are", "do", "does", "towards"])


class KeyGiver:
    def __init__(self, library: Library) -> None:
        self._library = library

    def keyed(self, source: Source) -> Source:
        """The source with a key: the one that came with it if that is free, else the one it has, else a new one."""
        metadata = source.metadata
        imported = _legal(metadata.citation_key)
        if imported and _PREFIX + imported in source.keys:
            return source
        if imported and not self._is_taken(imported, source):
            key = imported
        elif given_key(source):
            return source
        else:
            key = imported or _natural(metadata.authors, metadata.published_date, source.title)
            # Were a private source to hold the plain key, a public one's ending would betray it.
            if source.private or self._is_taken(key, source):
                key = _distinguished(key, source.id)
        return source.replace(keys=(*source.keys, _PREFIX + key))

    def _is_taken(self, key: str, source: Source) -> bool:
        """A removed work keeps its key, and gets it back if it returns."""
        removed = self._removed.get(_PREFIX + key)
        return bool(self._library.find([_PREFIX + key]) or (removed and removed.isdisjoint(source.keys)))

    @cached_property
    def _removed(self) -> dict[str, set[str]]:
        stones = Tombstones(self._library.layout).all()
        return {key: set(stone.keys) for stone in stones for key in stone.keys if key.startswith(_PREFIX)}


def given_key(source: Source) -> str | None:
    return next((key.removeprefix(_PREFIX) for key in reversed(source.keys) if key.startswith(_PREFIX)), None)


def key_of(entry: IndexEntry) -> str:
    """An entry that was typed into the index was given no key, and gets one that no other entry can disturb."""
    typed = _legal(entry.citation_key)
    return typed or _distinguished(_natural(entry.authors, entry.published_date, entry.title), entry.id)


def citation_keys(catalog: Catalog) -> dict[str, str]:
    """Every source's key by its id. Where the reader typed one key twice, the older source keeps it."""
    keys: dict[str, str] = {}
    taken = set()
    for source_id, listed, entry in keyed_entries(catalog):
        key = _legal(listed) or key_of(IndexEntry.model_validate_json(entry))
        keys[source_id] = _distinguished(key, source_id) if key.casefold() in taken else key
        taken.add(keys[source_id].casefold())
    return keys


def sources_by_key(catalog: Catalog) -> dict[str, str]:
    """The source that each key leads to, keys that have been replaced included."""
    current = {key: source_id for source_id, key in citation_keys(catalog).items()}
    return sources_by_identifier(catalog, _PREFIX) | current


def _natural(authors: Sequence[str], published: str | None, title: str) -> str:
    """As Google Scholar makes them: family name, year, and the title's first word of substance."""
    family = slugify(split_name(authors[0]).family[:100], separator="") if authors else ""
    year = re.search(r"\d{4}", published or "")
    words = slugify(title[:200]).split("-")
    word = next((word for word in words if word not in _SMALL_WORDS), words[0])
    return f"{family[:24]}{year[0] if year else ''}{word[:24]}" or "source"


def _distinguished(key: str, source_id: str) -> str:
    return f"{key}-{digest(source_id, length=4)}"


def _legal(key: str | None) -> str:
    """Without what would end a key in BibTeX, or be a command in LaTeX."""
    return _NOT_IN_A_KEY.sub("-", key or "").strip("-")
