"""Questions about the stored explanations, and about the pages that could have one."""

from typing import NamedTuple

from researchwiki.graph.claims.scope import visible
from researchwiki.graph.concepts.explanations import Explanation, Point
from researchwiki.store.catalog import Catalog


class Standing(NamedTuple):
    page: str
    stamp: str
    papers: int
    behind: int | None  # None if it is not known what the explanation was written from
    pruned: bool
    asked_for: bool
    failed: bool  # on these very sources
    public_id: str | None  # of its concept or page; None if no sentence may leave the computer
    public_name: str | None
    public_text: str  # a hash


class ConceptSize(NamedTuple):
    page: str
    name: str
    kind: str
    papers: int
    marked: bool  # the reader rated the page, or ticked it as read


def standing_of(catalog: Catalog, page: str) -> Standing | None:
    rows = catalog.rows(f"SELECT {', '.join(Standing._fields)} FROM explanations WHERE page = ?", page)
    return Standing(*rows[0]) if rows else None


def all_standings(catalog: Catalog) -> dict[str, Standing]:
    rows = catalog.rows(f"SELECT {', '.join(Standing._fields)} FROM explanations ORDER BY page")
    return {row[0]: Standing(*row) for row in rows}


def public_sentences(catalog: Catalog, stored: Explanation) -> tuple[Point, ...]:
    """A model that read a private source may have drawn on it anywhere, so then none is public."""
    if stored.scope != "public":
        return ()
    is_public = f"SELECT 1 FROM sources WHERE id = ? AND {visible('public')}"
    return stored.without([source for source in stored.rests_on if not catalog.value(is_public, source)]).sentences


def concepts_with_pages(catalog: Catalog) -> list[ConceptSize]:
    """Without those whose page the reader deleted."""
    rows = catalog.rows(
        "SELECT id, name, kind, papers, rating NOTNULL OR read FROM concepts CROSS JOIN pages USING (id) "
        "WHERE scope = 'all' AND path NOTNULL"
    )
    return [ConceptSize(*row) for row in rows]


def marked_papers_by_concept(catalog: Catalog) -> dict[str, int]:
    """How many of each concept's papers the reader rated or read."""
    rows = catalog.rows(
        "SELECT concept, count(*) FROM pages CROSS JOIN members ON source = pages.id AND scope = 'all' "
        "WHERE rating NOTNULL OR read GROUP BY concept"
    )
    return dict(rows)
