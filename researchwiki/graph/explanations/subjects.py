"""What an explanation is about: a concept's papers, or the whole wiki. Retracted ones never count."""

import json
from typing import Any, NamedTuple

from researchwiki.graph.claims.scope import DAY, INVALID, visible
from researchwiki.graph.concepts.explanations import OVERVIEW, SYNTHESIS, Coverage
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.store.catalog import Catalog

WHOLE_WIKI = {OVERVIEW: "Overview", SYNTHESIS: "Synthesis"}


class Subject(NamedTuple):
    """As one scope sees it. Without the private sources, a concept may have another id and name."""

    page: str
    scope: Scope
    name: str
    concept: str | None = None


def subject_of(catalog: Catalog, page: str, scope: Scope) -> Subject | None:
    if page in WHOLE_WIKI:
        return Subject(page, scope, WHOLE_WIKI[page])
    found = catalog.rows(
        "SELECT name, concepts.id FROM meanings AS own "
        "CROSS JOIN meanings AS seen ON seen.scope = ?2 AND seen.key = own.key "
        "CROSS JOIN concepts ON concepts.scope = ?2 AND concepts.id = seen.concept "
        "WHERE own.scope = 'all' AND own.concept = ?1 ORDER BY papers DESC, concepts.id LIMIT 1",
        page,
        scope,
    )
    return Subject(page, scope, *found[0]) if found else None


def coverage(catalog: Catalog, subject: Subject) -> Coverage:
    ((papers, changed),) = _rows(catalog, subject, "count(*), coalesce(max(changed), '')")
    return Coverage(papers=papers, changed=changed)


def papers_since(catalog: Catalog, subject: Subject, then: Coverage) -> int:
    """Those that came or were written anew. An old paper that has joined the concept shows only in the count."""
    ((papers, later),) = _rows(catalog, subject, "count(*), total(changed > ?3)", "", then.changed)
    return max(int(later), int(papers) - then.papers)


def has_private_papers(catalog: Catalog, subject: Subject) -> bool:
    return bool(_rows(catalog, subject, "1", f"AND NOT {visible('public')} LIMIT 1"))


def newest_papers(catalog: Catalog, subject: Subject, limit: int) -> list[str]:
    return [row[0] for row in _rows(catalog, subject, "id", f"ORDER BY changed DESC, {DAY} DESC, id LIMIT ?3", limit)]


def central_papers(catalog: Catalog, subject: Subject, limit: int) -> list[str]:
    """Those that rank the concept highest among their own, and among equals those that are cited most."""
    rank = "(SELECT position / 4 FROM members WHERE scope = ?1 AND concept = ?2 AND source = sources.id)"
    citing = "public_sources" if subject.scope == "public" else "sources"
    cited = (
        "(SELECT count(*) FROM edges WHERE target = sources.id AND type = 'cites' "
        f"AND +origin IN (SELECT id FROM {citing}))"
    )
    order = f"ORDER BY {rank}, {cited} DESC, {DAY} DESC, id LIMIT ?3"
    return [row[0] for row in _rows(catalog, subject, "id", order, limit)]


def reading_order(catalog: Catalog, subject: Subject, limit: int) -> list[str]:
    """The central papers, oldest first."""
    chosen = json.dumps(central_papers(catalog, subject, limit))
    return catalog.column(
        f"SELECT id FROM sources WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {DAY}, id", chosen
    )


def _rows(catalog: Catalog, subject: Subject, columns: str, ending: str = "", *values: object) -> list[Any]:
    members = "SELECT source FROM members WHERE scope = ?1 AND concept = ?2"
    among = f"id IN ({members})" if subject.concept else "?1 NOTNULL AND ?2 ISNULL"
    return catalog.rows(
        f"SELECT {columns} FROM sources WHERE {among} AND writer NOTNULL AND state NOT IN {INVALID} "
        f"AND {visible(subject.scope)} {ending}",
        subject.scope,
        subject.concept,
        *values,
    )
