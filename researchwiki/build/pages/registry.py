"""Every kind of page. A new kind is a template, a module with a `pages` function, and a line in `PAGE_KINDS`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from researchwiki.build.pages import (
    concept_pages,
    conflict_pages,
    digests,
    home,
    map_pages,
    overviews,
    question_pages,
    result_pages,
    shared_claims,
    source_pages,
    table_pages,
)
from researchwiki.build.pages.site import Page
from researchwiki.graph.concepts.explanations import SYNTHESIS
from researchwiki.settings.schema import Settings
from researchwiki.store.catalog import Catalog


class PageKind(NamedTuple):
    pages: Callable[[Catalog], Iterable[Page]]  # those that should exist now; one that is left out is retired
    draws_conclusions: bool = False  # such pages are not made when the setting `claims.synthesis` is manual


# The home page links to those of these that exist.
MENU = {
    "page:overview": "Overview",
    SYNTHESIS: "Synthesis",
    result_pages.ALL_RESULTS: "Results",
    shared_claims.SHARED_CLAIMS_PAGE: "Shared claims",
    conflict_pages.CONTRADICTIONS: "Contradictions",
    "page:open-questions": "Open questions",
    "page:concepts": "All concepts",
    "page:wanted": "Wanted papers",
    "page:views": "Tables",
}

# Of two new pages with one title, the earlier here gets it as its file name.
PAGE_KINDS = (
    PageKind(source_pages.pages),
    PageKind(digests.pages),
    PageKind(partial(home.pages, menu=MENU)),
    PageKind(overviews.pages),
    PageKind(concept_pages.pages),
    PageKind(result_pages.pages),
    PageKind(table_pages.pages),
    PageKind(question_pages.pages),
    PageKind(shared_claims.pages, draws_conclusions=True),
    PageKind(conflict_pages.pages, draws_conclusions=True),
)


def wanted_pages(catalog: Catalog, settings: Settings) -> dict[str, Page]:
    """By id."""
    is_manual = settings.claims.synthesis == "manual"
    kinds = (kind for kind in PAGE_KINDS if not (is_manual and kind.draws_conclusions))
    made = (page for kind in kinds for page in kind.pages(catalog))
    return {page.id: page for page in (*made, *map_pages.pages(catalog, settings.on_request.maps))}
