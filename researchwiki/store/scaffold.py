"""The files that make a folder a workspace."""

import json
from datetime import datetime
from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.hashing import sha256
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.store.files import read_if_present, read_value, write_file, write_value
from researchwiki.store.layout import FORMAT_VERSION, MANIFEST, refuse_newer_format

LOCK_FILE = ".researchwiki.lock"
_COPIED = "records/defaults.json"
_DEFAULT_FILES = ("config/*.*", "templates/*.j2", "CONVENTIONS.md", ".claude/skills/research/SKILL.md")
_IGNORED = ("/records/originals/", "/records/documents/", f"/{LOCK_FILE}")


class Manifest(Value):
    format_version: int
    created: datetime


def open_manifest(root: Path, now: datetime) -> Manifest:
    if not (root / MANIFEST).exists():
        return Manifest(format_version=FORMAT_VERSION, created=now)
    manifest = read_value(root / MANIFEST, Manifest)
    refuse_newer_format(manifest.format_version, root)
    return manifest


def save_manifest(root: Path, manifest: Manifest) -> None:
    if not (root / MANIFEST).exists():
        write_value(root / MANIFEST, manifest)


def copy_defaults(root: Path, *, add_missing: bool) -> None:
    """Brings the copies of the defaults up to this release. A copy that the reader edited is theirs."""
    if root == DEFAULTS:
        return
    copied = json.loads(read_if_present(root / _COPIED) or b"{}")
    for default in (path for pattern in _DEFAULT_FILES for path in DEFAULTS.glob(pattern)):
        name = default.relative_to(DEFAULTS).as_posix()
        present, content = read_if_present(root / name), default.read_bytes()
        if present is None:
            is_ours = add_missing or name not in copied
        else:
            is_ours = present == content or sha256(present) == copied.get(name)
        if is_ours:
            write_file(root / name, content)
            copied[name] = sha256(content)
    write_file(root / _COPIED, json.dumps(copied, indent=1, sort_keys=True) + "\n")


def keep_full_text_out_of_git(root: Path) -> None:
    """Papers may be kept for personal use, but few may be passed on."""
    present = read_if_present(root / ".gitignore") or b""
    missing = [line.encode() for line in (*_IGNORED, "/vault/raw/") if line.encode() not in present.splitlines()]
    if missing:
        write_file(root / ".gitignore", b"\n".join([*present.splitlines(), *missing, b""]))
