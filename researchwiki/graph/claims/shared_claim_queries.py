"""What pages ask about the claims that several sources make. The answers cover private sources too."""

from typing import NamedTuple

from researchwiki.graph.claims.canonical import Member, read_members
from researchwiki.store.catalog import Catalog


class SharedClaim(NamedTuple):
    papers: int
    members: list[Member]


def has_shared_claims(catalog: Catalog) -> bool:
    return bool(catalog.value("SELECT 1 FROM canonical WHERE scope = 'all'"))


def shared_claim_count(catalog: Catalog) -> int:
    return int(catalog.value("SELECT count(*) FROM canonical WHERE scope = 'all'"))


def most_shared_claims(catalog: Catalog, limit: int) -> list[SharedClaim]:
    """Among equals, the one whose last member is newest comes first."""
    rows = catalog.rows(
        "SELECT papers, members FROM canonical WHERE scope = 'all' "
        "ORDER BY papers DESC, json_extract(members, '$[#-1][2]') DESC, id LIMIT ?",
        limit,
    )
    return [SharedClaim(papers, read_members(members)) for papers, members in rows]
