"""Runs and spending, without what would tell of a private source.

A run does not record whether a file that it failed to add was private. So only what is known to be public is shown.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from researchwiki.clock import Clock
from researchwiki.domain.run import Run
from researchwiki.serve.published import Index, Published
from researchwiki.store.call_log import CallLog
from researchwiki.store.layout import Layout
from researchwiki.store.runs import Runs
from researchwiki.store.stamps import stamp


class Spending(NamedTuple):
    by_day: dict[date, float]
    by_run: dict[str | None, float]


def public_runs(wiki: Published) -> Iterator[Run]:
    """Those that added or changed a public source, newest first."""
    index = wiki.index()
    for run_id, run_stamp in reversed(Runs(wiki.layout).stamps.items()):
        run = _public_part(_read_run(wiki.layout, run_id, run_stamp), index)
        if run.added or run.updated:
            yield run


def last_run(wiki: Published) -> Run | None:
    """The last ingest, unless all that it brought in is private."""
    if (last := Runs(wiki.layout).last_ingest()) is None:
        return None
    shown = _public_part(last, wiki.index())
    if shown.added or shown.updated or not (last.added or last.updated):
        return shown
    return next((run for run in public_runs(wiki) if run.command == "ingest"), None)


def unfinished_since(wiki: Published) -> datetime | None:
    with suppress(FileNotFoundError):  # it ended this instant
        if run := Runs(wiki.layout).unfinished():
            return run.started
    return None


def spending(wiki: Published) -> Spending:
    return _read_spending(wiki.layout, wiki.clock, wiki.private(), stamp(wiki.layout.audit))


def _public_part(run: Run, index: Index) -> Run:
    return run.replace(
        added=tuple(each for each in run.added if each in index.sources),
        updated=tuple(each for each in run.updated if each in index.sources),
        troubles=tuple(each for each in run.troubles if each.subject == "arXiv" or each.subject in index.names),
    )


@lru_cache(maxsize=8192)
def _read_run(layout: Layout, run_id: str, _stamp: str) -> Run:
    return Runs(layout).get(run_id)


@lru_cache(maxsize=1)
def _read_spending(layout: Layout, clock: Clock, private: frozenset[str], _stamp: str) -> Spending:
    found = Spending(defaultdict(float), defaultdict(float))
    for row in CallLog(layout.audit, clock).paid():
        if row.time and row.source not in private:
            found.by_day[row.time.astimezone(clock.zone).date()] += row.cost_usd
            found.by_run[row.run] += row.cost_usd
    return found
