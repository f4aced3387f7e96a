"""Opens a workspace for a command that only reads what linking derived."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from researchwiki.store.facts import About
from researchwiki.store.stores import Stores, reading


@contextmanager
def linked(root: Path) -> Iterator[Stores]:
    """Compiles first if the cache is new or behind the records."""
    with reading(root) as stores:
        is_linked = not stores.catalog.touched(About.SOURCE)
    if not is_linked:
        from researchwiki.build.steps import compile_wiki
        from researchwiki.build.writing import writing
        from researchwiki.errors import WorkspaceBusy
        from researchwiki.reports import no_progress

        # The command that holds the lock is linking, and what it has not reached is left out.
        with suppress(WorkspaceBusy), writing(root) as stores:
            compile_wiki(stores, no_progress)
    with reading(root) as stores:
        yield stores
