"""Sources of any origin, and the pages of their PDFs."""

from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Path, Query, Response

from researchwiki.errors import PaperNotFound
from researchwiki.export.shapes import ListedSource, SourceFile
from researchwiki.search.filters import ORIGINS, unknown_origin
from researchwiki.search.index_terms import name_key
from researchwiki.serve.page_images import page_image
from researchwiki.serve.parameters import AroundDay, CommonFilters, Quote, SourceFilters, Wiki
from researchwiki.serve.published import Index, Json, Published, listed, read_item, score
from researchwiki.serve.response_shapes import Context, NearestDays, Page, Source
from researchwiki.serve.stored_sources import context_of, original_pdf

router = APIRouter(tags=["sources"])

_ORDERS = {"score": lambda source: -score(source), "rating": lambda source: -(source["rating"] or 0)}


@router.get("/sources", response_model=Page[ListedSource])
def list_sources(wiki: Wiki, asked: Annotated[SourceFilters, Query()]) -> Any:
    """By default the newest day first, and the best first within a day."""
    index = wiki.index()
    among = set(listed(index.concepts, asked.concept, "concept")["sources"]) if asked.concept else index.sources
    matching = [source for source in _passing(index, asked) if source["id"] in among]
    if asked.sort in _ORDERS:
        matching.sort(key=_ORDERS[asked.sort])
    return {"total": len(matching), "items": asked.of(matching)}


@router.get("/days", response_model=NearestDays)
def get_nearest_days(wiki: Wiki, asked: Annotated[AroundDay, Query()]) -> Any:
    """The days before and after `date` on which a source was added that passes the filters."""
    days, day = {source["added"] for source in _passing(wiki.index(), asked) if source["added"]}, str(asked.date)
    return {
        "before": max((each for each in days if each < day), default=None),
        "after": min((each for each in days if each > day), default=None),
    }


@router.get("/sources/{source_id:path}/context")
def get_context(wiki: Wiki, source_id: str, asked: Annotated[Quote, Query()]) -> Context:
    """A quote between the few sentences around it, and where it is printed."""
    return context_of(wiki.layout, _source(wiki, source_id), asked.link, asked.quote)


@router.get(
    "/sources/{source_id:path}/pages/{number}",
    response_class=Response,
    responses={200: {"content": {"image/png": {"schema": {"type": "string", "format": "binary"}}}}},
)
async def get_page(
    wiki: Wiki,
    source_id: str,
    number: Annotated[int, Path(ge=1)],
    link: Annotated[str, Query(description="Of evidence, to get the version that it quotes.")] = "",
) -> Response:
    """A page of the PDF. `X-Page-Width` and `X-Page-Height` give its size in points, the unit of evidence boxes."""
    pdf = await to_thread.run_sync(lambda: original_pdf(wiki.layout, _source(wiki, source_id), link))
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


def _passing(index: Index, asked: CommonFilters) -> list[Json]:
    origins = _origins_named(index, asked.origin) if asked.origin else None
    return [
        each for each in index.sources.values() if asked.passes(each) and (not origins or each["origin"] in origins)
    ]


def _origins_named(index: Index, name: str) -> set[str]:
    """As a search has it: a usual origin or any that a source has, however it is spelt."""
    known = {*ORIGINS, *(source["origin"] for source in index.sources.values())}
    if named := {origin for origin in known if name_key(origin) == name_key(name)}:
        return named
    raise unknown_origin(name)
