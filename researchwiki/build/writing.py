"""Opens a workspace for a command that changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from researchwiki.build.removals import finish_removals
from researchwiki.store.defaults import copy_defaults
from researchwiki.store.files import remove_staged_files
from researchwiki.store.privacy import adopt_marks
from researchwiki.store.reserve import reserved, was_left_behind
from researchwiki.store.scaffold import save_manifest
from researchwiki.store.stores import Stores, locked


@contextmanager
def writing(root: Path, *, wait_seconds: float = 0) -> Iterator[Stores]:
    """Takes the lock, saves the reader's edits of the index, and finishes what a crash left undone."""
    with locked(root, wait_seconds=wait_seconds) as stores:
        if was_left_behind(stores.layout.records):
            for folder in (stores.layout.vault, root):
                remove_staged_files(folder)
        with reserved(stores.layout.records):
            save_manifest(root, stores.manifest)
            copy_defaults(root, add_missing=False)
            stores.index.save_hand_edits()
            finish_removals(stores.library, stores.index)
            adopt_marks(stores.library, stores.index)
            yield stores
