"""Tells which files changed without reading them."""

import heapq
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
    """Each file's stamp by its relative path. Dot-folders are left out, as Obsidian leaves them out.

    Links to folders are followed last, so a folder is listed once, and under its own name if it has one here.
    """
    top = Path(os.path.realpath(folder))
    skipped = [Path(os.path.realpath(path)) for path in skip]
    seen = {str(path) for path in (top, *top.parents, *skipped)}
    found = {}
    folders = [(str(top), "")]
    links: list[tuple[str, str]] = []
    linked: str | None = None  # the folder of the link that is being followed
    while folders or links:
        if not folders:
            prefix, path = heapq.heappop(links)
            if path not in seen and not any(map(Path(path).is_relative_to, skipped)):
                seen.add(path)
                folders.append((path, prefix))
                linked = path
            continue
        path, prefix = folders.pop()
        for entry in _visible_entries(path, is_foreign=linked not in (None, path)):
            if entry.is_dir(follow_symlinks=False):
                if entry.path not in seen:
                    seen.add(entry.path)
                    folders.append((entry.path, f"{prefix}{entry.name}/"))
            elif entry.is_symlink() and not Path(entry).is_file():
                if Path(entry).is_dir():
                    heapq.heappush(links, (f"{prefix}{entry.name}/", os.path.realpath(entry)))
            elif entry.name.endswith(suffixes):
                try:
                    found[prefix + entry.name] = _stamp(entry.stat())
                except FileNotFoundError:
                    continue  # deleted since the listing
    return found


def _visible_entries(folder: str, *, is_foreign: bool) -> list[os.DirEntry[str]]:
    """A linked drive may have folders that are closed to us, such as `lost+found`."""
    try:
        return [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except FileNotFoundError:
        return []
    except PermissionError:
        if is_foreign:
            return []
        raise


def _stamp(status: os.stat_result) -> str:
    # The change time catches a tool that puts the old modification time back.
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"
