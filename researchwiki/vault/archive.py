"""`archive/`: where the reader's words go when what held them is no longer generated."""

from pathlib import Path

from researchwiki.store.files import append_line, move_file
from researchwiki.store.layout import HIGHLIGHTS_ENDING

ARCHIVE = "archive"


def archive(vault: Path, file: Path, label: str = "") -> str:
    """Returns the file's new path from the vault folder. A `label` frees the name for a new file."""
    destination, number = vault / ARCHIVE / f"{file.stem}{label}{file.suffix}", 1
    while destination.exists():
        number += 1
        destination = destination.with_stem(f"{file.stem}{label} ({number})")
    if file.is_relative_to(vault / "raw") and not file.name.endswith(HIGHLIGHTS_ENDING):
        append_line(vault / ARCHIVE / ".gitignore", f"/{destination.name}")  # full text stays out of git here too
    move_file(file, destination)
    return destination.relative_to(vault).as_posix()
