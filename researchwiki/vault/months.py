"""Files under `raw/` stand in a folder for each month, but links find them by name alone."""

from pathlib import Path

from researchwiki.store.files import move_file


def is_there_or_fetched(file: Path) -> bool:
    """An older copy of the vault may have the file in another month, from before its source was removed."""
    if file.exists():
        return True
    months = file.parent.parent
    for month in sorted(months.iterdir()) if months.is_dir() else ():
        if (namesake := month / file.name).exists():
            move_file(namesake, file)
            return True
    return False
