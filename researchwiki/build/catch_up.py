"""For commands that only read, but need what a compile derives."""

from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.reports import Progress
from researchwiki.store.stores import reading


def catch_up(root: Path, progress: Progress) -> None:
    """Links, concepts and citation keys are in the catalogue, which only a compile fills after it was deleted."""
    with reading(root) as stores:
        is_filled = stores.catalog.value("SELECT 1 FROM entries") or not stores.catalog.value("SELECT 1 FROM sources")
    if not is_filled:
        with writing(root) as stores:
            compile_wiki(stores, progress)
