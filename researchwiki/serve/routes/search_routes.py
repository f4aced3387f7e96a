"""Search, as `query` does it with no model, over public sources and none of the reader's notes."""

from dataclasses import asdict, replace
from typing import Annotated, Any, cast

from fastapi import APIRouter, Query

from researchwiki.serve.parameters import Search, Wiki
from researchwiki.serve.response_shapes import Findings

router = APIRouter(tags=["search"])

_EXCERPT = 280  # characters


@router.get("/search", response_model=Findings)
def search_sources(wiki: Wiki, asked: Annotated[Search, Query()]) -> Any:
    """Best first, each with the passages that match."""
    from researchwiki.search.excerpts import excerpt
    from researchwiki.search.matched_words import matched_words
    from researchwiki.search.query import search
    from researchwiki.search.question import is_question
    from researchwiki.search.request import Filters, Request

    index = wiki.index()
    filters = cast(Filters, asked.model_dump(exclude={"q", "limit", "offset", "every_word"}, exclude_none=True))
    request = Request(asked.q, asked.offset + asked.limit, filters=filters, public=True, patient=False)
    asks = is_question(asked.q) or request.wants_a_list
    found = search(wiki.layout.root, replace(request, every_word=asked.every_word and not asks))
    # During an ingest, the search may know a source before the export does.
    results = asked.of([result for result in found.results if result.id in index.sources])
    quoted = next((item for each in found.sentences for item in each.evidence if item.source in index.sources), None)
    passages = [passage.text for result in results for passage in result.passages]
    shown = [found.answer or "", *passages, *(f"{result.title} {result.summary}" for result in results)]
    return {
        "total": found.total,
        "items": [
            index.sources[result.id]
            | {
                "score": result.score,
                "passages": [
                    asdict(each) | {"excerpt": each.quote or excerpt(each.text, asked.q, _EXCERPT)}
                    for each in result.passages
                ],
            }
            for result in results
        ],
        "answer": quoted and found.answer,
        "answer_source": quoted and quoted.source,
        "answer_page": quoted and quoted.page,
        "answer_link": quoted and quoted.link,
        "is_question": asks and not found.is_list,
        "matched_words": matched_words(asked.q, shown),
        "titles": index.titles([quoted.source] if quoted else []),
        "layers_read": found.layers_read,
    }
