"""Reads a draft's own file and those that it includes."""

import os
from collections.abc import Iterable
from pathlib import Path

from researchwiki.commands.audit.citing_text import without_marks
from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode

LATEX = (".tex", ".ltx", ".latex")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".txt")

_LONGEST_DRAFT = 5_000_000  # bytes, with all that it includes
_DEEPEST = 50  # files within files


class DraftFiles:
    """A draft may be a stranger's, and its sentences go to a model. So it can include only files of a draft's kinds."""

    def __init__(self, main: Path) -> None:
        self.main = main
        self.notes: list[str] = []
        self._seen = {os.path.realpath(main)}
        self._room = _LONGEST_DRAFT

    def text_of(self, path: Path) -> str:
        self._room -= path.stat().st_size
        if self._room < 0:
            raise UnreadableFile(
                f"{self.main.name} is larger than {_LONGEST_DRAFT // 10**6} MB.", "Audit it chapter by chapter."
            )
        data = path.read_bytes()
        try:
            return without_marks(decode(data)) if path == self.main or data.strip() else ""
        except UnreadableFile as error:
            raise UnreadableFile(f"{path.name}: {error.message}", error.hint) from error

    def included(self, path: Path, suffixes: Iterable[str], depth: int) -> str:
        """Nothing for a file that was read before, so a cycle ends."""
        real = os.path.realpath(path)
        if real in self._seen:
            return ""
        self._seen.add(real)
        if Path(real).suffix.lower() not in suffixes:
            self.notes.append(f"Not read: {path.name}, which {self.main.name} includes and which is no draft.")
            return ""
        if depth > _DEEPEST:
            raise UnreadableFile(f"{self.main.name} includes files more than {_DEEPEST} deep.", "Audit them singly.")
        return self.text_of(path)

    def missing(self, name: str) -> UnreadableFile:
        return UnreadableFile(
            f"{self.main.name} includes {name}, which is not there.", "Correct the name, or audit the main file."
        )


def first_file(paths: Iterable[Path]) -> Path | None:
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 (a name may be too long)
