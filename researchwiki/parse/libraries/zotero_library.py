"""Zotero's flat list of items, as works with their files, collections, notes and annotations."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from researchwiki.domain.identifiers import parse_video_id
from researchwiki.domain.source import Highlight, Metadata, distinct_highlights
from researchwiki.parse.fields import distinct, scripted, without_markup
from researchwiki.parse.libraries.entry import Entry
from researchwiki.parse.libraries.json_items import item_entry
from researchwiki.parse.library_export import imported
from researchwiki.text.plain import one_line, shortened

Json = dict[str, Any]

_NOTE_BLOCKS = ("p", "li", "tr", "div", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
_NOTE_TITLE = 120


class ZoteroWork(NamedTuple):
    link: str  # selects it in Zotero
    kind: str  # Zotero's type of item, which is `note` or `attachment` for one that has no parent
    entry: Entry
    files: tuple[Json, ...]  # the attachments that could be its text, the best first
    highlights: tuple[Highlight, ...]
    note: str  # its text, if it is a note
    replaces: tuple[str, ...]  # the links of its files and of the duplicates merged into it, which were items once


class ZoteroLibrary:
    def __init__(self, place: str, items: Sequence[Json], collections: dict[str, str]) -> None:
        self._place = place.replace("users/0", "library")
        self._collections = collections
        self._children: defaultdict[str, list[Json]] = defaultdict(list)
        for item in sorted(items, key=lambda item: (item["data"].get("dateAdded") or "", item["key"])):
            if not item["data"].get("deleted"):
                self._children[item["data"].get("parentItem") or ""].append(item)

    @property
    def top_items(self) -> list[Json]:
        return self._children[""]

    def work(self, item: Json) -> ZoteroWork:
        data, select = item["data"], f"zotero://select/{self._place}/items/"
        children = self._children[item["key"]]
        attachments = [each for each in (item, *children) if each["data"]["itemType"] == "attachment"]
        notes = (text for child in children for text in _paragraphs(child["data"].get("note") or ""))
        marks = [mark for attachment in attachments for mark in self._annotations(attachment["key"])]
        highlights = distinct_highlights((*marks, *(Highlight(note=text) for text in notes)))

        note = _paragraphs(data.get("note") or "") if data["itemType"] == "note" else []
        title = shortened(note[0], _NOTE_TITLE) if note else one_line(data.get("title") or "")
        entry = imported(item_entry({**data, "path": None}) or Entry(Metadata(title=title)))
        filed = (
            f"zotero/{self._collections[key]}" for key in data.get("collections") or () if key in self._collections
        )
        tags = distinct((*(tag["tag"] for tag in data.get("tags") or ()), *filed))
        is_page = entry.is_web_page or bool(parse_video_id(entry.metadata.source_url or ""))
        types = ("application/pdf", "text/html") if entry.is_web_page else ("application/pdf",)
        stored = [each for each in attachments if each["data"].get("linkMode") != "linked_url"]
        files = tuple(each for kind in types for each in stored if each["data"].get("contentType") == kind)
        entry = Entry(entry.metadata.replace(tags=tags), is_web_page=is_page)
        merged = (data.get("relations") or {}).get("dc:replaces") or ()
        parts = (
            *([merged] if isinstance(merged, str) else merged),
            *(each["key"] for each in files if each is not item),
        )
        replaces = tuple(select + part.rpartition("/")[2] for part in parts)
        return ZoteroWork(select + item["key"], data["itemType"], entry, files, highlights, "\n\n".join(note), replaces)

    def _annotations(self, attachment: str) -> Iterator[Highlight]:
        """In reading order. A picture or a drawing counts only if it has a comment."""
        marks = (each for each in self._children[attachment] if each["data"]["itemType"] == "annotation")
        for mark in sorted(marks, key=lambda mark: (_page(mark) or 0, mark["data"].get("annotationSortIndex") or "")):
            text, note = (without_markup(mark["data"].get(f"annotation{part}") or "") for part in ("Text", "Comment"))
            page = _page(mark)
            link = f"zotero://open-pdf/{self._place}/items/{attachment}?page={page}&annotation={mark['key']}"
            if text or note:
                yield Highlight(text=text, note=note, page=page, link=link if page else "")


def collection_paths(collections: Sequence[Json]) -> dict[str, str]:
    """By key, such as `Thesis/Chapter 2`. Without those in the trash."""
    known = {each["key"]: each["data"] for each in collections if not each["data"].get("deleted")}
    paths = {}
    for key in known:
        line = [key]
        while (parent := known[line[0]].get("parentCollection")) in known and parent not in line:
            line.insert(0, parent)
        paths[key] = "/".join(one_line(known[each]["name"]) for each in line)
    return paths


def _page(annotation: Json) -> int | None:
    """Of the PDF, as in every other link. The label is the number that is printed on it."""
    position = annotation["data"].get("annotationPosition")
    with suppress(LookupError, TypeError, ValueError):
        return int((json.loads(position) if isinstance(position, str) else position)["pageIndex"]) + 1
    label = str(annotation["data"].get("annotationPageLabel"))
    return int(label) if label.isdecimal() else None


def _paragraphs(html: str) -> list[str]:
    """Without what the reader struck out."""
    if not html:
        return []
    from bs4 import BeautifulSoup

    note = BeautifulSoup(f"<div>{html}</div>", "lxml")
    for struck in note.select("s, del, strike, [style*=line-through], script, style"):
        struck.extract()
    for script in note.select("sup, sub"):
        script.string = scripted("^" if script.name == "sup" else "_", script.get_text())
    for text in note.find_all(string=re.compile("\n")):
        text.replace_with(text.replace("\n", " "))
    for part in note.find_all((*_NOTE_BLOCKS, "br", "td", "th")):
        part.insert_before("\n" if part.name in _NOTE_BLOCKS else " ")
        part.insert_after("\n" if part.name in _NOTE_BLOCKS else " ")
    return list(filter(None, map(one_line, note.get_text().split("\n"))))
