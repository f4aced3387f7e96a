"""Which of the wiki's papers are looked up today: the recent ones, and the next stretch of the others."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta

from researchwiki.store.source_table import days_added_by_identifier
from researchwiki.store.stores import Stores

_RECENT = timedelta(days=30)


def todays_turn(stores: Stores, kind: str, after: str, *, recent: int, total: int) -> tuple[list[str], str]:
    """Identifiers of one `kind`, the recent first, and the one after which the next turn starts."""
    added = days_added_by_identifier(stores.catalog, kind)
    since = str(stores.clock.today() - _RECENT)
    newest_first = sorted(((day, name) for name, day in added.items() if day >= since), reverse=True)
    daily = [name for _, name in newest_first[:recent]]
    taken = set(daily)
    others = next_stretch([name for name in added if name not in taken], after, total - len(daily))
    return daily + others, others[-1] if others else after


def next_stretch(names: Sequence[str], after: str, length: int) -> list[str]:
    """Of sorted names, going round to the first after the last."""
    start = bisect_right(names, after)
    return [*names[start:], *names[:start]][:length]
