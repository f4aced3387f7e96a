"""A source's entry in `index.yaml`: layer 1."""

from researchwiki.domain.record import Record
from researchwiki.domain.source import Source
from researchwiki.export.citation_keys import given_key
from researchwiki.render.citation import shown_snapshot
from researchwiki.store.index_reader import Entry
from researchwiki.store.layout import highlights_uri, snapshot_uri
from researchwiki.text.plain import one_line

_HALF_RELEVANT = 50  # the score of one watched author


def index_entry(source: Source, record: Record | None, page: str | None, assets: list[str]) -> Entry:
    metadata, snapshot = source.metadata, shown_snapshot(source, record)
    imported = source.imported_summary and f"Unchecked: {source.imported_summary}"
    entry: Entry = {
        "id": source.id,
        "title": source.title,
        "origin": source.origin,
        "original_path": source.original_path,
        "source_url": metadata.source_url,
        "authors": [one_line(author) for author in metadata.authors],
        "published_date": metadata.published_date,
        "publication": metadata.publication or ("arXiv" if source.origin == "arxiv" else None),
        "relevance_score": _relevance(source),
        "summary": (record.summary if record else "") or imported,
        "tags": list(metadata.tags),
        "uri_full": snapshot and snapshot_uri(source, snapshot),
        "uri_highlights": highlights_uri(source) if source.highlights else None,
        "uri_source_page": page,
        "assets": assets,
        "state": source.state,
        "sha256": snapshot and snapshot.original_sha256,
        "ingested": source.ingested.isoformat(),
    }
    where_they_apply = {
        "arxiv_id": metadata.arxiv_id,
        "arxiv_version": (snapshot and snapshot.version) or metadata.arxiv_version,
        "categories": list(metadata.categories),
        "aliases": [one_line(alias) for alias in metadata.aliases],
        "rank_score": source.pick and source.pick.score,
        "doi": metadata.doi,
        "citation_key": given_key(source) or metadata.citation_key,
        "entry_type": metadata.reference and metadata.reference.type,
        "entry_fields": metadata.reference and dict(metadata.reference.fields),
        "imported_summary": imported,
        "generated_by": source.generated and source.generated.by,
        "parts": [part.name for part in source.parts],
        "private": source.private,
    }
    return entry | {key: value for key, value in where_they_apply.items() if value}


def _relevance(source: Source) -> float:
    """1.0 is kept for what the reader chose."""
    if source.chosen:
        return 1.0
    score = source.pick.score if source.pick else 0.0
    return min(round(score / (score + _HALF_RELEVANT), 3), 0.99)
