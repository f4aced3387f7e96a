"""Search, as `query` does it with no model, over public sources and none of the reader's notes."""

from dataclasses import asdict
from typing import Annotated, Any, cast

from fastapi import APIRouter, Query

from researchwiki.serve.parameters import Search, Wiki
from researchwiki.serve.response_shapes import Findings

router = APIRouter(tags=["search"])


@router.get("/search", response_model=Findings)
def search_sources(wiki: Wiki, asked: Annotated[Search, Query()]) -> Any:
    """Best first, each with the passages that match."""
    from researchwiki.search.query import search
    from researchwiki.search.request import Filters, Request

    sources = wiki.index().sources
    filters = cast(Filters, asked.model_dump(exclude={"q", "limit", "offset"}, exclude_none=True))
    request = Request(asked.q, asked.offset + asked.limit, filters=filters, public=True, patient=False)
    found = search(wiki.layout.root, request)
    # During an ingest, the search may know a source before the export does.
    results = [result for result in found.results if result.id in sources]
    quoted = next((item.source for each in found.sentences for item in each.evidence if item.source in sources), None)
    return {
        "total": found.total,
        "items": [
            sources[result.id] | {"score": result.score, "passages": list(map(asdict, result.passages))}
            for result in asked.of(results)
        ],
        "answer": quoted and found.answer,
        "answer_source": quoted,
        "layers_read": found.layers_read,
    }
