"""Which of the wiki's papers are looked up today: the recent ones, and the next stretch of the others."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta

from researchwiki.store.stores import Stores

_RECENT = timedelta(days=30)


def todays_turn(stores: Stores, kind: str, after: str, *, recent: int, total: int) -> tuple[list[str], str]:
    """Identifiers of one `kind`, the recent first, and the one after which the next turn starts."""
    rows = stores.catalog.rows(
        "SELECT substr(key, ?), max(added) FROM keys CROSS JOIN sources ON sources.id = source "
        "WHERE key GLOB ? GROUP BY key ORDER BY key",
        len(kind) + 2,
        f"{kind}:*",
    )
    since = str(stores.clock.today() - _RECENT)
    daily = [name for _, name in sorted(((day, name) for name, day in rows if day >= since), reverse=True)[:recent]]
    taken = set(daily)
    others = next_stretch([name for name, _ in rows if name not in taken], after, total - len(daily))
    return daily + others, others[-1] if others else after


def next_stretch(names: Sequence[str], after: str, length: int) -> list[str]:
    """Of sorted names, going round to the first after the last."""
    start = bisect_right(names, after)
    return [*names[start:], *names[:start]][:length]
