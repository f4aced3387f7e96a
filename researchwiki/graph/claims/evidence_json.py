"""Evidence as JSON, with a link into the snapshot that it was copied from."""

from collections.abc import Sequence
from functools import lru_cache

from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Source
from researchwiki.store.catalog import Catalog
from researchwiki.store.layout import snapshot_uri


def evidence_json(catalog: Catalog, source_id: str, evidence: Sequence[Evidence]) -> list[dict[str, object]]:
    note = _note(catalog.value("SELECT outline FROM gists WHERE source = ?", source_id))
    return [{"quote": item.quote, "page": item.page, "link": f"{note}#^{item.block}"} for item in evidence]


@lru_cache(maxsize=256)
def _note(outline: str) -> str:
    source = Source.model_validate_json(outline)
    return snapshot_uri(source, source.current) if source.current else ""
