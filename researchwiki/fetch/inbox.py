"""The vault's `inbox` folder. Its files stay the reader's, and a list under `records/` says which were taken."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.errors import RefusedAddress, SourceUnavailable, UnreadableFile
from researchwiki.fetch import notebooklm
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.kinds.note_files import NoteFiles
from researchwiki.fetch.local import read_file
from researchwiki.fetch.local_paths import folder_listing, walk, want_one
from researchwiki.fetch.resolve import want_link, want_together
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.hashing import digest, sha256
from researchwiki.store.files import read_value, write_value
from researchwiki.store.stamps import stamp
from researchwiki.text.withdrawn import without_withdrawn

_LINK = re.compile(
    r"(?P<label>!?\[[^\[\]]*\]\()?"
    r"(?P<link>(?:https?://|\barxiv: ?(?=\S*\d)|\b10\.\d{4,9}/)(?:[^\s<>()\"`]|\([^\s()]*\))+)",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\]\s*)?")
_REMARK_WORDS = 12  # more than this is prose, and not a remark on a link


class _Taken(Value):
    marks: tuple[str, ...] = ()


class Inbox:
    """Each file and link has a mark. It is noted once the outcome is final, which an outage is not."""

    def __init__(self, tools: WorkspaceTools) -> None:
        self._tools = tools
        self._file = tools.layout.records / "inbox.json"
        self._taken = set(read_value(self._file, _Taken).marks) if self._file.exists() else set()
        self._seen: set[str] = set()
        self._unfinished: set[str] = set()

    def wanted(self) -> list[Wanted]:
        wanted: list[Wanted] = []
        links: dict[str, None] = {}
        for path in walk(self._tools.layout.vault / "inbox", self._tools):
            wanted += self._want_file(path, links)
        new = [link for link in links if self._is_new(digest(link))]
        by_link = want_together(new, self._tools)
        by_link |= {link: want_link(link, self._tools) for link in new if link not in by_link}
        return wanted + [self._watched(item, digest(link)) for link, item in by_link.items()]

    def note_taken(self) -> None:
        if (marks := (self._taken | self._seen) - self._unfinished) != self._taken:
            write_value(self._file, _Taken(marks=tuple(sorted(marks))))

    def _want_file(self, path: Path, links: dict[str, None]) -> list[Wanted]:
        file = folder_listing(path) or path
        name = os.fsencode(file.relative_to(self._tools.layout.vault).as_posix()).hex()
        is_generated = notebooklm.ORIGIN in map(str.lower, file.relative_to(self._tools.layout.vault).parts[:2])
        is_note = path.suffix.lower() in NoteFiles.suffixes and not is_generated  # a model's links are not followed
        marks = [digest(name, stamp(file))]
        # A file that is as we left it is not even opened. A note is, since a link in it may be unfinished.
        is_touched = self._is_new(marks[0])
        if not is_touched and not is_note:
            return []
        try:
            data = read_file(file, self._tools)
        except UnreadableFile as error:
            return [failing(str(path), error)] if is_touched else []
        is_source = True
        if is_note:
            pasted, is_source = _pasted_links(data)
            links.update(dict.fromkeys(pasted))
        marks.append(digest(name, sha256(data)))
        if not self._is_new(marks[1]) or not is_source:
            return []
        if is_generated:
            return [self._watched(item, *marks) for item in notebooklm.want_saved([str(path)], self._tools)]
        return [self._watched(item, *marks) for item in want_one(path, self._tools, is_named=False)]

    def _is_new(self, mark: str) -> bool:
        self._seen.add(mark)
        return mark not in self._taken

    def _watched(self, wanted: Wanted, *marks: str) -> Wanted:
        return replace(wanted, fetch=partial(self._fetch, wanted, marks))

    def _fetch(self, wanted: Wanted, marks: tuple[str, ...]) -> Arrival:
        try:
            return wanted.fetch()
        except SourceUnavailable as error:
            if not isinstance(error, RefusedAddress):
                self._unfinished.update(marks)
            raise


def _pasted_links(data: bytes) -> tuple[list[str], bool]:
    """The links to take from a note, and whether it says enough besides to be a source itself."""
    from researchwiki.parse.decoding import decode
    from researchwiki.parse.properties import note_metadata, split_properties

    try:
        properties, body = split_properties(decode(data))
    except UnreadableFile:
        return [], bool(data.strip())  # an empty note is waiting for links
    if note_metadata(properties).source_url:
        return [], True  # a clipping's links are its author's
    links, prose = [], 0
    for line in re.sub(r"```.*?```", "", without_withdrawn(body), flags=re.DOTALL).splitlines():
        line = _LIST_MARK.sub("", line).strip()
        if parse_arxiv_id(first := line.partition(" ")[0]) and not _LINK.match(first):
            links.append(first)
            continue
        words = len(_LINK.sub("", line).split())
        # In prose, a labelled link is a reference. A bare one was pasted.
        found = [
            match["link"].rstrip(".,;:!?*'")
            for match in _LINK.finditer(line)
            if not match["label"] or (match["label"][0] != "!" and words <= _REMARK_WORDS)
        ]
        links += found
        if not line.startswith("#") and (not found or words > _REMARK_WORDS):
            prose += words
    return links, prose > (_REMARK_WORDS if links else 0)
