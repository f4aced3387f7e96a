"""What linking copied from each record, so that a page about many sources opens none of them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Source
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.report_parts import FoundPassage
from researchwiki.store.catalog import Catalog
from researchwiki.store.layout import snapshot_uri


class OpenQuestion(NamedTuple):
    source: str
    saying: Saying


def source_outline(catalog: Catalog, source_id: str) -> Source:
    """A source that has a record, with only its identity and the snapshot that its evidence points into."""
    return _read_outline(catalog.value("SELECT outline FROM gists WHERE source = ?", source_id))


@lru_cache(maxsize=1024)
def _read_outline(outline: str) -> Source:
    return Source.model_validate_json(outline)


def tldr_opening(catalog: Catalog, source_id: str) -> Saying | None:
    stored = catalog.value("SELECT tldr FROM gists WHERE source = ?", source_id)
    return Saying.model_validate_json(stored) if stored else None


def newest_questions(catalog: Catalog, limit: int) -> list[OpenQuestion]:
    rows = catalog.rows(
        "SELECT source, saying FROM sources CROSS JOIN questions ON source = id "
        "ORDER BY added DESC, published DESC, source, position LIMIT ?",
        limit,
    )
    return [OpenQuestion(source, Saying.model_validate_json(saying)) for source, saying in rows]


def question_count(catalog: Catalog) -> int:
    return int(catalog.value("SELECT count(*) FROM questions"))


def evidence_json(catalog: Catalog, source_id: str, evidence: Sequence[Evidence]) -> list[dict[str, object]]:
    """Each with a link into the snapshot that it was copied from."""
    source = source_outline(catalog, source_id)
    note = snapshot_uri(source, source.current) if source.current else ""
    return [{"quote": item.quote, "page": item.page, "link": f"{note}#^{item.block}"} for item in evidence]


def found_passages(catalog: Catalog, source_id: str, evidence: Sequence[Evidence]) -> list[FoundPassage]:
    links = (str(shown["link"]) for shown in evidence_json(catalog, source_id, evidence))
    return [FoundPassage(item.quote, item.page, link) for item, link in zip(evidence, links, strict=True)]


def ids_by_snapshot(catalog: Catalog) -> dict[str, str]:
    """By the name of the snapshot that each source's page quotes."""
    rows = catalog.rows("SELECT json_extract(outline, '$.snapshots[0].name'), source FROM gists")
    return {name: source_id for name, source_id in rows if name}
