"""What differs in the set-ups of papers that disagree, as far as their records tell."""

from researchwiki.graph.conflicts.detection import CaseSide, ConflictCase
from researchwiki.store.catalog import Catalog

NOT_STATED = "not stated"

_NAMED = 4


def differences(catalog: Catalog, conflict: ConflictCase) -> dict[str, dict[str, str]]:
    """For each aspect in which they differ, what each source has."""
    setups = {side.source: _setup(catalog, side) for side in reversed(conflict.sides)}
    aspects = {
        aspect: {source: setups[source].get(aspect) or NOT_STATED for source in conflict.sources}
        for aspect in setups[conflict.sources[0]]
    }
    return {aspect: values for aspect, values in aspects.items() if len(set(values.values())) > 1}


def _setup(catalog: Catalog, side: CaseSide) -> dict[str, str]:
    def named(kind: str) -> str:
        names = catalog.column(
            "SELECT text FROM mentions CROSS JOIN spellings USING (source, head) "
            "WHERE source = ? AND kind = ? AND is_name ORDER BY position LIMIT ?",
            side.source,
            kind,
            _NAMED,
        )
        return ", ".join(sorted(names))

    if row := side.row:
        return {
            "Whose method": "its own" if row.own else "another's",
            "Split": row.conditions.split,
            "Examples in the prompt": row.conditions.shots,
            "Models that the paper names": named("model"),
        }
    return {
        "Sample": side.claim.statistics.n if side.claim else "",
        "Qualifiers": ", ".join(side.claim.qualifiers) if side.claim else "",
        "Models that the paper names": named("model"),
        "Datasets that the paper names": named("dataset"),
    }
