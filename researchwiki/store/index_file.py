"""`index.yaml`, the canonical catalogue. A hand edit wins, and is saved under `records/` before we write.

An edit is told from our own earlier output by the *base*: each entry as we last wrote it. At 10,000 sources the
file takes seconds to load or dump, so it is parsed only when someone else changed it, and put together from
entries that were each dumped when they changed.
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml

from researchwiki.errors import WorkspaceError
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import INDEX, INDEX_HEADER, About
from researchwiki.store.files import read_if_present, write_file
from researchwiki.store.index_reader import Entry, load_index
from researchwiki.store.layout import Layout
from researchwiki.store.privacy import is_marked
from researchwiki.store.stamps import stamp

_HEADER = "@header"  # stands for the top-level keys; no source id looks like it
_COUNTED = ("format_version", "last_updated", "total_sources", "total_wiki_pages", "sources")


class IndexYaml:
    def __init__(self, layout: Layout, catalog: Catalog) -> None:
        self._path = layout.index
        self._catalog = catalog
        self._edits_file = layout.records / "index-edits.json"
        self._bases = layout.records / "bases" / "index"
        self.edits: dict[str, Entry] = _read_json(self._edits_file)

    def save_hand_edits(self) -> None:
        found = stamp(self._path)
        if not found or found == self._catalog.fingerprint(INDEX):
            return
        index = load_index(self._path)
        bases = {key: versions for path in self._bases.glob("*.json") for key, versions in _read_json(path).items()}
        entries = {entry["id"]: entry for entry in index["sources"]}
        entries[_HEADER] = {key: value for key, value in index.items() if key not in _COUNTED}
        for entry_id, entry in entries.items():
            written = bases.get(entry_id) or [{}]
            edits = {key: value for key, value in self.edits.get(entry_id, {}).items() if key in entry}
            edits |= {
                key: value
                for key, value in entry.items()
                if not any(key in version and version[key] == value for version in written)
            }
            if edits != self.edits.get(entry_id, {}):
                self.edits[entry_id] = edits
                self._catalog.touch([About.ENTRY.of(entry_id)])
        self._save_edits()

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
        entries = {entry_id: entry for entry_id, entry in entries.items() if self._cache(entry_id, entry)}
        header = self._as_edited(_HEADER, header)
        header["total_sources"] = self._catalog.value("SELECT count(*) FROM entries")
        top = _dump(header)
        is_as_written = stamp(self._path) == self._catalog.fingerprint(INDEX)
        if self._catalog.observe(INDEX_HEADER, top) or entries or not is_as_written:
            listed = b"".join(self._catalog.column("SELECT CAST(yaml AS BLOB) FROM entries ORDER BY ingested, id"))
            entries[_HEADER] = {key: value for key, value in header.items() if key not in _COUNTED}
            # Until the write is known to have happened, the old entry and the new are both ours.
            self._update_bases(entries, keep_earlier=True)
            write_file(self._path, f"{top}sources:\n".encode() + listed if listed else f"{top}sources: []\n")
            self._update_bases(entries, keep_earlier=False)
            self._catalog.observe(INDEX, stamp(self._path))
        self._save_edits()
        return header

    def _as_edited(self, entry_id: str, entry: Entry) -> Entry:
        edits = self.edits.get(entry_id, {})
        if "id" not in edits or len(entry) > 1:
            # An edit that was taken back no longer pins its key.
            self.edits[entry_id] = edits = {k: v for k, v in edits.items() if k not in entry or entry[k] != v}
        return entry | edits

    def _cache(self, entry_id: str, entry: Entry | None) -> bool:
        """Says whether the entry differs from the one in the cache."""
        text = entry and json.dumps(entry, ensure_ascii=False)
        if text == self._catalog.value("SELECT json FROM entries WHERE id = ?", entry_id):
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
                yaml=_dump([entry]),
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
        if self.edits or self._edits_file.exists():
            _write_json(self._edits_file, self.edits)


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
