"""Runs and spending, without what would tell of a private source.

Every problem is counted, but only one that is known to be about something public is given in its own words.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from researchwiki.clock import Clock
from researchwiki.domain.run import Failure, Outcome, Run, Trouble
from researchwiki.serve.published import Index, Published
from researchwiki.store.call_log import CallLog
from researchwiki.store.failures import read_failure
from researchwiki.store.layout import Layout
from researchwiki.store.runs import Runs
from researchwiki.store.stamps import stamp

_WITHHELD = Trouble(
    subject="run",
    message="There was a problem whose words could name a private source.",
    hint="`researchwiki status` has the cause and the remedy.",
)


class EndedRun(NamedTuple):
    run: Run
    outcome: Outcome


class Spending(NamedTuple):
    by_day: dict[date, float]
    by_run: dict[str | None, float]


def public_runs(wiki: Published) -> list[EndedRun]:
    """Those that added or changed a public source, and those that fell short, newest first."""
    index, runs = wiki.index(), Runs(wiki.layout)
    failures = {failure.id: failure for failure in runs.failures.standing() if failure.outcome == "killed"}
    for path, file_stamp in runs.failures.history_stamps().items():
        failure = _read_failure(path, file_stamp)
        failures.setdefault(failure.id, failure)
    shown = {run.id: EndedRun(run, "partial" if run.troubles else "done") for run in _changing_runs(wiki)}
    for failure in failures.values():
        own = Run(id=failure.id, command=failure.command, started=failure.started)
        run = shown[failure.run].run if failure.run and failure.run in shown else own
        shown[run.id] = EndedRun(run.replace(troubles=public_troubles(failure, index)), failure.outcome)
    return sorted(shown.values(), key=lambda ended: (ended.run.order, ended.run.id), reverse=True)


def last_run(wiki: Published) -> Run | None:
    """The last ingest that did its work, unless all that it brought in is private."""
    if (last := Runs(wiki.layout).last_ingest()) is None:
        return None
    shown = _public_part(last, wiki.index())
    if shown.added or shown.updated or not (last.added or last.updated):
        return shown
    return next((run for run in _changing_runs(wiki) if run.command == "ingest"), None)


def standing_failures(wiki: Published) -> list[Failure]:
    """Newest first."""
    index, standing = wiki.index(), Runs(wiki.layout).failures.standing()
    return [failure.replace(troubles=public_troubles(failure, index)) for failure in standing]


def public_troubles(run: Run | Failure, index: Index) -> tuple[Trouble, ...]:
    """Those that are withheld count as one, since their number would tell of private sources too."""

    def public(trouble: Trouble) -> Trouble:
        if trouble.public:
            return trouble.public
        if isinstance(run, Failure) and run.private:
            return _WITHHELD
        is_of_feed = trouble.subject == "arXiv"  # an earlier release did not mark these
        return trouble if is_of_feed or trouble.subject in index.names else _WITHHELD

    return tuple(dict.fromkeys(map(public, run.troubles)))


def unfinished_since(wiki: Published) -> datetime | None:
    with suppress(FileNotFoundError):  # it ended this instant
        if run := Runs(wiki.layout).unfinished():
            return run.started
    return None


def spending(wiki: Published) -> Spending:
    return _read_spending(wiki.layout, wiki.clock, wiki.private(), stamp(wiki.layout.audit))


def _changing_runs(wiki: Published) -> Iterator[Run]:
    index = wiki.index()
    for run_id, run_stamp in reversed(Runs(wiki.layout).stamps.items()):
        run = _public_part(_read_run(wiki.layout, run_id, run_stamp), index)
        if run.added or run.updated:
            yield run


def _public_part(run: Run, index: Index) -> Run:
    return run.replace(
        added=tuple(each for each in run.added if each in index.sources),
        updated=tuple(each for each in run.updated if each in index.sources),
        troubles=public_troubles(run, index),
    )


@lru_cache(maxsize=8192)
def _read_run(layout: Layout, run_id: str, _stamp: str) -> Run:
    return Runs(layout).get(run_id)


@lru_cache(maxsize=8192)
def _read_failure(path: Path, _stamp: str) -> Failure:
    return read_failure(path)


@lru_cache(maxsize=1)
def _read_spending(layout: Layout, clock: Clock, private: frozenset[str], _stamp: str) -> Spending:
    found = Spending(defaultdict(float), defaultdict(float))
    for row in CallLog(layout.audit, clock).paid():
        if row.time and row.source not in private:
            found.by_day[row.time.astimezone(clock.zone).date()] += row.cost_usd
            found.by_run[row.run] += row.cost_usd
    return found
