"""Checks of `records/` in itself."""

import re
from collections.abc import Iterator
from itertools import pairwise

from researchwiki.commands.doctor.defect import Defect
from researchwiki.commands.doctor.examination import Examination
from researchwiki.domain.record import Record
from researchwiki.domain.source import Source
from researchwiki.errors import WorkspaceError
from researchwiki.store.library import is_unwritten
from researchwiki.store.page_bases import Bases
from researchwiki.store.source_table import shared_identifiers
from researchwiki.store.stores import Stores
from researchwiki.store.tombstones import Tombstones

_RESTORE = "Restore its file under records/sources/ from git or a backup."


def readable(examination: Examination) -> Iterator[Defect]:
    stores = examination.stores
    for source_id, error in stores.library.damaged.items():
        yield Defect(source_id, error.message, error.hint)
    for run_id in stores.runs.stamps:
        try:
            stores.runs.get(run_id)
        except WorkspaceError as error:
            yield Defect(run_id, error.message, error.hint)
    bases = Bases(stores.layout)
    for page_id, found in examination.bases.items():
        try:
            if not examination.recall(f"base {page_id}", found):
                bases.get(page_id)
                examination.note(f"base {page_id}", found)
        except WorkspaceError as error:
            yield Defect(page_id, error.message, error.hint)


def ids(stores: Stores, source: Source, record: Record | None) -> Iterator[Defect]:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", source.id):
        yield Defect(source.id, "The id is not a slug.", _RESTORE)
    if record and len({claim.id for claim in record.claims}) < len(record.claims):
        yield Defect(source.id, "Two of its claims have one id.", f"Run `researchwiki rewrite {source.id}`.")


def removals(examination: Examination) -> Iterator[Defect]:
    for removal in Tombstones(examination.stores.layout).unfinished():
        yield Defect(removal.source.id, "Its removal was cut short.")


def states(stores: Stores, source: Source, record: Record | None) -> Iterator[Defect]:
    if source.history[0].state != "fetched":
        yield Defect(source.id, "Its history does not start with `fetched`.", _RESTORE)
    if any(later.at < earlier.at for earlier, later in pairwise(source.history)):
        yield Defect(source.id, "Its history is out of order.", "Check this computer's clock.", "warning")
    if source.state == "written" and record is None and not source.generated:
        yield Defect(source.id, "It is marked as written, and has no record.", "Run `researchwiki rewrite`.")
    elif record and source.snapshot_of(record.provenance.text_sha256) is None:
        yield Defect(source.id, "Its record names a text that it does not have.", "Run `researchwiki rewrite`.")
    elif is_unwritten(source, record):
        yield Defect(source.id, "Its newest text has no record yet.", "Run `researchwiki rewrite`.", "warning")


def duplicates(examination: Examination) -> Iterator[Defect]:
    shared = {" and ".join(sources): key for key, sources in shared_identifiers(examination.stores.catalog).items()}
    for sources, key in shared.items():
        yield Defect(sources, f"They are one work: both are {key}.", "Take one out with `researchwiki remove ID`.")
