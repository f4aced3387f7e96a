"""Works out what each file and folder on this computer holds."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Wanted, failing
from researchwiki.fetch.local import read_file
from researchwiki.fetch.registry import kind_of_suffix, source_kinds
from researchwiki.fetch.source_kind import FileRole, SourceKind
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.hashing import sha256
from researchwiki.store.layout import is_workspace

_IS_A_PART = UnreadableFile("This file is a part of a paper in the wiki.", "Name the paper.")


def want_path(path: Path, tools: WorkspaceTools) -> list[Wanted]:
    if not path.is_dir() or folder_listing(path):
        return want_one(path, tools)
    wanted = [item for found in walk(path, tools) for item in want_one(found, tools, is_named=False)]
    return wanted or [failing(str(path), UnreadableFile("The folder holds nothing to add.", _formats_hint()))]


def folder_listing(folder: Path) -> Path | None:
    """The file that lists a folder's sources, if a kind reads the folder as one thing."""
    return next(filter(None, (kind.claims_folder(folder) for kind in source_kinds())), None)


def walk(top: Path, tools: WorkspaceTools) -> list[Path]:
    """The files and folders that a kind claims. Hidden files and our own are left out."""
    return sorted(_walk(top, tools), key=_reading_order)


def want_one(path: Path, tools: WorkspaceTools, *, is_named: bool = True) -> list[Wanted]:
    """What was only found in a folder is passed over in silence if it is plainly no source."""
    try:
        for kind in source_kinds() if path.is_dir() else ():
            if kind.claims_folder(path):
                return kind.want_folder(path, tools)
        data = read_file(path, tools)
        if tools.holds(key := f"part:{sha256(data)}"):  # a supplement is its paper's source
            return [replace(failing(str(path), _IS_A_PART), held_as=key)]
        kind = _kind_of_file(path, data)
        return kind.want_file(path, data, tools) if is_named or not kind.passes_over(path, data) else []
    except UnreadableFile as error:
        return [failing(str(path), error)]


def _kind_of_file(path: Path, data: bytes) -> SourceKind:
    """A downloaded document may have the wrong suffix, so its content is asked first."""
    kind = kind_of_suffix(path.suffix)
    if kind is None or kind.role == FileRole.DOCUMENT:
        kind = next((other for other in source_kinds() if other.claims_content(data)), kind)
    if kind is None:
        raise UnreadableFile("Files of this kind cannot be read.", _formats_hint())
    return kind


def _formats_hint() -> str:
    *formats, last = (name for kind in source_kinds() for name in kind.formats)
    return f"A source is a {', '.join(formats)} or {last} file."


def _walk(top: Path, tools: WorkspaceTools) -> Iterator[Path]:
    vault = tools.layout.vault
    ours = {vault / "raw", vault / "archive", vault / "imported", vault / "index.md", vault / "log.md"}
    for name, folders, files in os.walk(top):
        folder, real = Path(name), Path(name).resolve()
        if folder_listing(folder):
            yield folder
            folders.clear()
            continue
        if is_workspace(folder):
            ours |= {real / own for own in ("records", "export", "config", "templates", "CONVENTIONS.md", "vault/raw")}
        if real in ours or not ours.isdisjoint(real.parents):
            folders.clear()
            continue
        claimed = {file: kind for file in files if (kind := kind_of_suffix(Path(file).suffix))}
        beside = {Path(file).stem + kind.side_folder for file, kind in claimed.items() if kind.side_folder}
        folders[:] = [sub for sub in folders if not sub.startswith(".") and sub != "node_modules" and sub not in beside]
        yield from (folder / file for file in claimed if file[0] != "." and real / file not in ours)


def _reading_order(path: Path) -> tuple[FileRole, str, int]:
    """A paper's newest version is first, so that no model is paid to read one that the same run replaces."""
    kind = kind_of_suffix(path.suffix)
    role = kind.role if kind else FileRole.DOCUMENT
    paper = parse_arxiv_id(path.stem)
    return (role, str(path.with_name(paper.id)), -(paper.version or 0)) if paper else (role, str(path), 0)
