"""Finds where each page is now, and gives new pages a place. The answers go into the catalogue's `pages` table."""

import os
import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from researchwiki.errors import WorkspaceError
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About
from researchwiki.store.files import read_if_present
from researchwiki.store.layout import Layout
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import KnownPage, known_pages, note_marks, place_page
from researchwiki.store.stamps import stamps_under
from researchwiki.store.stores import Stores, unless_busy
from researchwiki.text.notes import Marks, decode, is_conflict_copy, page_id_of
from researchwiki.vault.archive import ARCHIVE
from researchwiki.vault.file_names import folded, page_name
from researchwiki.vault.merge.renderings import Lineage, is_untouched

PAGE_SUFFIXES = (".md", ".base", ".canvas")

Place = tuple[str, str]  # where a new page goes: its folder, and its title with the file's extension


class PageLocations:
    def __init__(self, layout: Layout, catalog: Catalog, bases: Bases) -> None:
        self._layout = layout
        self._catalog = catalog
        self._bases = bases
        self._files = vault_files(layout)
        self._strays: dict[str, str] = {}  # by id, the files with an id that no page has
        self.paths: dict[str, str] = {}  # by page id; a page that the reader deleted has none
        self.copies: dict[str, str] = {}  # path of a second file with a page's id -> that id
        self.changed: set[str] = set()  # pages that are new, or whose file is not as we left it
        self.retired: dict[str, str | None] = {}  # pages that are no longer wanted -> where they are

    def arrange(self, wanted: Mapping[str, Place]) -> None:
        known, last_paths = self._look(wanted)
        if self._is_older_copy(known):
            self._bases.note_older_copy()
        self.retired = {page_id: self.paths.pop(page_id, None) for page_id in last_paths.keys() - wanted.keys()}
        self.retired |= self._returned()
        self._note_deletions(wanted, known, last_paths)
        self._place(wanted, last_paths)
        self._record(wanted, known)

    def read_marks(self) -> None:
        """Notes the ratings and ticks on the pages that exist, for what must know them before a compile."""
        known, _ = self._look({})
        with self._catalog.transaction():
            self._record(self.paths, known)

    def _look(self, wanted: Mapping[str, Place]) -> tuple[dict[str, KnownPage], dict[str, str | None]]:
        known = known_pages(self._catalog)
        last_paths = {page_id: page.path for page_id, page in known.items()}
        # A base that the catalogue does not know came from another computer, or the cache is new.
        for page_id in set(self._bases.ids()) - known.keys():
            if base := self._bases.get(page_id):
                last_paths[page_id] = base.path
        self._find(last_paths, {page.path: page.stamp for page in known.values() if page.path}, wanted)
        return known, last_paths

    def _find(
        self, last_paths: dict[str, str | None], stamps: dict[str, str | None], wanted: Mapping[str, Place]
    ) -> None:
        """A page is at its last path if that file is unchanged or has its id, and else wherever its id is."""
        settled = {path: page_id for page_id, path in last_paths.items() if path in self._files}
        claims = defaultdict(list)
        for path, found in self._files.items():
            if path in settled and (found == stamps.get(path) or not path.endswith(".md")):
                self.paths[settled[path]] = path
            elif path.endswith(".md") and (page_id := page_id_of(self._layout.vault / path)):
                claims[page_id].append(path)
        for page_id, paths in claims.items():
            if page_id not in last_paths and page_id not in wanted:
                if page_id.isprintable():
                    self._strays[page_id] = min(paths, key=len)
                continue
            paths.sort(key=lambda path: (not _same_file(path, last_paths.get(page_id)), len(path), path))
            if page_id not in self.paths and (paths[0] in settled or not is_conflict_copy(paths[0])):
                self.paths[page_id] = paths.pop(0)
            self.copies |= dict.fromkeys(paths, page_id)
        # The reader may have deleted the id along with the other properties.
        claimed = {path for paths in claims.values() for path in paths} | set(self.paths.values())
        for path, page_id in settled.items():
            if path and path not in claimed:
                self.paths.setdefault(page_id, path)

    def _is_older_copy(self, known: dict[str, KnownPage]) -> bool:
        """Whether several pages have gone back to earlier renderings, and one of them beyond doubt."""
        older = []
        for page_id, path in self.paths.items():
            is_as_left = page_id in known and known[page_id].stamp == self._files[path]
            # The top pages are always read: a sync may have brought the records and not yet the vault.
            if (is_as_left and not page_id.startswith("page:")) or not path.endswith(".md"):
                continue
            base = self._bases.get(page_id)
            if base and base.revisions and (note := self._read(path)) != base.text:
                page = Lineage(note, base)
                older += [page.is_older] if page.seems_older else []
            if len(older) > 1 and any(older):
                return True
        return False

    def _returned(self) -> dict[str, str]:
        """Retired pages that are here again. One with the reader's words may have been fetched from the archive."""
        is_older_copy = self._bases.is_older_copy
        found = [(self._bases.retired(page_id), path) for page_id, path in self._strays.items()]
        if is_older_copy:
            unclaimed = {path for path in self._files if not path.endswith(".md")} - set(self.paths.values())
            found += [(base, base.path) for base in self._bases.all_retired() if base.path in unclaimed]
        return {
            base.id: path
            for base, path in found
            if base
            and base.id not in self.paths
            and ((is_older_copy and path.endswith(".md")) or is_untouched(self._read(path), base))
        }

    def _note_deletions(
        self, wanted: Mapping[str, Place], known: dict[str, KnownPage], last_paths: dict[str, str | None]
    ) -> None:
        missing = wanted.keys() - self.paths.keys()
        for folder in {posixpath.dirname(last_paths.get(page_id) or f"{wanted[page_id][0]}/") for page_id in missing}:
            _refuse_broken_link(self._layout.vault / folder)
        if missing and self._is_wiki_gone(wanted, last_paths):
            self._bases.begin_restoring()
        if self._bases.is_restoring or self._bases.is_older_copy:
            return
        gone = {page_id for page_id in missing if last_paths.get(page_id)}
        back = {page_id for page_id, page in known.items() if not page.path and page_id in self.paths}
        for page_id in gone | back:
            if base := self._bases.get(page_id):
                self._bases.save(base.replace(was_deleted=page_id in gone))

    def _read(self, path: str) -> str:
        return decode(read_if_present(self._layout.vault / path) or b"")

    def _place(self, wanted: Mapping[str, Place], last_paths: dict[str, str | None]) -> None:
        missing = [page_id for page_id in wanted if page_id not in self.paths]
        if not missing:
            return
        restore, is_older_copy = self._bases.is_restoring, self._bases.is_older_copy
        names = {_name(path) for path in self._files}
        present = {folded(path) for path in self._files}
        # Pages that had a name take it back first, so that a restored wiki is the same wiki.
        for page_id in sorted(missing, key=lambda page_id: page_id not in last_paths):
            base = self._bases.get(page_id) if page_id in last_paths else None
            if base and not restore and (base.was_deleted or not is_older_copy):
                names.add(_name(base.path))
                continue
            if base and folded(base.path) not in present:
                path = base.path
            else:
                path = _free_path(*wanted[page_id], names, present)
            self.paths[page_id] = path
            names.add(_name(path))
            present.add(folded(path))

    def _is_wiki_gone(self, wanted: Mapping[str, Place], last_paths: dict[str, str | None]) -> bool:
        """Deleting a page is an edit. Deleting the whole of `wiki/` asks for it to be made again."""
        if any(path.startswith("wiki/") for path in self.paths.values()):
            return False
        written = [page_id for page_id in wanted if page_id in last_paths and wanted[page_id][0].startswith("wiki")]
        moved_out = sum(page_id in self.paths for page_id in written)
        return not self.paths or len(written) - moved_out > moved_out

    def _record(self, wanted: Iterable[str], known: dict[str, KnownPage]) -> None:
        name_of = {path: _name(path) for path in {*self._files, *self.paths.values()}}
        names = Counter(map(name_of.get, name_of.keys() - self.retired.values()))
        names.update(map(_name, stamps_under(self._layout.vault / ARCHIVE, PAGE_SUFFIXES)))
        for page_id in wanted:
            path = self.paths.get(page_id)
            target = path and self._target(path, is_unique=names[name_of[path]] == 1)
            found = self._files.get(path or "")
            if known.get(page_id) == (path, target, found) and (found or not path):
                continue
            if known.get(page_id, (None, None))[:2] != (path, target):
                self._catalog.touch([About.PAGE.of(page_id)])
            place_page(self._catalog, page_id, path, target)
            marks = Marks.on(decode((self._layout.vault / path).read_bytes())) if path and found else Marks()
            note_marks(self._catalog, page_id, marks)
            if path:
                self.changed.add(page_id)
        self._catalog.touch(map(About.PAGE.of, self.retired))

    def _target(self, path: str, *, is_unique: bool) -> str:
        """What a link names: the file alone, or its path where another note has the same name."""
        if is_unique:
            target = path.rpartition("/")[2]
        else:
            inside = self._layout.vault.relative_to(self._layout.obsidian_root).as_posix()
            target = posixpath.normpath(f"{inside}/{path}")
        return unicodedata.normalize("NFC", target.removesuffix(".md"))


def vault_files(layout: Layout, *, archived: bool = False) -> dict[str, str]:
    """The stamp of every note that Obsidian sees, snapshots aside, by its path from our vault folder."""
    skip = [layout.vault / "raw", *([] if archived else [layout.vault / ARCHIVE])]
    files = stamps_under(layout.vault, PAGE_SUFFIXES, [*skip, layout.obsidian_root])
    if layout.obsidian_root != layout.vault:
        outside = stamps_under(layout.obsidian_root, PAGE_SUFFIXES, [layout.vault, layout.records])
        for path, found in outside.items():
            files[Path(os.path.relpath(layout.obsidian_root / path, layout.vault)).as_posix()] = found
    return files


def _refuse_broken_link(folder: Path) -> None:
    """The pages behind it were not deleted, and new ones have nowhere to go."""
    for path in (folder, *folder.parents):
        if path.is_symlink() and not path.exists():
            raise WorkspaceError(
                f"{path} is a link to {path.readlink()}, which is not there. No page was changed.",
                "Connect its drive or mend the link, then run `researchwiki build`.",
            )


def _free_path(folder: str, title: str, names: set[str], present: set[str]) -> str:
    stem, suffix = posixpath.splitext(title)
    name = page_name(stem)
    # The top pages have fixed names that scripts rely on. A namesake elsewhere only lengthens links to them.
    is_fixed = folder in ("", "wiki")
    path, number = posixpath.join(folder, name + suffix), 1
    while folded(path) in present or (_name(path) in names and not is_fixed):
        number += 1
        path = posixpath.join(folder, f"{name} ({number}){suffix}")
    return path


def _name(path: str) -> str:
    return folded(path.rpartition("/")[2])


def _same_file(path: str, other: str | None) -> bool:
    return other is not None and unicodedata.normalize("NFC", path) == unicodedata.normalize("NFC", other)


def read_marks(stores: Stores) -> set[str]:
    """Brings the catalogue's ratings and ticks up to what the reader saved. Returns the ids of the pages found."""
    locations = PageLocations(stores.layout, stores.catalog, Bases(stores.layout))
    with unless_busy():
        locations.read_marks()
    return set(locations.paths)
