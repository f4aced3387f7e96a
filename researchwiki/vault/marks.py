"""The ratings and ticks that the reader has saved on pages."""

from researchwiki.store.page_bases import Bases
from researchwiki.store.stores import Stores, unless_busy
from researchwiki.vault.locations import PageLocations


def read_marks(stores: Stores) -> set[str]:
    """Brings the catalogue's ratings and ticks up to what the reader saved. Returns the ids of the pages found."""
    locations = PageLocations(stores.layout, stores.catalog, Bases(stores.layout))
    with unless_busy():
        locations.read_marks()
    return set(locations.paths)
