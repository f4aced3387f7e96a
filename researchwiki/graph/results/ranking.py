"""Which rows of one dataset and metric may be ranked together.

A model gives the rows that a paper measured alike. Two papers' rows meet only where that is certain: they state the
same conditions, and either name a whole split or share a number, beside which the later one set its own.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.graph.results.result_settings import setting_parts

_NAME_PARTS = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|\+")


@dataclass(eq=False)
class TableEntry:
    source: str
    day: str  # of publication
    row: ResultRow
    repeated_by: list[str] = field(default_factory=list)  # papers that print the same number for another's method


@dataclass(frozen=True)
class SettingTable:
    setting: str  # what all its rows state
    ranked: bool
    entries: list[TableEntry]

    @property
    def papers(self) -> int:
        return len({source for entry in self.entries for source in (entry.source, *entry.repeated_by)})

    def further_conditions(self, entry: TableEntry) -> str:
        shared = setting_parts(self.setting)
        return ", ".join(part for meant, part in setting_parts(entry.row.setting).items() if meant not in shared)


_Group = list[TableEntry]


def ranked_tables(entries: Sequence[TableEntry], *, lower_is_better: bool) -> list[SettingTable]:
    """Those of the most papers first. Last, in one table, the rows that can be ranked with no other."""
    tables, others, shown = [], [], _each_number_once(entries)
    for group in _joined(_measured_alike(entries)):
        is_vouched = any(entry.row.comparison is not None for entry in group)
        is_shared = len({entry.source for entry in group}) > 1
        distinct = [entry for entry in group if entry in shown]
        if (is_vouched or is_shared) and len(distinct) > 1:
            distinct.sort(key=lambda e: (e.row.amount if lower_is_better else -e.row.amount, e.day, e.row.method))
            tables.append(SettingTable(_shared_conditions(distinct), True, distinct))
        else:
            others += distinct
    tables.sort(key=lambda table: (table.papers, max(entry.day for entry in table.entries)), reverse=True)
    others.sort(key=lambda entry: (entry.day, entry.source), reverse=True)
    return tables + ([SettingTable("", False, others)] if others else [])


def _measured_alike(entries: Sequence[TableEntry]) -> list[_Group]:
    groups: dict[object, _Group] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.day, entry.source)):
        conditions = entry.row.conditions
        # Rules know no more than that rows stand in one column of one table.
        table = entry.row.evidence[0].block if entry.row.comparison is None and entry.row.evidence else None
        groups[conditions if conditions.names_its_questions else (entry.source, conditions, table)].append(entry)
    return list(groups.values())


def _joined(groups: list[_Group]) -> list[_Group]:
    given, homes = list(groups), list(range(len(groups)))
    for pair in combinations(range(len(groups)), 2):
        first, second = sorted(homes[place] for place in pair)
        if first == second or not any(_is_repeat(a, b) for a, b in product(given[pair[0]], given[pair[1]])):
            continue
        if all(a.row.conditions.fits(b.row.conditions) for a, b in product(groups[first], groups[second])):
            groups[first], groups[second] = groups[first] + groups[second], []
            homes = [first if home == second else home for home in homes]
    return [group for group in groups if group]


def _is_repeat(first: TableEntry, second: TableEntry) -> bool:
    """With the very same number, "GPT-3" is "GPT-3 175B"."""
    ours, theirs = first.row, second.row
    if ours.amount != theirs.amount or first.source == second.source or (ours.own and theirs.own):
        return False
    shorter, longer = sorted((_NAME_PARTS.findall(row.method.casefold()) for row in (ours, theirs)), key=len)
    is_named_alike = ours.method_key == theirs.method_key or set(shorter) <= set(longer)
    return is_named_alike and not ours.conditions.rules_out(theirs.conditions)


def _each_number_once(entries: Sequence[TableEntry]) -> set[TableEntry]:
    """A number stands with its authors, else with a paper that measured it, else with the first to print it."""
    kept: _Group = []
    for entry in sorted(entries, key=lambda e: (not e.row.own, e.row.copied, e.day, e.source)):
        first = None if entry.row.own else next((e for e in kept if _is_repeat(e, entry)), None)
        if first is None:
            kept.append(entry)
        elif entry.source not in first.repeated_by:
            first.repeated_by.append(entry.source)
    return set(kept)


def _shared_conditions(entries: _Group) -> str:
    first, *others = (setting_parts(entry.row.setting) for entry in entries)
    return ", ".join(part for meant, part in first.items() if all(meant in theirs for theirs in others))
