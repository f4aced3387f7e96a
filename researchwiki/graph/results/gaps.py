"""Pairs of a well-studied method and a well-studied dataset that no source of the wiki has tried together."""

import json
import math
from dataclasses import dataclass

from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.graph.concepts.concept_queries import keys_meaning
from researchwiki.store.catalog import Catalog

_STUDIED = 12  # methods, and datasets
_WELL_STUDIED = 3  # papers; in a small wiki two will do
_SMALL_WIKI = 20
_MOST_GAPS = 8
_MOST_OF_ONE = 2  # gaps of one method or one dataset


@dataclass(frozen=True, eq=False)
class Studied:
    concept: str
    name: str
    aliases: list[str]
    keys: list[str]
    sources: set[str]


@dataclass(frozen=True)
class Gap:
    method: Studied
    dataset: Studied
    bridge: Studied  # a dataset that the method was tried on, and that other papers use beside `dataset`
    together: int  # how many papers use both datasets

    @property
    def promise(self) -> float:
        alike = self.together / len(self.dataset.sources | self.bridge.sources)
        return alike * math.log(1 + len(self.method.sources)) * math.log(1 + len(self.dataset.sources))


def find_gaps(catalog: Catalog) -> list[Gap]:
    """The most promising first."""
    is_small = not catalog.value("SELECT 1 FROM sources LIMIT 1 OFFSET ?", _SMALL_WIKI)
    methods, datasets = (_studied(catalog, kind, _WELL_STUDIED - is_small) for kind in ("method", "dataset"))
    possible = [
        Gap(method, dataset, bridge, together)
        for method in methods
        for bridge in datasets
        if _has_result(catalog, method, bridge)
        for dataset in datasets
        if method.sources.isdisjoint(dataset.sources) and (together := len(dataset.sources & bridge.sources))
    ]
    gaps: list[Gap] = []
    seen = set()
    for gap in sorted(possible, key=lambda gap: -gap.promise):
        is_new = (gap.method, gap.dataset) not in seen
        seen.add((gap.method, gap.dataset))
        repeats = max(sum(o.method is gap.method for o in gaps), sum(o.dataset is gap.dataset for o in gaps))
        if is_new and len(gaps) < _MOST_GAPS and repeats < _MOST_OF_ONE and not _was_tried(catalog, gap):
            gaps.append(gap)
    return gaps


def _studied(catalog: Catalog, kind: str, fewest: int) -> list[Studied]:
    return [
        Studied(concept, name, json.loads(aliases), keys_meaning(catalog, concept), set(json.loads(sources)))
        for concept, name, aliases, sources in catalog.rows(
            "SELECT id, name, aliases, sources FROM concepts WHERE scope = 'all' AND kind = ? AND papers >= ? "
            "ORDER BY papers DESC, name, id LIMIT ?",
            kind,
            fewest,
            _STUDIED,
        )
    ]


def _has_result(catalog: Catalog, method: Studied, dataset: Studied) -> bool:
    return bool(
        catalog.value(
            "SELECT 1 FROM results WHERE dataset IN (SELECT value FROM json_each(?)) "
            "AND method IN (SELECT value FROM json_each(?))",
            json.dumps(dataset.keys),
            json.dumps(method.keys),
        )
    )


def _was_tried(catalog: Catalog, gap: Gap) -> bool:
    """Also where neither is among a paper's main terms. An attempt that found nothing is an attempt."""
    method, dataset = (mention_pattern([side.name, *side.aliases]) for side in (gap.method, gap.dataset))
    reporting = catalog.column(
        "SELECT DISTINCT source FROM results WHERE dataset IN (SELECT value FROM json_each(?))",
        json.dumps(gap.dataset.keys),
    )
    if _has_result(catalog, gap.method, gap.dataset) or not gap.method.sources.isdisjoint(reporting):
        return True
    nulls = catalog.column(
        "SELECT text FROM claims WHERE null_result AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(text, value))",
        json.dumps([gap.dataset.name, *gap.dataset.aliases]),
    )
    return any(method.search(text) and dataset.search(text) for text in nulls)
