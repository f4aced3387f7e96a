"""Questions about single claims. The answers cover every source, private ones too."""

from researchwiki.domain.record import Claim
from researchwiki.graph.claims.claim_files import item_id, owns
from researchwiki.graph.claims.claim_rows import Noted
from researchwiki.store.catalog import Catalog


def claims_of(catalog: Catalog, source_id: str) -> list[Claim]:
    bodies = catalog.column("SELECT body FROM claims WHERE source = ? ORDER BY position", source_id)
    return [Noted.model_validate_json(body).claim for body in bodies]


def find_claim(catalog: Catalog, item: str) -> tuple[str, Claim] | None:
    """The claim that `review` knows by this id, and its source."""
    owners = (source_id for source_id in catalog.column("SELECT id FROM sources") if owns(source_id, item))
    claims = ((source_id, claim) for source_id in owners for claim in claims_of(catalog, source_id))
    return next(((source_id, claim) for source_id, claim in claims if item_id(source_id, claim.id) == item), None)


def claim_worded(catalog: Catalog, text: str) -> tuple[str, Claim] | None:
    """With or without its label."""
    rows = catalog.rows(
        "SELECT source, body FROM claims WHERE text = ?1 OR substr(text, -length(?1) - 2) = ': ' || ?1 LIMIT 1", text
    )
    return next(((source_id, Noted.model_validate_json(body).claim) for source_id, body in rows), None)
