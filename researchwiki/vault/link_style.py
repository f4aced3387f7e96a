"""Writes a note in the syntax that the setting `links` asks for. `text.notes.decode` reads either."""

import os
import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from researchwiki.store.files import read_if_present, swap_file
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamps_under
from researchwiki.text.notes import as_bytes, as_text, page_id_of
from researchwiki.text.standard_markdown import Spelling, Wikilink, from_standard, is_standard, respelt, to_standard
from researchwiki.vault.archive import ARCHIVE
from researchwiki.vault.file_names import folded
from researchwiki.vault.links import link_name


class LinkStyle:
    """Paths are from the vault folder. `targets` gives those that links may lead to, and is called once at most."""

    def __init__(self, layout: Layout, setting: str, targets: Callable[[], Iterable[str]]) -> None:
        self._vault = layout.vault
        self._targets = targets
        self.is_flat = setting == "markdown"

    def read(self, held: str) -> str:
        return from_standard(held) if self.is_flat or is_standard(held) else held

    def styled(self, path: str, note: str, held: str, rendered: str = "") -> str:
        """What the file should hold. A link that is `held` keeps its spelling for as long as it leads to a file."""
        if not (self.is_flat or is_standard(held)):
            return note
        folder = posixpath.dirname(path)

        def resolve(link: Wikilink) -> str | Spelling | None:
            found, was = self._find(link.name, folder) if link.name else posixpath.basename(path), link.spelling
            if was is None:
                return found if self.is_flat else None
            is_same = _composed(posixpath.normpath(was.path)) == found
            leads_elsewhere = not is_same and os.path.exists(self._vault / folder / was.path)  # noqa: PTH110 (long)
            if self.is_flat:
                return was if is_same or leads_elsewhere or not found else found
            return was if leads_elsewhere or not (found or link.text in rendered) else None

        return (to_standard if self.is_flat else respelt)(note, resolve, held)

    def restyle(self, path: str) -> None:
        """For a note that is not merged with a rendering."""
        if data := read_if_present(self._vault / path):
            held = as_text(data)
            if (text := self.styled(path, self.read(held), held)) != held:
                swap_file(self._vault / path, as_bytes(text, like=data), expected=data)

    def _find(self, name: str, folder: str) -> str | None:
        """Among namesakes: the one whose folders fit, then the one beside the note, then ours under `raw/`."""
        fitting = [
            path
            for path in self._by_name.get(link_name(name), ())
            if "/" not in name or folded(self._whole(path)).removesuffix(".md").endswith(_ending(name))
        ]
        if not fitting:
            return None
        best = min(
            fitting,
            key=lambda p: ("/" not in name and posixpath.dirname(p) != folder, not p.startswith("raw/"), len(p), p),
        )
        return _composed(posixpath.relpath(self._whole(best), self._whole(folder)))

    def _whole(self, path: str) -> str:
        return posixpath.normpath(f"/{self._vault.as_posix()}/{path}")

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._targets():
            paths[link_name(path)].append(path)
        return paths


def style_of(note: Path) -> str | None:
    """The setting that it was written under, if it is there."""
    if (held := read_if_present(note)) is None:
        return None
    return "markdown" if is_standard(as_text(held)) else "obsidian"


def link_targets(layout: Layout) -> list[str]:
    """Every file that Obsidian sees."""
    paths = list(stamps_under(layout.vault, ("",), [layout.records]))
    if layout.obsidian_root != layout.vault:
        up = Path(os.path.relpath(layout.obsidian_root, layout.vault)).as_posix()
        paths += [f"{up}/{path}" for path in stamps_under(layout.obsidian_root, ("",), [layout.vault, layout.records])]
    return paths


def unrendered_notes(layout: Layout, pages: Iterable[str]) -> list[str]:
    """Those that we wrote once: saved drafts, imported pages and the archive. The reader's own are not among them."""
    others = stamps_under(layout.vault, (".md",), [layout.vault / "raw", layout.vault / "inbox"]).keys() - {*pages}
    return [
        path
        for path in sorted(others)
        if path.startswith((f"{ARCHIVE}/", "imported/")) or page_id_of(layout.vault / path).startswith("draft:")
    ]


def _ending(name: str) -> str:
    return f"/{folded(name).removesuffix('.md').lstrip('./')}"


def _composed(path: str) -> str:
    """Some disks store accents decomposed, and git and web servers have them composed."""
    return unicodedata.normalize("NFC", path)
