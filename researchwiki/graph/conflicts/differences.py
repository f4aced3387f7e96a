"""The set-ups of papers that disagree, as far as their records tell, and what differs in them."""

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.draft import SPLITS
from researchwiki.domain.record import Evidence
from researchwiki.graph.conflicts.detection import CaseSide, ConflictCase
from researchwiki.graph.results.result_settings import setting_parts

NOT_STATED = "not stated"


def setup_of(side: CaseSide) -> dict[str, str]:
    """Each aspect is empty where it is not stated."""
    if row := side.row:
        parts = setting_parts(row.setting.removeprefix(row.model))
        others = "another's, number copied" if row.copied else "another's"
        return {
            "Base model": row.model,
            "Split": SPLITS.get(row.conditions.split, row.conditions.split),
            "Examples in the prompt": row.conditions.shots,
            "Other conditions": ", ".join(part for meant, part in parts.items() if meant.rest),
            "Whose method": "its own" if row.own else "" if row.comparison is None else others,
        }
    return {
        "Sample": side.claim.statistics.n if side.claim else "",
        "Qualifiers": ", ".join(side.claim.qualifiers) if side.claim else "",
    }


def setups(conflict: ConflictCase) -> dict[str, dict[str, str]]:
    """For each aspect that any source states, what each has."""
    stated: dict[str, dict[str, list[str]]] = {aspect: {} for aspect in setup_of(conflict.sides[0])}
    for side in conflict.sides:
        for aspect, value in setup_of(side).items():
            stated[aspect].setdefault(side.source, []).extend([value] if value else [])
    return {
        aspect: {source: "; ".join(dict.fromkeys(said)) or NOT_STATED for source, said in values.items()}
        for aspect, values in stated.items()
        if any(values.values())
    }


def differences(conflict: ConflictCase) -> dict[str, dict[str, str]]:
    return {aspect: values for aspect, values in setups(conflict).items() if len(set(values.values())) > 1}


def quotes_of(side: CaseSide) -> list[str]:
    """A row of a table tells little, so the sentence that gives its number stands before it."""
    evidence = dict.fromkeys((*(side.claim.evidence if side.claim else ()), *side.evidence))
    quoted = (item for item in evidence if not (item.header and side.row and side.row.value not in item.quote))
    return list(dict.fromkeys(_labelled(item, side) if item.header else f"“{item.quote}”" for item in quoted))


def _labelled(row: Evidence, side: CaseSide) -> str:
    """The cells that name the row, and the one with the value, each after its column's name."""
    cells = zip(row.header, row.quote.split(CELL_SEPARATOR), strict=False)
    shown = (
        f"{column}: {text}" if column else text
        for place, (column, text) in enumerate(cells)
        if not side.row or not place or side.row.value in text or any(map(str.isalpha, text))
    )
    return " · ".join(shown)
