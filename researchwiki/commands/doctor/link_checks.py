"""The check that every link on a page leads somewhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from researchwiki.commands.doctor.defect import Defect
from researchwiki.commands.doctor.examination import Examination
from researchwiki.hashing import digest
from researchwiki.store.page_bases import Bases
from researchwiki.store.stamps import stamps_under
from researchwiki.text.notes import decode
from researchwiki.vault.links import Link, link_name, links_in

_BLOCK_ID = re.compile(r"(?:^| )(\^[\w-]+)[ \t]*$", re.MULTILINE)


def links(examination: Examination) -> Iterator[Defect]:
    bases, targets = Bases(examination.stores.layout), _Targets(examination)
    for page_id, (path, *_) in examination.pages.items():
        broken = _broken_links(examination, targets, path)
        base = bases.get(page_id) if broken else None
        ours = set(links_in(base.text)) if base else set()
        for link in broken:
            message = f"The link to {link.target}{'#' if link.fragment else ''}{link.fragment} leads nowhere."
            if link in ours:
                yield Defect(path, message)
            else:
                yield Defect(path, message, "You wrote this link: correct it, or make that note.", "warning")


class _Targets:
    """The files that links may name."""

    def __init__(self, examination: Examination) -> None:
        layout = examination.stores.layout
        self._top = layout.obsidian_root
        self._stamps: dict[str, dict[str, str]] = defaultdict(dict)  # by name, and then by path
        for path, found in stamps_under(self._top, ("",), [layout.records]).items():
            self._stamps[link_name(path)][path] = found
        # Check 7 has reported these, and each would bring twenty broken links.
        absent = tuple(name for source in examination.sources if not source.has_full_text for name in source.names)
        self.has = cache(lambda name: name in self._stamps or name.startswith(absent))
        self._block_ids = lru_cache(maxsize=512)(self._read_block_ids)

    def resolves(self, link: Link, name: str) -> bool:
        if name in self._stamps and link.fragment.startswith("^"):
            return any(link.fragment in self._block_ids(path) for path in self._stamps[name])
        return not link.target or self.has(name)

    def edition(self, names: list[str]) -> str:
        return digest(*(" ".join(self._stamps.get(name, {}).values()) for name in names))

    def _read_block_ids(self, path: str) -> frozenset[str]:
        return frozenset(_BLOCK_ID.findall(decode((self._top / path).read_bytes())))


def _broken_links(examination: Examination, targets: _Targets, path: str) -> list[Link]:
    """A page that passed still does if the notes that it names are there, and those it points into are unchanged."""
    key, edition = f"links {path}", examination.notes[path]
    if passed := examination.recall(key, edition):
        named, pointed_into, their_edition = passed
        if all(map(targets.has, named)) and targets.edition(pointed_into) == their_edition:
            return []
    note = decode((examination.stores.layout.vault / path).read_bytes())
    names = {link: link.name for link in dict.fromkeys(links_in(note))}
    broken = [link for link, name in names.items() if not targets.resolves(link, name)]
    if not broken:
        named = sorted({name for link, name in names.items() if link.target})
        pointed_into = sorted({name for link, name in names.items() if link.fragment.startswith("^")})
        examination.note(key, edition, (named, pointed_into, targets.edition(pointed_into)))
    return broken
