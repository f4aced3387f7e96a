"""The claims that several sources make, each with its history."""

from collections.abc import Iterator

from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.claims.canonical import read_members
from researchwiki.graph.claims.claim_files import item_id
from researchwiki.graph.claims.claim_rows import noted_claim
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS
from researchwiki.text.plain import shortened

SHARED_CLAIMS = "page:shared-claims"

_LISTED = 25
_HISTORY = 4


def pages(catalog: Catalog) -> Iterator[Page]:
    if catalog.value("SELECT 1 FROM canonical WHERE scope = 'all'"):
        yield Page(SHARED_CLAIMS, "wiki", "Shared claims.md", "shared-claims.md.j2", _context)


def _context(site: Site) -> dict[str, object]:
    catalog = site.catalog(ALWAYS)
    rows = catalog.rows(
        "SELECT papers, members FROM canonical WHERE scope = 'all' "
        "ORDER BY papers DESC, json_extract(members, '$[#-1][2]') DESC, id LIMIT ?",
        _LISTED,
    )
    claims = []
    for papers, members in rows:
        history = [
            {
                "date": member.date[:7],
                "paper": site.brief_link(member.source),
                "text": shortened(claim.line, 300),
                "evidence": site.evidence_links(member.source, claim.evidence[:1]),
                "repeats": member.repeats,
                "id": item_id(member.source, claim.id),
            }
            for member in read_members(members)[:_HISTORY]
            if (claim := noted_claim(catalog, member.source, member.claim).claim)
        ]
        claims.append({"papers": papers, "history": history})
    return {
        "claims": claims,
        "unlisted": catalog.value("SELECT count(*) FROM canonical WHERE scope = 'all'") - len(rows),
    }
