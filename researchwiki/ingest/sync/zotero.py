"""Takes the items that are new or changed in Zotero. Each is then read like an entry of an exported library."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from researchwiki.domain.identifiers import url_key
from researchwiki.domain.source import Metadata, Synced
from researchwiki.errors import PaperNotFound, ResearchWikiError, SourceUnavailable, UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.catalogues import understood
from researchwiki.fetch.kinds.library_entries import want_entries
from researchwiki.fetch.kinds.pdf_files import pdf_arrival
from researchwiki.fetch.local import read_file
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.fetch.works import described
from researchwiki.fetch.zotero_api import MY_LIBRARY, ZoteroApi
from researchwiki.ingest.identity import find_source, identity_keys
from researchwiki.ingest.sync.held_items import HeldItems, state_of, synced
from researchwiki.net.services import ZOTERO
from researchwiki.parse.libraries.zotero_library import ZoteroLibrary, ZoteroWork, collection_paths
from researchwiki.text.plain import count, shortened

_FILE_FIELDS = ("key", "filename", "path", "md5", "mtime", "dateModified")


class _Item(NamedTuple):
    work: ZoteroWork
    state: Synced
    file: Path | None = None


class ZoteroSync:
    def __init__(self, held: HeldItems, tools: WorkspaceTools, notes: list[str]) -> None:
        self._held = held
        self._tools = tools
        self._notes = notes
        self._api = ZoteroApi(tools)
        self._collections = cache(lambda library: collection_paths(self._api.collections(library)))
        self._wanted: list[Wanted] = []

    def wanted(self, names: Sequence[str]) -> list[Wanted]:
        """`names` are of collections or groups. An empty one is all of My Library."""
        with understood(ZOTERO):
            items = [item for library, work in self._works(names) if (item := self._item(library, work))]
        changed = [item for item in items if not self._held.source(item.state.key)]
        if absent := [item for item in changed if item.work.files and not item.file]:
            self._notes.append(
                f"Zotero has not downloaded the file of {count(len(absent), 'item')} to this computer, such as "
                f"{_label(absent[0].work)}. Open it there, and the next run takes it."
            )
        own = {item.state.key: self._want_own(item) for item in items}
        rest = [item for item in items if not own[item.state.key] and item.work.kind != "attachment"]
        entries = [item.work.entry._replace(files=(str(item.file),) if item.file else ()) for item in rest]
        own.update(zip((item.state.key for item in rest), want_entries(entries, Path(), self._tools), strict=True))
        return self._wanted + [
            synced(replace(wanted, may_lack_text=not item.file), item.state, item.work.highlights)
            for item in items
            if (wanted := own[item.state.key])
        ]

    def _works(self, names: Sequence[str]) -> Iterator[tuple[str, ZoteroWork]]:
        chosen: defaultdict[str, set[str]] = defaultdict(set)
        for name in names:
            try:
                library, keys = self._named(name.strip())
                chosen[library] |= keys
            except PaperNotFound as error:
                self._wanted.append(failing("Zotero", error))
        for library, keys in chosen.items():
            collections = self._collections(library)
            contents = ZoteroLibrary(library, self._api.items(library), collections)
            items = [item for item in contents.top_items if keys & {"", *(item["data"].get("collections") or ())}]
            if not items:
                self._notes.append("Zotero has no items there. Add some, or name another collection or a group.")
            for item in items:
                try:
                    yield library, contents.work(item)
                except (AttributeError, LookupError, TypeError, ValueError):
                    odd = UnreadableFile("Zotero sent the item in an unknown form.", "Look at its fields in Zotero.")
                    self._wanted.append(failing(f"Zotero item {item['key']}", odd))

    def _named(self, name: str) -> tuple[str, set[str]]:
        """The library, and the keys of the collection and of those within it. An empty key is the whole library."""
        if not name:
            return MY_LIBRARY, {""}
        paths = {(MY_LIBRARY, key): path for key, path in self._collections(MY_LIBRARY).items()}
        if not _matches(name, paths):
            for library, group in self._api.groups().items():
                paths[library, ""] = group
                paths |= {(library, key): f"{group}/{path}" for key, path in self._collections(library).items()}
        found = _matches(name, paths)
        if len(found) > 1:
            choices = ", ".join(f"{paths[each]} ({each[1]})" for each in found)
            raise PaperNotFound(f"Zotero has several collections called {name}.", f"Give a path or a key: {choices}.")
        if not found:
            known = shortened(", ".join(sorted(paths.values())), 600)
            hint = f"It has: {known}." if known else "Name none, to take the whole library."
            raise PaperNotFound(f"Zotero has no collection called {name}.", hint)
        library, inside = found[0][0], f"{paths[found[0]]}/"
        within = (key for (at, key), path in paths.items() if at == library and path.startswith(inside))
        return library, {found[0][1], *within}

    def _item(self, library: str, work: ZoteroWork) -> _Item | None:
        about = work.entry.metadata
        is_empty = not (work.files or (work.kind != "attachment" and (about.title or about.doi or about.source_url)))
        if is_empty or self._held.is_removed(work.link):
            return None
        files = [str(file["data"].get(field)) for file in work.files for field in _FILE_FIELDS]
        state = partial(state_of, work.link, about, work.highlights, work.note, *files, replaces=work.replaces)
        if work.files and self._is_whole(state()):
            return _Item(work, state())
        try:
            file = next(filter(None, (self._api.file(library, each) for each in work.files)), None)
        except SourceUnavailable as error:
            self._wanted.append(failing(_label(work), error))
            return None
        return _Item(work, state() if file else state("no file"), file)

    def _is_whole(self, state: Synced) -> bool:
        """Whether the item is unchanged and its text is here, as it is not in a git clone."""
        source = self._held.source(state.key)
        return bool(source and (not source.current or self._held.library.has_document(source, source.current)))

    def _want_own(self, item: _Item) -> Wanted | None:
        """None for what is read like an exported entry."""
        work, file, about = item.work, item.file, item.work.entry.metadata
        if self._is_whole(item.state):
            fetch = partial(described, about)
        elif work.note:
            fetch = partial(self._note, work)
        elif file and work.kind == "attachment":
            fetch = partial(self._lone_pdf, work, file)
        elif file and file.suffix.lower() in (".html", ".htm"):
            fetch = partial(self._saved_page, about, file)
        elif not file and (key := self._held_as(work)):
            fetch = partial(_joining, about, key)
        else:
            return None
        return Wanted(_label(work), fetch, metadata=about)

    def _held_as(self, work: ZoteroWork) -> str | None:
        """A key of the item's source, unless an open copy is worth looking for."""
        about, before = work.entry.metadata, self._held.source(work.link)
        source = before or find_source(self._held.library, described(about))
        if source is None or (source.current and not self._held.library.has_document(source, source.current)):
            return None
        was_sought = before and set(identity_keys(about)) <= set(source.keys)
        return f"path:{source.original_path}" if was_sought or source.has_full_text or source.private else None

    def _note(self, work: ZoteroWork) -> Arrival:
        text = parse_original(work.note.encode(), ".txt", self._tools)
        return Arrival("obsidian", work.link, work.entry.metadata, text)

    def _lone_pdf(self, work: ZoteroWork, file: Path) -> Arrival:
        return pdf_arrival(read_file(file, self._tools), work.link, file.stem, self._tools)

    def _saved_page(self, about: Metadata, file: Path) -> Arrival:
        listed = described(about)
        keys = (url_key(about.source_url),) if about.source_url else ()
        arrival = replace(listed, origin="web", keys=(*listed.keys, *keys))
        try:
            text = parse_original(read_file(file, self._tools), ".html", self._tools)
        except ResearchWikiError as error:
            return arrival.from_abstract(error, retry=False)
        return replace(arrival, metadata=arrival.metadata.filled_from(text.document.metadata), text=text)


def _joining(about: Metadata, key: str) -> Arrival:
    arrival = described(about)
    return replace(arrival, keys=(*arrival.keys, key))


def _matches(name: str, paths: dict[tuple[str, str], str]) -> list[tuple[str, str]]:
    """By its key or its whole path, or else by the end of its path."""
    wanted = _folded(name.strip("/"))
    whole = [place for place, path in paths.items() if name == place[1] or _folded(path) == wanted]
    return whole or [place for place, path in paths.items() if _folded(path).endswith(f"/{wanted}")]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _label(work: ZoteroWork) -> str:
    about = work.entry.metadata
    return about.citation_key or about.title or work.link
