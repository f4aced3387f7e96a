"""Claims as JSON-ready values, with nothing from a private source and nothing derived from one.

Each function reads the catalogue as the last compile left it. Scores are in thousandths. Evidence is a list of
`quote`, `page` and `link` (from the vault folder). A claim's id is unique within its source.
"""

from dataclasses import asdict
from typing import Any

from researchwiki.graph.claims.assessment import ClaimStanding, assessment_of
from researchwiki.graph.claims.claim_rows import Noted
from researchwiki.graph.claims.trend import SupportPoint, trend_of
from researchwiki.graph.conflicts.detection import UNPUBLISHED, CaseSide, ConflictCase
from researchwiki.graph.conflicts.differences import differences, quotes_of, setup_of
from researchwiki.graph.gist_queries import evidence_json
from researchwiki.graph.results.comparisons import compared
from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.store.catalog import Catalog

Json = dict[str, Any]


def standings(catalog: Catalog, source_id: str) -> dict[str, Json]:
    """What the wiki adds to each claim of a record, by the claim's id. Empty for a private or unknown source."""
    assessment = assessment_of(catalog, "public", source_id)
    # Few claims have either, and parsing each would cost more than all the rest.
    bodies = catalog.rows(
        "SELECT id, body FROM claims WHERE source = ? AND (instr(body, 'overstates') OR instr(body, 'supersedes'))",
        source_id,
    )
    noted = {claim_id: Noted.model_validate_json(body) for claim_id, body in bodies}
    return {
        standing.claim: _standing(catalog, source_id, standing, noted.get(standing.claim)) | {"valid": assessment.valid}
        for standing in assessment.claims
    }


def comparison(catalog: Catalog, comparison_id: str) -> Json | None:
    """Rows may be compared only within a table that is `ranked`."""
    found = catalog.rows(
        "SELECT dataset, dataset_key, metric, papers FROM comparisons WHERE scope = 'public' AND id = ?", comparison_id
    )
    if not found:
        return None
    ((dataset, dataset_key, metric, papers),) = found
    made = compared(catalog, "public", comparison_id)
    return {
        "id": comparison_id,
        "dataset": dataset,
        "dataset_key": dataset_key,
        "metric": metric,
        "lower_is_better": made.lower_is_better,
        "papers": papers,
        "left_out": made.left_out,
        "tables": [
            {
                "setting": table.setting,
                "ranked": table.ranked,
                "rows": [
                    {
                        "source": entry.source,
                        "date": entry.day,
                        **_row(entry.row),
                        "further_conditions": table.further_conditions(entry),
                        "repeated_by": entry.repeated_by,
                        "evidence": evidence_json(catalog, entry.source, entry.row.evidence),
                    }
                    for entry in table.entries
                ],
            }
            for table in made.tables
        ],
    }


def conflict(catalog: Catalog, conflict_id: str) -> Json | None:
    rows = catalog.rows(
        f"SELECT body, since FROM conflicts WHERE scope = 'public' AND id = ? AND status NOT IN {UNPUBLISHED}",
        conflict_id,
    )
    if not rows:
        return None
    ((body, since),) = rows
    found = ConflictCase.model_validate_json(body)
    return {
        "id": found.id,
        "kind": found.kind,
        "title": found.title,
        "status": found.status,
        "since": since,
        "judge": found.judge or None,
        "sides": [_side(catalog, side) for side in found.sides],
        "pairs": found.pairs,
        "differences": [{"aspect": aspect, "values": values} for aspect, values in differences(found).items()],
    }


def _standing(catalog: Catalog, source_id: str, standing: ClaimStanding, noted: Noted | None) -> Json:
    weaker = noted.claim.overstates if noted else None
    return {
        "overstates": weaker
        and {"reason": weaker.reason, "evidence": evidence_json(catalog, source_id, [weaker.evidence])},
        "scores": {
            "composite": standing.composite,
            "evidence_quality": standing.quality.model_dump(mode="json"),
            "support": standing.support.model_dump(mode="json"),
            "definiteness": standing.definiteness.model_dump(mode="json"),
        },
        "trend": trend_of(standing.history),
        "support_history": list(map(_point, standing.history)),
        "checked_by": list(standing.checked_by),
        "canonical": standing.canonical,
        "agreeing_sources": [member.source for member in standing.agreeing],
        "conflicts": list(standing.conflicts),
        "supersedes": [earlier.model_dump() for earlier in noted.supersedes] if noted else [],
        "depends_on_retracted": list(standing.rests_on_retracted),
    }


def _point(point: SupportPoint) -> Json:
    evidence = [{"quote": item.text, "page": item.page, "link": item.link or ""} for item in point.evidence]
    return asdict(point) | {"evidence": evidence}


def _row(row: ResultRow) -> Json:
    return row.model_dump(include={"method", "value", "amount", "setting", "model", "own", "copied", "result"})


def _side(catalog: Catalog, side: CaseSide) -> Json:
    return {
        "source": side.source,
        "claim": side.claim and side.claim.id,
        "date": side.date,
        "text": side.text,
        "quotes": quotes_of(side),
        "setup": {aspect: value for aspect, value in setup_of(side).items() if value},
        "result": side.row and {"dataset": side.row.dataset, "metric": side.row.metric, **_row(side.row)},
        "statistics": {name: text for name, text in side.claim.statistics if text} if side.claim else {},
        "evidence": evidence_json(catalog, side.source, side.evidence),
    }
