"""The claims that several sources make, each with its history."""

from collections.abc import Iterator

from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.claims.canonical import Member, has_shared_claims, most_shared_claims, shared_claim_count
from researchwiki.graph.claims.claim_files import item_id
from researchwiki.graph.claims.claim_rows import noted_claim
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS
from researchwiki.text.plain import shortened

SHARED_CLAIMS_PAGE = "page:shared-claims"

_LISTED = 25
_HISTORY = 4


def pages(catalog: Catalog) -> Iterator[Page]:
    if has_shared_claims(catalog):
        yield Page(SHARED_CLAIMS_PAGE, "wiki", "Shared claims.md", "shared-claims.md.j2", _context)


def _context(site: Site) -> dict[str, object]:
    shared = site.ask(ALWAYS, most_shared_claims, _LISTED)
    return {
        "claims": [
            {"papers": papers, "history": [_history_line(site, member) for member in members[:_HISTORY]]}
            for papers, members in shared
        ],
        "unlisted": site.ask(ALWAYS, shared_claim_count) - len(shared),
    }


def _history_line(site: Site, member: Member) -> dict[str, object]:
    claim = site.ask(ALWAYS, noted_claim, member.source, member.claim).claim
    return {
        "date": member.date[:7],
        "paper": site.brief_link(member.source),
        "text": shortened(claim.line, 300),
        "evidence": site.evidence_links(member.source, claim.evidence[:1]),
        "repeats": member.repeats,
        "id": item_id(member.source, claim.id),
    }
