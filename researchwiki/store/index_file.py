"""`index.yaml`, the canonical catalogue. A hand edit wins, and is saved under `records/` before we write.

An edit is told from our own earlier output by the *base*: each entry as we last wrote it. At 10,000 sources the
file takes seconds to load or dump, so it is parsed only when someone else changed it, and put together from
entries that were each dumped when they changed. That someone may be a sync tool, which also brings the other
computer's bases and saved edits, so each of these is compared with what the cache was made from.
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml

from researchwiki.errors import WorkspaceError
from researchwiki.store.catalog import Catalog
from researchwiki.store.entry_table import entries_json
from researchwiki.store.facts import INDEX, INDEX_COMMENTS, INDEX_EDITS, INDEX_HEADER, About, Fact
from researchwiki.store.files import read_if_present, write_file
from researchwiki.store.index_comments import HEADER, Comment, with_comments
from researchwiki.store.index_reader import Entry, load_index_and_comments
from researchwiki.store.layout import Layout
from researchwiki.store.privacy import is_marked
from researchwiki.store.stamps import stamp

_COUNTED = ("format_version", "last_updated", "total_sources", "total_wiki_pages", "sources")


class IndexYaml:
    def __init__(self, layout: Layout, catalog: Catalog) -> None:
        self._path = layout.index
        self._catalog = catalog
        self._edits_file = layout.records / "index-edits.json"
        self._comments_file = layout.records / "index-comments.json"
        self._bases = layout.records / "bases" / "index"
        self.edits: dict[str, Entry] = _read_json(self._edits_file)
        self._comments: dict[str, list[Comment]] = _read_json(self._comments_file)
        self._saved_stamp: str | None = None  # of the file whose edits are saved
        self._out_of_step: set[str] = set()  # entries on which the file, the base and the cache do not agree

    def save_hand_edits(self) -> None:
        found = stamp(self._path)
        if found not in ("", self._saved_stamp, self._catalog.fingerprint(INDEX)):
            self._read_edits()
        self._saved_stamp = found
        self._save_edits()

    def _read_edits(self) -> None:
        index, self._comments = load_index_and_comments(self._path)
        # An id that came back in a later month has a base in each, and the later one counts.
        shards = sorted(self._bases.glob("*.json"), key=lambda path: (path.stem != "other", path.stem))
        bases = {key: versions for path in shards for key, versions in _read_json(path).items()}
        entries = {entry["id"]: entry for entry in index["sources"]}
        cached = entries_json(self._catalog)
        self._out_of_step = cached.keys() - entries.keys() | {
            entry_id
            for entry_id, entry in entries.items()
            if bases.get(entry_id) != [entry] or json.loads(cached.get(entry_id, "null")) != entry
        }
        self._catalog.touch(map(About.ENTRY.of, self._out_of_step))
        entries[HEADER] = {key: value for key, value in index.items() if key not in _COUNTED}
        for entry_id, entry in entries.items():
            written = bases.get(entry_id) or [{}]
            self.edits[entry_id] = {key: value for key, value in self.edits.get(entry_id, {}).items() if key in entry}
            self.edits[entry_id] |= {
                key: value
                for key, value in entry.items()
                if not any(key in version and version[key] == value for version in written)
            }

    def hand_added(self) -> set[str]:
        """Ids of whole entries that the reader typed in."""
        return {entry_id for entry_id, edits in self.edits.items() if "id" in edits}

    def drop_edits(self, source_id: str, key: str | None = None) -> None:
        """All of an entry's edits, or that of one key."""
        self.edits[source_id] = {k: v for k, v in self.edits.get(source_id, {}).items() if key not in (None, k)}
        self._save_edits()

    def write(self, header: Entry, changed: dict[str, Entry | None]) -> Entry:
        """Writes the file with these entries replaced, or left out for None. Returns the header as edited."""
        entries = {entry_id: entry and self._as_edited(entry_id, entry) for entry_id, entry in changed.items()}
        entries = {key: entry for key, entry in entries.items() if self._cache(key, entry) or key in self._out_of_step}
        header = self._as_edited(HEADER, header)
        header["total_sources"] = self._catalog.value("SELECT count(*) FROM entries")
        top, end = self._frame(header)
        found = stamp(self._path)
        is_stale = self._catalog.observe(INDEX_HEADER, top + end) or found != self._catalog.fingerprint(INDEX)
        # A file that was saved a moment ago is left for the next run, which reads its edits first.
        if (entries or is_stale) and found in ("", self._saved_stamp):
            listed = b"".join(self._catalog.column("SELECT CAST(yaml AS BLOB) FROM entries ORDER BY ingested, id"))
            entries[HEADER] = {key: value for key, value in header.items() if key not in _COUNTED}
            # Until the write is known to have happened, the old entry and the new are both ours.
            self._update_bases(entries, keep_earlier=True)
            write_file(self._path, top.encode() + listed + end.encode())
            self._update_bases(entries, keep_earlier=False)
            self._catalog.observe(INDEX, stamp(self._path))
            self._out_of_step = set()
        self._save_edits()
        return header

    def _frame(self, header: Entry) -> tuple[str, str]:
        """The text before the entries, and the comments after them."""
        comments = self._comments.get(HEADER, [])
        top = _dump(header) + ("sources:\n" if header["total_sources"] else "sources: []\n")
        end = "".join(f"{comment['text']}\n" for comment in comments if comment["side"] == "below")
        return with_comments(top, [comment for comment in comments if comment["side"] != "below"]), end

    def _as_edited(self, entry_id: str, entry: Entry) -> Entry:
        edits = self.edits.get(entry_id, {})
        if "id" not in edits or len(entry) > 1:
            # An edit that was taken back no longer pins its key.
            self.edits[entry_id] = edits = {k: v for k, v in edits.items() if k not in entry or entry[k] != v}
        return entry | edits

    def _cache(self, entry_id: str, entry: Entry | None) -> bool:
        """Says whether the entry differs from the one in the cache."""
        text = entry and json.dumps(entry, ensure_ascii=False)
        dumped = entry and with_comments(_dump([entry]), self._comments.get(entry_id, []))
        if entry is None and entry_id != HEADER:  # its comments outlive it, at the end of the file
            for comment in self._comments.pop(entry_id, []):
                self._comments.setdefault(HEADER, []).append(Comment(at=[], side="below", text=comment["text"].strip()))
        cached = self._catalog.rows("SELECT json, yaml FROM entries WHERE id = ?", entry_id)
        if cached == ([(text, dumped)] if entry else []):
            return False
        self._catalog.touch([About.ENTRY.of(entry_id)])
        if entry is None:
            self._catalog.execute("DELETE FROM entries WHERE id = ?", entry_id)
        else:
            self._catalog.put(
                "entries",
                id=entry_id,
                ingested=str(entry.get("ingested", "")),
                added=self._catalog.value("SELECT added FROM sources WHERE id = ?", entry_id),
                private=is_marked(entry),
                yaml=dumped,
                json=text,
            )
        return True

    def _update_bases(self, entries: dict[str, Entry | None], *, keep_earlier: bool) -> None:
        shards: dict[str, list[str]] = defaultdict(list)
        for entry_id, entry in entries.items():
            if entry:
                month = self._catalog.value("SELECT month FROM sources WHERE id = ?", entry_id)
                shards[month or "other"].append(entry_id)
        for shard, ids in shards.items():
            bases = _read_json(self._bases / f"{shard}.json")
            for entry_id in ids:
                earlier = [e for e in bases.get(entry_id, []) if keep_earlier and e != entries[entry_id]]
                bases[entry_id] = [*earlier, entries[entry_id]]
            _write_json(self._bases / f"{shard}.json", bases)

    def _save_edits(self) -> None:
        self.edits = {entry_id: edits for entry_id, edits in self.edits.items() if edits}
        self._save(self._edits_file, INDEX_EDITS, self.edits)
        self._save(self._comments_file, INDEX_COMMENTS, self._comments)

    def _save(self, path: Path, fact: Fact, items: dict[str, Any]) -> None:
        """Touches each entry whose item is not the one that this cache last saw, whoever changed it."""
        if items or path.exists():
            _write_json(path, items)
        seen = json.loads(self._catalog.fingerprint(fact) or "{}")
        self._catalog.touch(About.ENTRY.of(key) for key in {*seen, *items} if seen.get(key) != items.get(key))
        self._catalog.observe(fact, json.dumps(items))


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # YAML 1.2 readers take `1e3` or `0o7` for numbers, though PyYAML would leave them bare.
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="'" if text[:1] in "0123456789+-." else None)


_Dumper.add_representer(str, _represent_text)


def _dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(read_if_present(path) or b"{}"))
    except ValueError as error:
        raise WorkspaceError(f"{path} is damaged.", "Restore it from git or a backup.") from error


def _write_json(path: Path, items: dict[str, Any]) -> None:
    """A line for each item, so that git shows and merges them one by one."""
    lines = (f"{json.dumps(key)}: {json.dumps(items[key], ensure_ascii=False)}" for key in sorted(items))
    write_file(path, "{\n" + ",\n".join(lines) + "\n}\n")
