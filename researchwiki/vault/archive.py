"""`archive/`: where the reader's words go when what held them is no longer generated."""

from pathlib import Path

from researchwiki.store.files import move_file

ARCHIVE = "archive"


def archive(vault: Path, file: Path, label: str = "") -> str:
    """Returns the file's new path from the vault folder. A `label` frees the name for a new file."""
    destination, number = vault / ARCHIVE / f"{file.stem}{label}{file.suffix}", 1
    while destination.exists():
        number += 1
        destination = destination.with_stem(f"{file.stem}{label} ({number})")
    move_file(file, destination)
    return destination.relative_to(vault).as_posix()
