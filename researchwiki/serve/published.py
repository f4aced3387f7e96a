"""The export as it is now. Its files are replaced atomically, so reading needs no lock and no cache on disk."""

import gc
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import from_json

from researchwiki.errors import PaperNotFound, WorkspaceError
from researchwiki.export.export_paths import Folder, file_name
from researchwiki.hashing import sha256
from researchwiki.settings.load import load_settings
from researchwiki.store.layout import Layout, refuse_newer_format
from researchwiki.store.privacy import marked_in_index
from researchwiki.store.stamps import stamp
from researchwiki.store.stores import open_clock

Json = dict[str, Any]
Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=BaseModel)

_BUILD = "Run `researchwiki build`."


class Index:
    """One version of `export/index.json`."""

    def __init__(self, content: Json, edition: str) -> None:
        self.edition = edition
        self.topic: str = content["topic"]
        self.last_updated: str = content["last_updated"]
        newest_first = sorted(content["sources"], key=lambda s: (s["added"] or "", score(s)), reverse=True)
        self.sources = _by_id(newest_first)
        self.concepts = _by_id(sorted(content["concepts"], key=lambda concept: -len(concept["sources"])))
        self.comparisons = _by_id(content["comparisons"])
        self.conflicts = _by_id(content["conflicts"])
        self.tables = _by_id(content.get("tables", ()))
        self.explanations = _by_id(content.get("explanations", ()))
        self.questions = _by_id(content.get("questions", ()))
        self.changes: list[Json] = content.get("changes", [])
        self.papers = {source["arxiv_id"]: source for source in newest_first if source.get("arxiv_id")}
        self.papers_by_day = _grouped(self.papers.values(), lambda paper: [paper["added"]])
        self.needing_attention = sum(source["state"] == "needs_attention" for source in newest_first)
        self._edges: list[Json] = content["edges"]

    @cached_property
    def concepts_by_source(self) -> dict[str, list[Json]]:
        return _grouped(self.concepts.values(), lambda concept: concept["sources"])

    @cached_property
    def comparisons_by_dataset(self) -> dict[str, list[Json]]:
        return _grouped(self.comparisons.values(), lambda each: [each.get("dataset_key") or each["dataset"]])

    @cached_property
    def explanations_by_concept(self) -> dict[str, str]:
        return {each["concept"]: each["id"] for each in self.explanations.values() if each["concept"]}

    @cached_property
    def edges_by_source(self) -> dict[str, list[Json]]:
        return _grouped(self._edges, lambda edge: {edge["from"], edge["to"]})

    @cached_property
    def names(self) -> set[str]:
        """All that a run may have called a public source."""
        keys = ("id", "arxiv_id", "doi", "original_path", "source_url")
        return {source[key] for source in self.sources.values() for key in keys if source.get(key)}

    def titles(self, source_ids: Iterable[str]) -> dict[str, str]:
        return {each: self.sources[each]["title"] for each in sorted(set(source_ids)) if each in self.sources}


class Published:
    """Safe to use from any thread. Settings are read once."""

    def __init__(self, root: Path) -> None:
        self.settings = load_settings(root)
        self.layout = Layout.of(root, self.settings.vault)
        self.clock = open_clock(self.settings)
        self._lock = threading.Lock()
        self._index = lru_cache(maxsize=1)(self._read_index)
        self._private = lru_cache(maxsize=1)(lambda _stamp: marked_in_index(self.layout))
        # Building a path costs more than the rest of a row of `/papers`.
        self.path: Callable[[Folder, str], Path] = lru_cache(maxsize=2000)(self._path)

    def index(self) -> Index:
        with self._lock:
            index = self._index(stamp(self.layout.export / "index.json"))
        if any(source_id in index.sources for source_id in self.private()):
            # Concepts, scores and tables that were derived from it are in the export too.
            raise WorkspaceError("index.yaml marks a source as private that is still in the export.", _BUILD)
        return index

    def private(self) -> frozenset[str]:
        with self._lock:
            return self._private(stamp(self.layout.index))

    def _path(self, folder: Folder, item_id: str) -> Path:
        return self.layout.export.joinpath(folder, file_name(folder, item_id))

    def _read_index(self, _stamp: str) -> Index:
        path = self.layout.export / "index.json"
        gc.disable()  # or the collector walks the growing tree again and again
        try:
            stored = path.read_bytes()
            content = from_json(stored)
            refuse_newer_format(content["format_version"], path)
            return Index(content, sha256(stored)[:16])
        except (FileNotFoundError, ValueError, LookupError, TypeError) as error:
            raise WorkspaceError(f"{path} is missing, damaged or from an earlier release.", _BUILD) from error
        finally:
            gc.enable()


def read_item(path: Path, shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        raise PaperNotFound(f"{path.name} is no longer in the export.", f"If it should be: {_BUILD}") from None
    except ValueError as error:
        raise WorkspaceError(f"{path} is damaged.", "Delete it, and run `researchwiki build`.") from error


def listed(items: dict[str, Item], item_id: str, noun: str) -> Item:
    """A private source is unknown in the same words as one that never was."""
    if item_id not in items:
        raise PaperNotFound(f"There is no {noun} with that id.")
    return items[item_id]


def score(source: Json) -> float:
    return source.get("rank_score") or 0


def _by_id(items: Iterable[Json]) -> dict[str, Json]:
    return {item["id"]: item for item in items}


def _grouped(items: Iterable[Json], keys: Callable[[Json], Iterable[str]]) -> dict[str, list[Json]]:
    groups = defaultdict(list)
    for item in items:
        for key in keys(item):
            groups[key].append(item)
    return dict(groups)
