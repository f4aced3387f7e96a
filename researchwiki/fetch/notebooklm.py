"""What a reader saved from NotebookLM. It is kept to be read, and never becomes a snapshot that could be cited."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from researchwiki.domain.document import Block
from researchwiki.domain.source import Generated, GeneratedBlock, Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.kinds.note_files import NoteFiles
from researchwiki.fetch.local import file_identity, read_file
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.hashing import sha256
from researchwiki.parse import sheets
from researchwiki.text.plain import one_line, shortened

ORIGIN = "notebooklm"  # also the name of its folder in the inbox

_NAME = "NotebookLM"
_READABLE = (*NoteFiles.suffixes, ".pdf", ".html", ".htm", ".srt", ".vtt", *sheets.SUFFIXES)
_HOW_TO_SAVE = "Export it to Google Docs or Sheets, and download that as Markdown, PDF or CSV."
_OPENING = 300  # characters


def want_saved(arguments: Sequence[str], tools: WorkspaceTools) -> list[Wanted]:
    """Files, and folders of them."""
    wanted = []
    for argument in dict.fromkeys(arguments):
        top = os.path.expanduser(argument)  # noqa: PTH111 (Path raises on `~name` and on long URLs)
        files = [Path(top)] if os.path.isfile(top) else _files_in(top)  # noqa: PTH113
        nothing = failing(argument, UnreadableFile("There is no file here that can be read.", _HOW_TO_SAVE))
        wanted += [Wanted(str(file), partial(_fetch, file, tools)) for file in files] or [nothing]
    return wanted


def as_generated(arrival: Arrival, blocks: Sequence[Block], title: str) -> Arrival:
    """With no author or identifier by which it could be taken for the paper that it is about."""
    kept = tuple(
        GeneratedBlock(rows=(block.table.header, *block.table.rows))
        if block.table and block.table.rows
        else GeneratedBlock(text=block.text, level=len(block.section) if block.kind == "heading" else 0)
        for block in blocks
    )
    opening = next((block.text for block in blocks if block.kind == "paragraph"), "")
    return Arrival(
        ORIGIN,
        arrival.original_path,
        Metadata(title=f"{shortened(title, _OPENING)} ({_NAME})"),
        keys=arrival.keys,
        imported_summary=f"{_NAME}'s model wrote this. {shortened(opening, _OPENING)}".strip(),
        generated=Generated(by=_NAME, blocks=kept),
    )


def _files_in(top: str) -> list[Path]:
    files = (Path(folder, name) for folder, _, names in os.walk(top) for name in names)
    shown = (file for file in files if not any(part.startswith(".") for part in file.relative_to(top).parts))
    return sorted(file for file in shown if file.suffix.lower() in _READABLE)


def _fetch(path: Path, tools: WorkspaceTools) -> Arrival:
    suffix, title = path.suffix.lower(), ""
    if suffix not in _READABLE:
        raise UnreadableFile("Files of this kind cannot be read.", _HOW_TO_SAVE)
    data = read_file(path, tools)
    if suffix in NoteFiles.suffixes and NoteFiles().passes_over(path, data):
        raise UnreadableFile("researchwiki wrote this file.", "Name what you saved from NotebookLM.")
    blocks: Sequence[Block]
    if suffix in sheets.SUFFIXES:
        blocks, left_out = sheets.read_sheets(data, suffix, tools.settings.limits.megabytes * 1e6)
        if left_out:
            raise UnreadableFile(f"The table is too large: it can only be {left_out}.", "Split it.")
    else:
        document = parse_original(data, suffix, tools).document
        blocks, title = document.blocks, document.metadata.title
    if not blocks:
        raise UnreadableFile("The file has no text.", _HOW_TO_SAVE)
    original_path, key = file_identity(path, data, tools)
    arrival = Arrival(ORIGIN, original_path, Metadata(), keys=(key, f"sha256:{sha256(data)}"))
    return as_generated(arrival, blocks, title or one_line(path.stem))
