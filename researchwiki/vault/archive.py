"""`archive/`: where the reader's words go when what held them is no longer generated."""

from pathlib import Path

from researchwiki.store.files import move_file, read_if_present, write_file
from researchwiki.store.layout import HIGHLIGHTS_ENDING

ARCHIVE = "archive"


def archive(vault: Path, file: Path, label: str = "") -> str:
    """Returns the file's new path from the vault folder. A `label` frees the name for a new file."""
    destination, number = vault / ARCHIVE / f"{file.stem}{label}{file.suffix}", 1
    while destination.exists():
        number += 1
        destination = destination.with_stem(f"{file.stem}{label} ({number})")
    if file.is_relative_to(vault / "raw") and not file.name.endswith(HIGHLIGHTS_ENDING):
        _keep_out_of_git(destination)  # as full text is under `raw/`
    move_file(file, destination)
    return destination.relative_to(vault).as_posix()


def _keep_out_of_git(file: Path) -> None:
    ignore = file.with_name(".gitignore")
    lines = dict.fromkeys([*(read_if_present(ignore) or b"").splitlines(), f"/{file.name}".encode()])
    write_file(ignore, b"\n".join(lines) + b"\n")
