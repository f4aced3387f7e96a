"""Keeps the log true across a crash: what a run did before it was cut short is still credited to it."""

from researchwiki.domain.run import Run
from researchwiki.store.call_log import CallLog
from researchwiki.store.source_table import ids_added_by, ids_updated_by
from researchwiki.store.stores import Stores
from researchwiki.store.tombstones import Tombstones


def next_run(stores: Stores, command: str) -> Run:
    """A new run, or today's run of the same command if that was cut short. Nothing is written."""
    run = _cut_short(stores)
    if run and run.command == command and run.id.startswith(str(stores.clock.today())):
        return run
    now = stores.clock.now()
    run_id = stores.runs.new_id(now.astimezone(stores.clock.zone), taken=run.id if run else None)
    earlier = (*stores.runs.in_order(), *([run] if run else []))
    after = max((other.order for other in earlier if other.order >= now), default=None)
    return Run(id=run_id, command=command, started=now, after=after)


def begin_run(stores: Stores, run: Run) -> None:
    if (other := _cut_short(stores)) and other.id != run.id:
        stores.runs.save(other)
    stores.runs.begin(run)


def end_run(stores: Stores, begun: Run, done: Run) -> Run | None:
    """Stores a run: `begun` as `next_run` gave it, with what this process has `done` added. None if it is no change."""
    added = {*begun.added, *done.added}
    run = done.replace(
        added=tuple(sorted(added)),
        updated=tuple(sorted({*begun.updated, *done.updated} - added)),
        removed=tuple(sorted({*begun.removed, *done.removed})),
        cost_usd=round(begun.cost_usd + done.cost_usd, 6),
    )
    stores.runs.save(run)
    stores.runs.end()
    return run if run.added or run.updated or run.removed else None


def _cut_short(stores: Stores) -> Run | None:
    """The unfinished run with what it had done, if it had done anything."""
    if not (run := stores.runs.unfinished()):
        return None
    call_log = CallLog(stores.layout.audit, stores.clock)
    run = run.replace(
        added=tuple(ids_added_by(stores.catalog, run.id)),
        updated=tuple(ids_updated_by(stores.catalog, run.id, run.started)),
        removed=tuple(stone.id for stone in Tombstones(stores.layout).all() if stone.removed >= run.started),
        cost_usd=round(call_log.spent_by(run.id), 6),
        month_cost_usd=round(call_log.spent_this_month(), 6),
    )
    return run if run.added or run.updated or run.removed or run.cost_usd else None
