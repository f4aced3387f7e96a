"""The few settings that a search needs. They are kept in the cache, because reading YAML takes as long as a query."""

import json
from pathlib import Path
from typing import NamedTuple

from researchwiki.search.cache import SearchCache
from researchwiki.store.stamps import stamp


class CachedSettings(NamedTuple):
    vault: str
    time_zone: str | None
    writer: str  # of answers
    embedding_model: str | None
    embedding_file: str
    reranker_model: str | None
    reranker_file: str


def search_settings(root: Path, cache: SearchCache) -> CachedSettings:
    edition = stamp(root / "config" / "settings.yaml")
    held_edition, *held = json.loads(cache.fact("settings") or "[null]")
    if held_edition == edition:
        return CachedSettings(*held)
    from researchwiki.settings.load import load_settings

    settings = load_settings(root)
    zone = settings.time_zone.key if settings.time_zone else None
    search, writer = settings.search, settings.tasks.answer.provider if settings.tasks.answer else settings.writer
    models = (search.embedding_model, search.embedding_file, search.reranker_model, search.reranker_file)
    found = CachedSettings(settings.vault, zone, writer, *models)
    cache.put("facts", name="settings", value=json.dumps([edition, *found]))
    return found
