"""Lets a cache follow a workspace that was moved or renamed.

A cache is named after its workspace's path, and holds a mark that is named after the folder itself. A move keeps that
name, and a copy has another. So does a move to another disk, after which every file must be read again anyway.
"""

import os
from pathlib import Path

from researchwiki.hashing import digest
from researchwiki.store.layout import MANIFEST, workspace_cache
from researchwiki.store.stamps import stamp

_MARK = ".owner"


def claim_cache(root: Path) -> None:
    """Call it before opening anything in the cache."""
    cache, mark = workspace_cache(root), _mark_of(root)
    if mark is None or (cache / mark).exists():
        return
    from filelock import FileLock

    cache.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache.parent.with_suffix(".lock")):
        if (cache / mark).exists():
            return
        if left := _left_behind(cache.parent, mark):
            if cache.exists():  # of a workspace that was here before, which may come for it in turn
                cache.rename(cache.with_name(digest(cache.name, left.name, stamp(cache))))
            left.rename(cache)
        cache.mkdir(exist_ok=True)
        for earlier in cache.glob(f"*{_MARK}"):
            earlier.unlink()
        (cache / mark).write_bytes(os.fsencode(root))


def _mark_of(root: Path) -> str | None:
    # A folder's number is given out again once it is deleted. The manifest is written once, and no copy has its stamp.
    manifest = stamp(root / MANIFEST)
    return digest(str(root.stat().st_ino), manifest) + _MARK if manifest else None


def _left_behind(caches: Path, mark: str) -> Path | None:
    """A folder that is still at its old path too, as through a second mount, keeps a cache for each."""
    marks = caches.glob(f"*/{mark}")
    return next((path.parent for path in marks if _mark_of(Path(os.fsdecode(path.read_bytes()))) != mark), None)
