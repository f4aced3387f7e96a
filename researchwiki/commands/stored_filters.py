"""A search's filters as a saved table or question keeps them."""

from collections.abc import Iterable

from researchwiki.domain.saved_table import FilterValue
from researchwiki.search.request import Filters
from researchwiki.text.plain import one_line


def stored_filters(given: Filters) -> dict[str, FilterValue]:
    return {name: stored for name, value in given.items() if (stored := _stored(value)) not in (None, "", ())}


def _stored(value: object) -> FilterValue:
    if isinstance(value, bool | int | float):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(filter(None, (one_line(str(each)) for each in value)))
    return "" if value is None else one_line(str(value))
