"""The only functions that change files. A reader sees the old content or the new, never a part."""

import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from researchwiki.errors import WorkspaceError

if TYPE_CHECKING:
    from pydantic import BaseModel

Stored = TypeVar("Stored", bound="BaseModel")


def write_file(path: Path, content: bytes | str, *, durable: bool = True) -> bool:
    """Replaces a file unless it already holds this content, and says whether it did.

    A file that can be derived again need not be `durable`, which spares two waits for the disk.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}.rwtmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    if durable and os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return True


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


def write_value(path: Path, value: "BaseModel") -> bool:
    return write_file(path, value.model_dump_json(indent=1, exclude_defaults=True) + "\n")


def read_value(path: Path, kind: type[Stored]) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValueError as error:
        raise WorkspaceError(
            f"{path} is damaged or only partly synced.",
            "Let the sync finish, or restore the file from git or a backup. It was not overwritten.",
        ) from error
