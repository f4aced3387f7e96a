"""The questions about claims that wait for the reader. With `only`, those that concern one source."""

from researchwiki.graph.claims.claim_files import pair_key
from researchwiki.graph.claims.claim_rows import Noted
from researchwiki.graph.claims.scope import DAY, standing
from researchwiki.store.catalog import Catalog


def has_assessments(catalog: Catalog) -> bool:
    return bool(catalog.value("SELECT 1 FROM assessments"))


def unmerged_likenesses(catalog: Catalog, only: str | None) -> dict[str, float]:
    """By `pair_key`, how alike two standing wordings are that are not in one group, likest first."""
    stands = f"EXISTS (SELECT 1 FROM {standing('claims', 'all')} AND claims.wording = pair.{{}} {{}})"
    is_asked = "AND coalesce(?1, claims.source) = claims.source"
    group = "(SELECT canonical FROM groupings WHERE scope = 'all' AND wording = pair.{})"
    rows = catalog.rows(
        f"SELECT wording, other, max(similarity) FROM likenesses AS pair WHERE NOT opposed "
        f"AND {stands.format('wording', is_asked)} AND {stands.format('other', '')} "
        f"AND ({group.format('wording')} = {group.format('other')}) IS NOT 1 GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2",
        only,
    )
    return {pair_key(wording, other): similarity for wording, other, similarity in rows}


def weak_claim_counts(catalog: Catalog, only: str | None, *, fallen: bool) -> dict[str, int]:
    """For each source that has any, newest first: those that rest on a retracted source, or else the others."""
    counted = "fallen" if fallen else "weak - fallen"
    rows = catalog.rows(
        f"SELECT source, {counted} FROM assessments CROSS JOIN sources ON id = source WHERE scope = 'all' AND weak > 0 "
        f"AND {counted} > 0 AND coalesce(?1, id) = id ORDER BY added DESC, id",
        only,
    )
    return dict(rows)


def first_to_say(catalog: Catalog, wording: str) -> tuple[str, Noted]:
    """The earliest standing source with this wording, and its claim."""
    ((source_id, body),) = catalog.rows(
        f"SELECT source, body FROM {standing('claims', 'all')} AND wording = ? ORDER BY {DAY}, source LIMIT 1",
        wording,
    )
    return source_id, Noted.model_validate_json(body)
