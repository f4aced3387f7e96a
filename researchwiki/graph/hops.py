"""A hop is one checked claim that names two concepts. Hops are found on request, and stored nowhere."""

import json
from collections import defaultdict
from functools import cache
from itertools import permutations
from typing import NamedTuple

from researchwiki.domain.record import Claim
from researchwiki.graph.claims.assessment import assessment_of
from researchwiki.graph.claims.claim_queries import claims_of
from researchwiki.graph.claims.scope import DAY, INVALID
from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.store.catalog import Catalog

MOST_PAPERS = 40  # of one concept: those that make most of it, and all that have a null result


class Node(NamedTuple):
    id: str  # a concept's, or for a name with no page its key
    name: str
    kind: str


class Hop(NamedTuple):
    to: Node
    source: str
    claim: Claim
    score: int


class Hops:
    def __init__(self, catalog: Catalog, banned: set[str]) -> None:
        self._catalog = catalog
        self._banned = banned
        self._of_source = cache(self._read)
        self.papers = cache(self._papers)
        self.leaving = cache(self._leaving)

    def _papers(self, node_id: str) -> dict[str, bool]:
        """Those that name it, and whether each has a null result."""
        return dict(
            self._catalog.rows(
                "SELECT id, EXISTS (SELECT 1 FROM claims WHERE source = sources.id AND null_result) FROM ("
                "  SELECT source, position FROM members WHERE scope = 'all' AND concept = ?1"
                "  UNION SELECT source, position FROM mentions WHERE head = ?1"
                f") CROSS JOIN sources ON id = source WHERE state NOT IN {INVALID} ORDER BY position, {DAY} DESC, id",
                node_id,
            )
        )

    def _leaving(self, node_id: str) -> dict[str, list[Hop]]:
        """By the id of what they lead to, strongest first."""
        papers = enumerate(self.papers(node_id).items())
        hops = [
            hop
            for place, (source_id, has_null) in papers
            if place < MOST_PAPERS or has_null
            for hop in self._of_source(source_id).get(node_id, ())
        ]
        found = defaultdict(list)
        for hop in sorted(hops, key=lambda hop: -hop.score):
            found[hop.to.id].append(hop)
        return dict(found)

    def _read(self, source_id: str) -> dict[str, list[Hop]]:
        scores = {each.claim: each.composite for each in assessment_of(self._catalog, "all", source_id).claims}
        names, found = self._names(source_id), defaultdict(list)
        for claim in claims_of(self._catalog, source_id):
            if claim.heading != "problem" and claim.evidence and claim.id in scores:
                for node, other in permutations(_named_in(claim.line, names), 2):
                    found[node.id].append(Hop(other, source_id, claim, scores[claim.id]))
        return found

    def _names(self, source_id: str) -> dict[Node, list[str]]:
        found: dict[Node, list[str]] = defaultdict(list)
        for head, names, *node in self._catalog.rows(
            "SELECT head, names, coalesce(id, head), coalesce(name, json_extract(names, '$[0]')), "
            "coalesce(kind, (SELECT kind FROM spellings WHERE source = ?1 AND head = mentions.head)) FROM mentions "
            "LEFT JOIN meanings ON meanings.scope = 'all' AND key = head "
            "LEFT JOIN concepts ON concepts.scope = 'all' AND id = concept WHERE source = ?1 "
            "UNION ALL SELECT '', json_array(phrases.name), id, concepts.name, kind FROM members "
            "CROSS JOIN phrases USING (scope, concept, phrase) "
            "CROSS JOIN concepts ON concepts.scope = 'all' AND id = concept "
            "WHERE source = ?1 AND members.scope = 'all' AND head IS NULL AND phrases.name IS NOT NULL",
            source_id,
        ):
            if head not in self._banned:
                found[Node(*node)] += json.loads(names)
        return found


def _named_in(text: str, names: dict[Node, list[str]]) -> list[Node]:
    """Not one that is only a part of a longer name, as "attention" is of "sparse attention"."""
    spans = [
        (match.start(), match.end(), node)
        for node, own in names.items()
        for match in mention_pattern(own).finditer(text)
    ]
    whole = (
        node
        for start, end, node in spans
        if not any(other != node and first <= start and end <= last for first, last, other in spans)
    )
    return list(dict.fromkeys(whole))


def head_named(catalog: Catalog, key: str) -> str:
    """The key of the term that a name with no page, which may be an alias, belongs to."""
    return catalog.text("SELECT head FROM spellings WHERE key = ? ORDER BY head != key, head", key) or key
