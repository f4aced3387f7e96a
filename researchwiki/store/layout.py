"""Where each file of a workspace lives. Nothing stored holds one of these absolute paths."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from researchwiki.errors import WorkspaceError
from researchwiki.hashing import digest
from researchwiki.store.wiki_registry import registered_wikis

if TYPE_CHECKING:
    from researchwiki.domain.bundle import Part
    from researchwiki.domain.source import Snapshot, Source

FORMAT_VERSION = 1  # migrations.py says how to raise it
MANIFEST = "records/workspace.json"
HIGHLIGHTS_ENDING = "-highlights.md"


def is_workspace(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or all((folder / name).is_file() for name in ("index.yaml", "CONVENTIONS.md"))


def find_workspace(named: str | os.PathLike[str] | None = None) -> Path:
    """The folder or wiki named, else `RESEARCHWIKI_WORKSPACE`, else the nearest at or above the current folder."""
    named = named or os.environ.get("RESEARCHWIKI_WORKSPACE")
    start = Path(named or ".").expanduser().resolve()
    for folder in (start,) if named else (start, *start.parents):
        if is_workspace(folder):
            return folder
    wikis = registered_wikis()
    if isinstance(named, str) and (root := wikis.get(named)):
        if is_workspace(root):
            return root
        start = root
    raise WorkspaceError(
        f"There is no workspace {'at' if named else 'at or above'} {start}.",
        "Make one with `researchwiki init DIR`, or name yours with `-w DIR`."
        + (f" `-w` also takes the name of one of your wikis: {', '.join(wikis)}." if wikis else ""),
    )


def is_outside_workspaces(named: str | None) -> bool:
    """Whether none is named, and there is none at or above the current folder."""
    here = Path.cwd()
    return not (named or os.environ.get("RESEARCHWIKI_WORKSPACE") or any(map(is_workspace, (here, *here.parents))))


def refuse_newer_format(version: object, path: Path) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise WorkspaceError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}.",
            "Upgrade researchwiki. Nothing was changed.",
        )


def cache_home() -> Path:
    return Path(os.environ.get("RESEARCHWIKI_CACHE") or user_cache_path("researchwiki")).expanduser()


def workspace_cache(root: Path) -> Path:
    return cache_home() / "workspaces" / digest(root.as_uri())


@dataclass(frozen=True)
class Layout:
    root: Path
    vault: Path

    @classmethod
    def of(cls, root: Path, vault_setting: str) -> Layout:
        return cls(root, (root / Path(vault_setting).expanduser()).resolve())

    @cached_property
    def obsidian_root(self) -> Path:
        """The folder in which links resolve: the reader's own vault, when ours lies inside it."""
        return next((f for f in (self.vault, *self.vault.parents) if (f / ".obsidian").is_dir()), self.vault)

    @property
    def cache(self) -> Path:
        return workspace_cache(self.root)

    @property
    def index(self) -> Path:
        return self.root / "index.yaml"

    @property
    def export(self) -> Path:
        return self.root / "export"

    @cached_property
    def records(self) -> Path:
        return self.root / "records"

    @property
    def audit(self) -> Path:
        return self.records / "audit.jsonl"

    @property
    def feed(self) -> Path:
        return self.records / "feed"

    @property
    def replies(self) -> Path:
        return self.records / "replies"

    def source_file(self, month: str, source_id: str) -> Path:
        return self.records / f"sources/{month}/{source_id}.json"

    def record_file(self, month: str, source_id: str) -> Path:
        return self.records / f"written/{month}/{source_id}.json"

    def names_file(self, month: str, source_id: str) -> Path:
        return self.records / f"names/{month}/{source_id}.json"

    def original_file(self, source: Source, snapshot: Snapshot) -> Path:
        name = f"{source.id}-{snapshot.original_sha256[:12]}{snapshot.original_suffix}"
        return self.records / f"originals/{source.month}/{name}"

    def part_file(self, source: Source, part: Part) -> Path:
        return self.records / f"originals/{source.month}/{source.file_of(part)}"

    def html_file(self, source: Source, snapshot: Snapshot) -> Path:
        """arXiv's HTML of an original PDF, where it was sound."""
        return self.original_file(source, snapshot).with_suffix(".html.gz")

    def document_file(self, month: str, snapshot_name: str) -> Path:
        return self.records / f"documents/{month}/{snapshot_name}.json.gz"


def snapshot_uri(source: Source, snapshot: Snapshot) -> str:
    return f"raw/{source.month}/{snapshot.name}.md"


def highlights_uri(source: Source) -> str:
    return f"raw/{source.month}/{source.id}{HIGHLIGHTS_ENDING}"


def pdf_uri(source: Source, snapshot: Snapshot) -> str:
    return f"raw/assets/{source.month}/{snapshot.name}.pdf"


def part_uri(source: Source, part: Part) -> str:
    return f"raw/assets/{source.month}/{source.file_of(part)}"


def crop_uris(source: Source, snapshot: Snapshot) -> dict[str, str]:
    """By the id of the block."""
    return {block: f"raw/assets/{source.month}/crops/{snapshot.crop_name(block)}" for block in snapshot.crops}


def figure_uri(source: Source, snapshot: Snapshot) -> str:
    return f"raw/assets/{source.month}/{snapshot.name}-figure.png"
