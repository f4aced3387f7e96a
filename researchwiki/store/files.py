"""The only functions that change files. A reader sees the old content or the new, never a part."""

import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from researchwiki.errors import WorkspaceError

if TYPE_CHECKING:
    from pydantic import BaseModel

Stored = TypeVar("Stored", bound="BaseModel")
Outcome = TypeVar("Outcome")

TEMPORARY_SUFFIX = ".rwtmp"

_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 2.0)  # seconds


def write_file(path: Path, content: bytes | str, *, durable: bool = True) -> bool:
    """Replaces a file unless it already holds this content, and says whether it did.

    A file that can be derived again need not be `durable`, which spares two waits for the disk.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return False
    with _staged(path, data, durable=durable) as temporary:
        move_file(temporary, path, durable=durable)
    return True


def swap_file(path: Path, data: bytes, *, expected: bytes | None) -> bool:
    """Replaces a file that a person may be saving too, but only if it still holds what we read."""

    def swap() -> bool:
        # Each attempt looks again, since whoever held the file may have been saving it.
        if is_unchanged := read_if_present(path) == expected:
            _move(temporary, path, durable=True)
        return is_unchanged

    with _staged(path, data, durable=True) as temporary:
        return _patiently(swap)


def move_file(path: Path, destination: Path, *, durable: bool = True) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if path.parent.stat().st_dev == destination.parent.stat().st_dev:
        _patiently(lambda: _move(path, destination, durable=durable))
    else:  # a folder of the vault is a link to another drive
        write_file(destination, path.read_bytes())
        _patiently(path.unlink)


def _patiently(attempt: Callable[[], Outcome]) -> Outcome:
    """Windows refuses to replace a file while an editor, a sync client or a virus scanner has it open."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            return attempt()
        time.sleep(seconds)
    return attempt()


def _move(path: Path, destination: Path, *, durable: bool) -> None:
    path.replace(destination)
    if durable and os.name == "posix":
        folder = os.open(destination.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _staged(path: Path, data: bytes, *, durable: bool) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}{TEMPORARY_SUFFIX}")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        yield temporary
    except OSError as error:
        error.filename, error.filename2 = str(path), None  # the staged name would mean nothing to a reader
        raise
    finally:
        with suppress(OSError):  # a read-only disk refuses even this
            temporary.unlink()


def remove_staged_files(folder: Path) -> None:
    """Deletes what a killed process had begun to write."""
    for path in folder.rglob(f".*{TEMPORARY_SUFFIX}"):
        path.unlink(missing_ok=True)


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def append_line(path: Path, line: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab+") as file:
        # A crash can leave half a line, which must not swallow this one.
        if file.tell():
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                file.write(b"\n")
        file.write(line.encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def write_value(path: Path, value: "BaseModel", *, inherit: bool = True) -> bool:
    """Spells out every value, so that the file means the same whatever becomes of a default.

    Unknown keys that were read with the value are kept. So are those in the file now, unless the value is another
    thing than the one that it replaces, and must not `inherit`.
    """
    from researchwiki.store.unknown_keys import dump_with_unknown_keys  # a query starts sooner without pydantic

    return write_file(path, dump_with_unknown_keys(value, read_if_present(path) if inherit else None))


def read_value(path: Path, kind: type[Stored]) -> Stored:
    from researchwiki.store.unknown_keys import remember_unknown_keys

    stored = path.read_bytes()
    with suppress(ValueError):
        return kind.model_validate_json(stored, extra="forbid")  # the usual case: no key is unknown
    try:
        value = kind.model_validate_json(stored)
    except ValueError as error:
        raise WorkspaceError(
            f"{path} is damaged or only partly synced.",
            "Let the sync finish, or restore the file from git or a backup. It was not overwritten.",
        ) from error
    remember_unknown_keys(value, stored)
    return value
