"""The workspace's copies of the packaged configuration, templates and skill."""

import json
from collections.abc import Iterator
from pathlib import Path

from researchwiki.errors import ConfigError
from researchwiki.hashing import sha256
from researchwiki.settings.load import read_yaml
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.released import (
    PROMPTS,
    edited_prompts,
    has_changed_since_first_release,
    prompt_texts,
    was_released,
)
from researchwiki.store.files import read_if_present, write_file

_COPIED = "records/defaults.json"  # the hash of the default that each copy began as
_TOLD = "told of "  # before a name there: the hash of the edited copy when its default changed
_FILES = ("config/*.*", "templates/*.j2", "CONVENTIONS.md", ".claude/skills/research/SKILL.md")


def default_files() -> Iterator[tuple[str, Path]]:
    """Each by its path in a workspace."""
    for path in (path for pattern in _FILES for path in sorted(DEFAULTS.glob(pattern))):
        yield path.relative_to(DEFAULTS).as_posix(), path


def copy_defaults(root: Path, *, add_missing: bool) -> None:
    """Brings the copies up to this release. A copy that the reader edited is theirs."""
    if root == DEFAULTS:
        return
    copied = _read_copied(root)
    for name, default in default_files():
        present, content = read_if_present(root / name), default.read_bytes()
        if present is None:
            is_ours = add_missing or name not in copied
        else:
            is_ours = present == content or _is_unedited(name, present, copied)
        if is_ours:
            write_file(root / name, content)
        elif (
            present is None
            or not _is_behind(name, content, copied)
            or copied.setdefault(_TOLD + name, sha256(present)) == sha256(present)
        ):
            continue
        # It is today's default now, or the reader has edited it again since the notice.
        copied[name] = sha256(content)
        copied.pop(_TOLD + name, None)
    write_file(root / _COPIED, json.dumps(copied, indent=1, sort_keys=True) + "\n")


def outdated_edits(root: Path) -> Iterator[tuple[str, str, str]]:
    """Each edited prompt or template whose default has changed since: its file, a message and a remedy."""
    copied = _read_copied(root)
    for name, default in default_files() if root != DEFAULTS else ():
        present, content = read_if_present(root / name), default.read_bytes()
        if present is None or _is_unedited(name, present, copied) or not _is_behind(name, content, copied):
            continue
        if copied.get(_TOLD + name, sha256(present)) != sha256(present):
            continue
        what = name
        if name == PROMPTS:
            if not (changed := _outdated_prompts(root / name)):
                continue
            what = f"{', '.join(f'`{key}`' for key in changed)} in {name}"
        message = f"Your edited {what} is kept and used, but this release has a new default for it."
        yield name, message, "Delete it to take the new one. Any further edit of the file ends this notice."


def _outdated_prompts(path: Path) -> list[str]:
    try:
        return [key for key, _ in prompt_texts(edited_prompts(read_yaml(path))) if has_changed_since_first_release(key)]
    except ConfigError:
        return []  # whatever needs the prompts reports that


def _read_copied(root: Path) -> dict[str, str]:
    copied: dict[str, str] = json.loads(read_if_present(root / _COPIED) or b"{}")
    return copied


def _is_unedited(name: str, present: bytes, copied: dict[str, str]) -> bool:
    """A clone of the repository has every default, and no note of having copied them."""
    return sha256(present) == copied.get(name) or was_released(name, present.decode(errors="replace"))


def _is_behind(name: str, default: bytes, copied: dict[str, str]) -> bool:
    if name != PROMPTS and not name.startswith("templates/"):
        return False
    return copied[name] != sha256(default) if name in copied else has_changed_since_first_release(name)


def read_templates(root: Path) -> dict[str, bytes]:
    """By path from `templates/`, the workspace's over the packaged. A template may include any file, so all count."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for folder in (DEFAULTS / "templates", root / "templates")
        for path in folder.rglob("*")
        if path.is_file()
    }
