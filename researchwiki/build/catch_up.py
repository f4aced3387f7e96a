"""For commands that only read, but need what a compile derives."""

from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.reports import Progress
from researchwiki.store.entry_table import awaits_first_build
from researchwiki.store.stores import reading


def catch_up(root: Path, progress: Progress) -> None:
    """Links, concepts and citation keys are in the catalogue, which only a compile fills after it was deleted."""
    with reading(root) as stores:
        is_behind = awaits_first_build(stores.catalog)
    if is_behind:
        with writing(root) as stores:
            compile_wiki(stores, progress)
