"""Disk space that a writing command sets aside, so that a reply which was paid for fits on a disk that just filled."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from researchwiki.store.files import TEMPORARY_SUFFIX

_NAME = f".reserve{TEMPORARY_SUFFIX}"
_BYTES = 512 * 1024  # the replies of all calls in flight, several times over


def was_left_behind(records: Path) -> bool:
    """Only a process that was killed leaves its reserve."""
    return (records / _NAME).exists()


@contextmanager
def reserved(records: Path) -> Iterator[None]:
    try:
        # Not staged, or a kill could leave a staged file and no reserve that tells of it.
        (records / _NAME).write_bytes(os.urandom(_BYTES))  # zeros take no room on a compressing disk
        yield
    finally:
        (records / _NAME).unlink(missing_ok=True)


def write_or_use_reserve(records: Path, write: Callable[[], object]) -> None:
    """The failure is raised even when the reserve saved the write, so that nothing more is spent."""
    try:
        write()
    except OSError:
        with suppress(FileNotFoundError):
            os.truncate(records / _NAME, 0)
        write()
        raise
