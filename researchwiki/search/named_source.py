"""Which public source an agent means."""

from researchwiki.search.cache import SearchCache
from researchwiki.search.filters import find_source


def public_source_id(cache: SearchCache, name: str) -> str:
    owner = find_source(cache, name, public=True)
    return str(cache.value("SELECT id FROM owners WHERE number = ?", owner))
