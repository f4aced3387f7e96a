"""Sources of any origin, and the pages of their PDFs."""

from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Path, Query, Response

from researchwiki.errors import PaperNotFound
from researchwiki.export.shapes import ListedSource, SourceFile
from researchwiki.search.filters import ORIGINS, unknown_origin
from researchwiki.search.index_terms import name_key
from researchwiki.serve.page_images import original_pdf, page_image
from researchwiki.serve.parameters import SourceFilters, Wiki
from researchwiki.serve.published import Index, Published, listed, read_item, score
from researchwiki.serve.response_shapes import Page, Source

router = APIRouter(tags=["sources"])

_ORDERS = {"score": lambda source: -score(source), "rating": lambda source: -(source["rating"] or 0)}


@router.get("/sources", response_model=Page[ListedSource])
def list_sources(wiki: Wiki, asked: Annotated[SourceFilters, Query()]) -> Any:
    """By default the newest day first, and the best first within a day."""
    index = wiki.index()
    among = set(listed(index.concepts, asked.concept, "concept")["sources"]) if asked.concept else index.sources
    matching = [source for source in index.sources.values() if source["id"] in among and asked.passes(source)]
    if asked.origin:
        origins = _origins_named(index, asked.origin)
        matching = [source for source in matching if source["origin"] in origins]
    if asked.sort in _ORDERS:
        matching.sort(key=_ORDERS[asked.sort])
    return {"total": len(matching), "items": asked.of(matching)}


@router.get(
    "/sources/{source_id:path}/pages/{number}",
    response_class=Response,
    responses={200: {"content": {"image/png": {"schema": {"type": "string", "format": "binary"}}}}},
)
async def get_page(wiki: Wiki, source_id: str, number: Annotated[int, Path(ge=1)]) -> Response:
    """A page of the PDF. `X-Page-Width` and `X-Page-Height` give its size in points, the unit of evidence boxes."""
    pdf = await to_thread.run_sync(lambda: original_pdf(wiki.layout, _source(wiki, source_id)))
    if pdf is None:
        raise PaperNotFound("No PDF of this source is here.", "`researchwiki doctor --fetch` gets those that it can.")
    image = await page_image(pdf, number)
    size = {"X-Page-Width": f"{image.width:g}", "X-Page-Height": f"{image.height:g}"}
    return Response(image.png, media_type="image/png", headers=size)


@router.get("/sources/{source_id:path}", response_model=Source)
def get_source(wiki: Wiki, source_id: str) -> Any:
    """Its claims with their evidence and scores, its results, its provenance and its connections."""
    index, source = wiki.index(), _source(wiki, source_id)
    edges = sorted({(edge["type"], edge["from"], edge["to"]) for edge in index.edges_by_source.get(source_id, ())})
    named = [each for claim in source.claims for each in claim.agreeing_sources]
    return dict(source) | {
        "concepts": index.concepts_by_source.get(source_id, []),
        "edges": [{"type": kind, "from": origin, "to": target} for kind, origin, target in edges],
        "titles": index.titles([*named, *(end for _, *ends in edges for end in ends)]),
        "has_pages": original_pdf(wiki.layout, source) is not None,
    }


def _source(wiki: Published, source_id: str) -> SourceFile:
    listed(wiki.index().sources, source_id, "source")
    return read_item(wiki.path("sources", source_id), SourceFile)


def _origins_named(index: Index, name: str) -> set[str]:
    """As a search has it: a usual origin or any that a source has, however it is spelt."""
    known = {*ORIGINS, *(source["origin"] for source in index.sources.values())}
    if named := {origin for origin in known if name_key(origin) == name_key(name)}:
        return named
    raise unknown_origin(name)
