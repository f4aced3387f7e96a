"""Checks of the index, the pages and the export against the records."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from researchwiki.commands.doctor.defect import Defect, readable_sources
from researchwiki.commands.doctor.text_checks import has_full_text
from researchwiki.errors import WorkspaceError
from researchwiki.store.files import move_file
from researchwiki.store.index_reader import load_index
from researchwiki.store.page_bases import Bases
from researchwiki.store.privacy import saved_as_private
from researchwiki.store.stamps import stamps_under
from researchwiki.store.stores import Stores
from researchwiki.text.notes import decode, page_id_of
from researchwiki.vault.links import Link, link_name, links_in
from researchwiki.vault.locations import vault_files
from researchwiki.vault.saved_pages import is_saved_page

_BLOCK_ID = re.compile(r"(?:^| )(\^[\w-]+)[ \t]*$", re.MULTILINE)


def index(stores: Stores) -> Iterator[Defect]:
    layout = stores.layout
    if not layout.index.exists():
        yield Defect("index.yaml", "The index is missing.")
        return
    try:
        loaded = load_index(layout.index)
    except WorkspaceError as error:
        kept = layout.records / f"index-damaged-{stores.clock.now():%Y%m%d-%H%M%S}.yaml"
        message = f"{error.message} A fix moves it to records/{kept.name} and restores it."
        yield Defect("index.yaml", message, repair=partial(move_file, layout.index, kept))
        return
    entries = {entry["id"]: entry for entry in loaded["sources"]}
    if loaded.get("total_sources") != len(entries):
        yield Defect("index.yaml", f"`total_sources` is not {len(entries)}, the number of entries.")
    for source, _ in readable_sources(stores):
        entry = entries.pop(source.id, None)
        if entry is None:
            yield Defect(source.id, "It has no entry in index.yaml.")
            continue
        for key in ("uri_source_page", *(("uri_full",) if has_full_text(stores, source) else ())):
            if entry.get(key) and not (layout.vault / str(entry[key])).is_file():
                remedy = "Run `researchwiki doctor --fix`. If you typed that path, correct it in index.yaml."
                message = f"Its `{key}` names no file: {entry[key]}"
                # A reader may move or delete a page.
                yield Defect(source.id, message, remedy, "warning" if key == "uri_source_page" else "error")
    for entry_id in sorted(entries.keys() - stores.library.damaged.keys() - stores.index.hand_added()):
        yield Defect(entry_id, "Its entry in index.yaml has no record.", severity="warning")


def pages(stores: Stores) -> Iterator[Defect]:
    written = set(Bases(stores.layout).ids())
    found = _pages_on_disk(stores)
    for source_id in stores.library.ids():
        if source_id not in written:
            yield Defect(
                source_id, "Its page has no merge base." if source_id in found else "Its page was never written."
            )
    if (
        written
        and not any(path.startswith("wiki/") for paths in found.values() for path in paths)
        and stores.library.ids()
    ):
        yield Defect("wiki/", "The pages are missing.")
    for page_id, paths in found.items():
        if len(paths) > 1:
            remedy = "Move what you want to keep into one of them, and delete the other."
            yield Defect(" and ".join(sorted(paths)), "They are copies of one page.", remedy, "warning")
        elif page_id not in written and page_id not in stores.library and not is_saved_page(page_id):
            remedy = "Delete it, or take out its `researchwiki_id` to keep it as your own note."
            yield Defect(paths[0], "It is the page of nothing in this workspace.", remedy, "warning")


def links(stores: Stores) -> Iterator[Defect]:
    layout, bases = stores.layout, Bases(stores.layout)
    files = defaultdict(list)
    for path in stamps_under(layout.obsidian_root, ("",), [layout.records]):
        files[link_name(path)].append(layout.obsidian_root / path)
    # Check 7 has reported these, and each would bring twenty broken links.
    absent = tuple(
        s.name for source, _ in readable_sources(stores) if not has_full_text(stores, source) for s in source.snapshots
    )

    @lru_cache(maxsize=512)
    def block_ids(note: Path) -> frozenset[str]:
        return frozenset(_BLOCK_ID.findall(decode(note.read_bytes())))

    def resolves(link: Link) -> bool:
        found = files.get(link.name, [])
        if found and link.fragment.startswith("^"):
            return any(link.fragment in block_ids(note) for note in found)
        return bool(found) or not link.target or link.name.startswith(absent)

    for page_id, (path, *_) in _pages_on_disk(stores).items():
        broken = [
            link for link in dict.fromkeys(links_in(decode((layout.vault / path).read_bytes()))) if not resolves(link)
        ]
        base = bases.get(page_id) if broken else None
        ours = set(links_in(base.text)) if base else set()
        for link in broken:
            message = f"The link to {link.target}{'#' if link.fragment else ''}{link.fragment} leads nowhere."
            if link in ours:
                yield Defect(path, message)
            else:
                yield Defect(path, message, "You wrote this link: correct it, or make that note.", "warning")


def export(stores: Stores) -> Iterator[Defect]:
    present = stamps_under(stores.layout.export, (".json",))
    private = saved_as_private(stores.catalog, stores.index)
    wanted = [f"sources/{source_id}.json" for source_id in stores.library.ids() if source_id not in private]
    for name in ("index.json", "latest.json", *wanted):
        if name not in present:
            yield Defect(f"export/{name}", "The file is missing.", severity="warning")
    for source_id in sorted(private):
        if f"sources/{source_id}.json" in present:
            yield Defect(source_id, "It is private, and is in the export.")


def _pages_on_disk(stores: Stores) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted(vault_files(stores.layout)):
        if path.endswith(".md") and (page_id := page_id_of(stores.layout.vault / path)):
            found[page_id].append(path)
    return found
