"""Tells which files changed without reading them."""

import os
from collections.abc import Collection
from pathlib import Path


def stamp(path: Path) -> str:
    """Differs after any write. Empty for a missing file."""
    try:
        return _stamp(path.stat())
    except FileNotFoundError:
        return ""


def stamps_under(folder: Path, suffixes: tuple[str, ...], skip: Collection[Path] = ()) -> dict[str, str]:
    """Each file's stamp by its relative path. Dot-folders are left out, as Obsidian leaves them out."""
    skipped = {str(path) for path in skip}
    found = {}
    folders = [(str(folder), "")]
    while folders:
        path, prefix = folders.pop()
        try:
            entries = list(os.scandir(path))
        except FileNotFoundError:
            continue
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                if entry.path not in skipped:
                    folders.append((entry.path, f"{prefix}{entry.name}/"))
            elif entry.name.endswith(suffixes):
                try:
                    found[prefix + entry.name] = _stamp(entry.stat())
                except FileNotFoundError:
                    continue  # deleted since the listing
    return found


def _stamp(status: os.stat_result) -> str:
    # The change time catches a tool that puts the old modification time back.
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"
