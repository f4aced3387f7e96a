"""Finds which of our renderings a page grew from. After a restore from a backup, that is not the last one.

Earlier renderings are kept as fingerprints of their lines and property values, so no text of a removed source stays.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from researchwiki.hashing import digest
from researchwiki.store.page_bases import Base, Revision
from researchwiki.text.front_matter import join_page, read_as_text, read_for_editing, split_page, write_edited
from researchwiki.text.plain import storable
from researchwiki.vault.merge.body_blocks import TICK, BodyBlock, pair_alike, split_blocks, split_edited
from researchwiki.vault.merge.property_merge import items_of

_MOST_REVISIONS = 1000  # years, for a page that changes daily
_WORD = re.compile(r"\w+")


def succeeding(base: Base, rendered: Base, note: str | None = None) -> Base:
    """The new base, which remembers the renderings before it, and the `note` that the last of them had become."""
    revisions = base.revisions
    if base.text != rendered.text:
        old, new = _fingerprints(base.text, base), _fingerprints(rendered.text, base)
        if old != new:
            edited = "" if note in (None, base.text) else _whole(_fingerprints(note or "", base))
            revisions = (*revisions, Revision(added=_joined(new - old), dropped=_joined(old - new), edited=edited))
    return rendered.replace(
        revisions=revisions[-_MOST_REVISIONS:], struck=base.struck, taken=base.taken, was_deleted=base.was_deleted
    )


def grown_from(note: str, base: Base, is_older_copy: bool) -> Base:
    """The rendering against which the reader's edits to a Markdown page are found."""
    if base.revisions and note != base.text:
        page = Lineage(note, base)
        if page.is_older or (page.seems_older and is_older_copy):
            return page.origin()
    return base


def left_as(note: str, base: Base) -> Base:
    """Notes which of our lines the reader deleted, moved or held on to, lest that be taken for a restore later."""
    if note == base.text or not base.path.endswith(".md"):
        return base.replace(struck="", taken="")
    page = Lineage(note, base.replace(struck="", taken=""))
    dropped = {mark for revision in base.revisions for mark in revision.dropped.split()}
    deleted, held_on_to = page.current - page.found - page.edited, (page.found - page.current) & dropped
    moved = {mark for mark, line in page.lines.items() if line.section != page.our_lines.get(mark, line).section}
    return base.replace(struck=_joined(deleted), taken=_joined(held_on_to | moved))


def is_untouched(note: str, base: Base) -> bool:
    """Whether the page says what one of our renderings said and no more, however it is formatted."""
    if note == base.text:
        return True
    found = _fingerprints(note, base) - _SPACERS
    if not any(found == rendering - _SPACERS for rendering in _renderings(base)):
        return False
    return not base.path.endswith(".md") or not (_ticked(note) - _ticked(base.text) or _remarks(note, base.text))


def readers_lines(note: str, base: Base) -> list[str]:
    """The lines and property values that we never wrote, or that the reader held on to."""
    if not base.path.endswith(".md"):
        ours = set(base.text.splitlines())
        return [line for line in note.splitlines() if line not in ours]
    ours = _fingerprints(base.text, base) | (set().union(*_renderings(base)) - set(base.taken.split()))
    values = {_mark(name, item): item for name, items in _properties(note).items() for item in items}
    lines = {mark: line.text for mark, line in _lines(split_blocks(split_page(note)[1])[0]).items()}
    return [text for mark, text in (values | lines).items() if mark not in ours]


class Lineage:
    """A Markdown page beside its base."""

    def __init__(self, note: str, base: Base) -> None:
        self._note, self._base = note, base
        our_blocks, _ = split_blocks(split_page(base.text)[1])
        blocks, self._tail = split_edited(split_page(note)[1], our_blocks)
        self.lines, self.our_lines = _lines(blocks), _lines(our_blocks)
        self.found, self.current = _fingerprints(note, base), _fingerprints(base.text, base)
        self._taken = set(base.taken.split())
        once_ours = self.current.union(*(revision.dropped.split() for revision in base.revisions))
        absent = {line: mark for mark, line in self.our_lines.items() if mark not in self.found}
        written = [line for mark, line in self.lines.items() if mark not in once_ours]
        self.edited = {absent[line] for line in pair_alike(list(absent), written)}
        self._telling = once_ours - self._taken - (set(base.struck.split()) - self.found) - self.edited
        self._age, self._origin = self._nearest()

    @property
    def seems_older(self) -> bool:
        """So does a page from which the reader deleted just what we added last."""
        return self._age > 0

    @property
    def is_older(self) -> bool:
        """It has something again that we took out."""
        return bool((self._origin - self.current) & self.found & self._telling)

    def origin(self) -> Base:
        """The rendering that the page grew from, as far as the page and the base still have its text."""
        front = self._origin_front()
        body = "".join(f"{line.gap}{line.text}\n" for line in self._origin_lines()) + self._tail
        earlier = set().union(*islice(_renderings(self._base), self._age, None)) - self.found
        overruled = tuple(item for item in self._base.overruled if _mark(BodyBlock(item.text).key) in earlier)
        return self._base.replace(text=join_page(front, body), overruled=overruled)

    def _nearest(self) -> tuple[int, set[str]]:
        """A rendering that had been edited into this very page, or else the newest of the nearest."""
        whole = _whole(self.found) if self._distance(self.current) else None
        became = ["", *(revision.edited for revision in reversed(self._base.revisions))]
        renderings = enumerate(_renderings(self._base))
        return min(renderings, key=lambda pair: (became[pair[0]] != whole, self._distance(pair[1])))

    def _distance(self, rendering: set[str]) -> int:
        return len((rendering ^ self.found) & self._telling)

    def _origin_lines(self) -> list[BodyBlock]:
        headings = {line.section: mark for mark, line in self.our_lines.items() if line.is_heading}
        in_place: dict[str, BodyBlock] = {}
        for mark, line in self.lines.items():
            if mark in self._origin and (line.is_heading or mark not in self._taken):
                in_place[mark] = line
            elif line.is_heading and line.section:
                # The reader may have reworded a heading of ours, and one whose text we no longer have.
                ours = headings.get(line.section, "")
                if ours in self._origin and ours not in self.lines:
                    in_place[ours] = self.our_lines[ours]
                else:
                    in_place[mark] = BodyBlock(f"# {mark}")
        marks = list(in_place)
        position = 0
        for mark in self.our_lines:
            if mark in marks:
                position = marks.index(mark) + 1
            elif mark in self._origin or mark in self.edited:
                marks.insert(position, mark)
                position += 1
        lines = self.our_lines | in_place
        return [self._unticked(mark, lines[mark]) for mark in marks]

    def _unticked(self, mark: str, line: BodyBlock) -> BodyBlock:
        is_ours_now = mark in self.our_lines and mark in self._origin
        return BodyBlock(self.our_lines[mark].text if is_ours_now else TICK.sub(r"\1[ ]", line.text), line.gap)

    def _origin_front(self) -> str:
        our_front = split_page(self._base.text)[0]
        ours, theirs = read_for_editing(our_front), read_for_editing(split_page(self._note)[0])
        if ours is None or theirs is None:
            return our_front
        origin: dict[str, Any] = {}
        for typed, text in ((ours, self._base.text), (theirs, self._note)):
            for name, items in _properties(text).items():
                if then := [item for item in items if _mark(name, item) in self._origin]:
                    is_list = isinstance(ours.get(name, typed.get(name)), list)
                    origin[name] = [*(origin.get(name) or ()), *filter(None, then)] if is_list else typed.get(name)
        return write_edited(origin) if origin else ""


def _renderings(base: Base) -> Iterator[set[str]]:
    """Newest first."""
    marks = _fingerprints(base.text, base)
    yield marks
    for revision in reversed(base.revisions):
        marks = marks.difference(revision.added.split()).union(revision.dropped.split())
        yield marks


def _fingerprints(text: str, base: Base) -> set[str]:
    if not base.path.endswith(".md"):
        return {_mark("".join(text.split()))}
    values = {_mark(name, item) for name, items in _properties(text).items() for item in items}
    return values.union(_lines(split_blocks(split_page(text)[1])[0]))


def _lines(blocks: list[BodyBlock]) -> dict[str, BodyBlock]:
    """By fingerprint. A line that is repeated gets another each time."""
    seen: Counter[str] = Counter()
    lines = {}
    for block in blocks:
        lines[_mark(block.key + "\n" * seen[block.key])] = block
        seen[block.key] += 1
    return lines


def _properties(note: str) -> dict[str, list[str]]:
    properties, _ = read_as_text(join_page(split_page(note)[0], ""))
    return {name: items_of(name, value) or [""] for name, value in properties.items()}


def _ticked(note: str) -> set[str]:
    return {BodyBlock(line).key for line in note.split("\n") if TICK.match(line)}


def _remarks(note: str, rendered: str) -> set[str]:
    """Words among the properties that belong to no value, as in a comment."""
    values = " ".join(f"{name} {item}" for name, items in _properties(note).items() for item in items)
    return set(_WORD.findall(split_page(note)[0])) - set(_WORD.findall(f"{values} {split_page(rendered)[0]}"))


def _mark(*parts: str) -> str:
    return digest(*(storable(part) for part in parts), length=10)


def _whole(marks: set[str]) -> str:
    return _mark(_joined(marks - _SPACERS))


def _joined(marks: Iterable[str]) -> str:
    return " ".join(sorted(marks))


_SPACERS = set(_lines([BodyBlock(">")] * 50))  # the empty lines that a formatter puts into a callout
