"""The files that make a folder a workspace."""

from datetime import datetime
from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.store.files import read_if_present, read_value, write_file, write_value
from researchwiki.store.layout import FORMAT_VERSION, MANIFEST, refuse_newer_format

LOCK_FILE = ".researchwiki.lock"
_IGNORED = ("/records/originals/", "/records/documents/", f"/{LOCK_FILE}")


class Manifest(Value):
    format_version: int
    created: datetime


def open_manifest(root: Path, now: datetime) -> Manifest:
    return read_manifest(root) or Manifest(format_version=FORMAT_VERSION, created=now)


def read_manifest(root: Path) -> Manifest | None:
    if not (root / MANIFEST).exists():
        return None
    manifest = read_value(root / MANIFEST, Manifest)
    refuse_newer_format(manifest.format_version, root)
    return manifest


def save_manifest(root: Path, manifest: Manifest) -> None:
    if not (root / MANIFEST).exists():
        write_value(root / MANIFEST, manifest)


def keep_full_text_out_of_git(root: Path) -> None:
    """Papers may be kept for personal use, but few may be passed on."""
    present = read_if_present(root / ".gitignore") or b""
    missing = [line.encode() for line in (*_IGNORED, "/vault/raw/") if line.encode() not in present.splitlines()]
    if missing:
        write_file(root / ".gitignore", b"\n".join([*present.splitlines(), *missing, b""]))
