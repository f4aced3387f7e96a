"""Claims that say the same thing become one canonical claim. The groups depend on no order of arrival."""

import json
from itertools import combinations
from typing import NamedTuple

from researchwiki.domain.names import surname
from researchwiki.graph.claims.claim_files import pair_key
from researchwiki.graph.claims.scope import DAY, View, standing
from researchwiki.graph.concepts.meanings import SHARED_BY
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import SHARED_CLAIMS
from researchwiki.text.words import fold

MOST_MEMBERS = 12  # the history names the earliest, so a later paper changes no other paper's page


class Member(NamedTuple):
    source: str
    claim: str
    date: str
    repeats: bool  # it only repeats cited work, so it is no second witness
    team: int | None  # shared by papers with an author in common; None for a note, or with no authors


def read_members(stored: str) -> list[Member]:
    return [Member(*member) for member in json.loads(stored)]


def regroup(view: View, wordings: set[str]) -> None:
    catalog, scope = view.catalog, view.scope
    before: dict[str, tuple[str, str]] = {}
    for wording in wordings:
        if wording in before:
            continue
        for other, group, members in catalog.rows(
            "SELECT other.wording, id, members FROM groupings AS own CROSS JOIN groupings AS other "
            "USING (scope, canonical) CROSS JOIN canonical AS c ON c.scope = own.scope AND id = own.canonical "
            "WHERE own.scope = ? AND own.wording = ?",
            scope,
            wording,
        ):
            before[other] = (group, members)
    for group in {group for group, _ in before.values()}:
        catalog.execute("DELETE FROM canonical WHERE scope = ? AND id = ?", scope, group)
        catalog.execute("DELETE FROM groupings WHERE scope = ? AND canonical = ?", scope, group)

    done: set[str] = set()
    for wording in sorted(wordings | before.keys()):
        if wording not in done:
            joined = _joined(view, wording)
            done |= joined
            after = _store(view, joined)
            for changed in (other for other in joined if before.get(other) != after):
                view.reassess(catalog.column("SELECT source FROM claims WHERE wording = ?", changed))


def _joined(view: View, start: str) -> set[str]:
    def stands(wording: str) -> bool:
        return bool(view.catalog.value(f"SELECT 1 FROM {standing('claims', view.scope)} AND wording = ?", wording))

    found, waiting = {start}, [start] if stands(start) else []
    while waiting:
        wording = waiting.pop()
        for other, similarity in view.catalog.rows(
            f"SELECT other, similarity FROM {standing('likenesses', view.scope)} AND wording = ? AND NOT opposed",
            wording,
        ):
            is_same = view.decisions.pairs.get(pair_key(wording, other), similarity > view.settings.merge_above)
            if is_same and other not in found and stands(other):
                found.add(other)
                waiting.append(other)
    return found


def _store(view: View, wordings: set[str]) -> tuple[str, str] | None:
    catalog, among = view.catalog, json.dumps(sorted(wordings))
    rows = catalog.rows(
        f"SELECT source, claims.id, {DAY} AS day, json_extract(body, '$.claim.repeats_cited_work') IS 1, "
        "iif(json_extract(body, '$.informal'), '[]', authors), min(position) "
        f"FROM {standing('claims', view.scope)} AND wording IN (SELECT value FROM json_each(?)) "
        "GROUP BY source ORDER BY day, source",
        among,
    )
    if len(rows) < SHARED_BY:
        return None
    teams = _teams([json.loads(row[4]) for row in rows[:MOST_MEMBERS]])
    members = json.dumps([(*row[:4], team) for row, team in zip(rows, teams, strict=False)])
    group = f"claim:{min(wordings)}"
    catalog.put("canonical", scope=view.scope, id=group, papers=len(rows), members=members)
    for wording in wordings:
        catalog.put("groupings", scope=view.scope, wording=wording, canonical=group)
    if view.scope == "all":
        catalog.touch([SHARED_CLAIMS])
    return group, members


def _author_keys(authors: list[str]) -> set[str]:
    """A surname and an initial, since one paper prints "A. Example" and another "Ada Example"."""
    return {fold(f"{surname(name)} {name[:1]}").casefold() for name in authors}


def are_independent(catalog: Catalog, first: str, second: str) -> bool:
    """Both are papers with named authors, and have none in common."""
    sql = (
        "SELECT authors FROM sources WHERE id = ?1 "
        "AND NOT EXISTS (SELECT 1 FROM claims WHERE source = ?1 AND json_extract(body, '$.informal'))"
    )
    return _teams([json.loads(catalog.value(sql, each) or "[]") for each in (first, second)]) == [0, 1]


def _teams(authors: list[list[str]]) -> list[int | None]:
    """For each paper, the place of the first that it is tied to by shared authors."""
    keys, teams = list(map(_author_keys, authors)), list(range(len(authors)))
    for first, second in combinations(range(len(keys)), 2):
        if not keys[first].isdisjoint(keys[second]):
            joined = (teams[first], teams[second])
            teams = [min(joined) if team in joined else team for team in teams]
    return [team if own else None for team, own in zip(teams, keys, strict=True)]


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
