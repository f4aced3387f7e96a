"""`remove`: the wiki becomes what it would be had the sources never come."""

from collections.abc import Sequence
from pathlib import Path

from researchwiki.build.removals import finish_removals, readable_document
from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.reports import Progress, RemoveReport
from researchwiki.store.lookup import find_source
from researchwiki.store.run_journal import begin_run, end_run, next_run
from researchwiki.store.source_table import ids_added_by, runs_that_added
from researchwiki.store.stores import Stores, reading
from researchwiki.store.tombstones import Tombstones


def remove(root: Path, names: Sequence[str], run: str | None, *, dry_run: bool, progress: Progress) -> RemoveReport:
    """If one name is unknown, nothing is removed."""
    if bool(names) == bool(run):
        raise InvalidRequest(
            "Name either sources or a run.", "Use `researchwiki remove ID` or `researchwiki remove --run RUN`."
        )
    with (reading if dry_run else writing)(root) as stores:
        library = stores.library
        typed_in = [name for name in names if name in stores.index.hand_added() and name not in library]
        ids = _added_by(stores, run) if run else _named(stores, [name for name in names if name not in typed_in])
        if dry_run:
            return RemoveReport([*ids, *typed_in], dry_run=True)

        begun, tombstones = next_run(stores, "remove"), Tombstones(stores.layout)
        begin_run(stores, begun)
        for source_id in ids:
            source = library.source(source_id)
            documents = (readable_document(library, source, snapshot) for snapshot in source.snapshots)
            tombstones.begin(source, documents, stores.clock.now(), undone=bool(run))
        for entry_id in typed_in:
            stores.index.drop_edits(entry_id)
        archived = finish_removals(library, stores.index)
        end_run(stores, begun, begun.replace(removed=tuple(ids)))
        built = compile_wiki(stores, progress)
        return RemoveReport([*ids, *typed_in], archived=[*built.archived, *archived], problems=built.problems)


def _named(stores: Stores, names: Sequence[str]) -> list[str]:
    """A source that is gone already is no error, so that a removal that was cut short can be run again."""
    ids = []
    for name in names:
        try:
            ids.append(find_source(stores.library, name))
        except PaperNotFound:
            gone = Tombstones(stores.layout).all()
            if not any(name == stone.id or name in (key.partition(":")[2] for key in stone.keys) for stone in gone):
                raise
    return list(dict.fromkeys(ids))


def _last_run_that_added(stores: Stores) -> str | None:
    """A run that was cut short counts, and so does one whose own file has not been synced yet."""
    orders = runs_that_added(stores.catalog)
    orders |= {
        run.id: run.order for run in (*stores.runs.in_order(), stores.runs.unfinished()) if run and run.id in orders
    }
    return max(orders, key=lambda run_id: (orders[run_id], run_id), default=None)


def _added_by(stores: Stores, run: str) -> list[str]:
    if run == "last":
        run = _last_run_that_added(stores) or run
    ids = ids_added_by(stores.catalog, run)
    if not ids and run not in stores.runs.stamps:
        raise PaperNotFound(f"No run called {run} added anything.", "Run ids are in log.md. `last` is the newest.")
    return ids
