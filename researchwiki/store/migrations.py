"""Brings a workspace of an earlier format up to this release's.

To change a format, raise `FORMAT_VERSION`, add a step under the new number, and freeze a workspace of the new format
with `python -m tests.release.freeze workspace`. A new key that has a default needs none of this.

A step takes the workspace's root, and runs under the lock before anything is read, even the settings. It works on plain
JSON, since the classes describe only the newest format, and writes with `write_file`. After a crash it runs again from
its start, so it must leave alone a file that it has changed already.
"""

from collections.abc import Callable
from pathlib import Path

from researchwiki.errors import WorkspaceError
from researchwiki.store.files import write_value
from researchwiki.store.layout import MANIFEST
from researchwiki.store.scaffold import read_manifest

MIGRATIONS: dict[int, Callable[[Path], None]] = {}  # by the format that each leads to


def migrate(root: Path) -> None:
    if manifest := read_manifest(root):
        for version in _formats_after(manifest.format_version):
            MIGRATIONS[version](root)
            write_value(root / MANIFEST, manifest.replace(format_version=version))


def refuse_other_format(root: Path) -> None:
    """For a command that only reads, and so may not migrate."""
    if (manifest := read_manifest(root)) and _formats_after(manifest.format_version):
        raise WorkspaceError(
            f"{root} has format version {manifest.format_version}, which is from an earlier release.",
            "Run `researchwiki build`, which brings it up to date.",
        )


def _formats_after(version: int) -> list[int]:
    return sorted(later for later in MIGRATIONS if later > version)
