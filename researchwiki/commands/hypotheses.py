"""`hypotheses`: chains of claims from several papers, between concepts that no paper links by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from pathlib import Path
from typing import Literal, NamedTuple

from researchwiki.commands.concept.decide import find_concept
from researchwiki.commands.linked import linked
from researchwiki.errors import InvalidRequest
from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.concept_queries import concept_by_id
from researchwiki.graph.gist_queries import found_passages
from researchwiki.graph.hops import Hop, Hops, Node, head_named
from researchwiki.reports import FoundPassage
from researchwiki.store.stores import Stores

_BRANCHES = 40  # hops that are followed from one concept
_TRIED = 3  # papers, for one hop
# Sharing a benchmark, a metric or a base model suggests nothing.
_BRIDGES = ("concept", "method")
_NO_ENDS = ("metric", "lab")


@dataclass(frozen=True)
class Statement:
    source: str
    title: str
    text: str
    score: int
    evidence: list[FoundPassage]


@dataclass(frozen=True)
class Hypothesis:
    concepts: list[str]
    hops: list[Statement]  # one between each two of the concepts
    score: int  # half of the weakest hop's, in thousandths
    blocked_by: Statement | None
    kind: Literal["investigative_hypothesis"] = "investigative_hypothesis"


@dataclass(frozen=True)
class HypothesesReport:
    concepts: list[str]
    hypotheses: list[Hypothesis] = field(default_factory=list)
    blocked: list[Hypothesis] = field(default_factory=list)  # one for each null result that stopped a chain
    stated: list[Statement] = field(default_factory=list)  # claims that name both concepts, so no chain is needed


class _Chain(NamedTuple):
    hops: tuple[Hop, ...]
    null: Hop | None

    @property
    def score(self) -> int:
        return min(hop.score for hop in self.hops) // 2


def hypotheses(root: Path, name: str, other: str | None, most_hops: int, limit: int) -> HypothesesReport:
    with linked(root) as stores:
        start, end = _node(stores, name), _node(stores, other) if other else None
        if end and start.id == end.id:
            raise InvalidRequest(f"{name} and {other} are one concept.", "Name two, or only one.")
        names = [start.name, *([end.name] if end else [])]
        graph = Hops(
            stores.catalog, {key for ban in ConceptDecisions.load(stores.layout).of("ban") for key in ban.keys}
        )
        if end and (direct := _between(graph, start, end)):
            nulls_first = sorted(direct, key=lambda hop: not hop.claim.null_result)
            return HypothesesReport(names, stated=[_statement(stores, hop) for hop in nulls_first[:limit]])

        def rank(chain: _Chain) -> tuple[int, ...]:
            """A concept that most papers name joins anything to anything."""
            return len(chain.hops), sum(len(graph.papers(hop.to.id)) for hop in chain.hops[:-1]), -chain.score

        free: dict[object, _Chain] = {}
        blocked: dict[object, _Chain] = {}
        for chain in sorted(_chains(graph, start, end, most_hops), key=rank):
            if chain.null:
                blocked.setdefault((chain.null.source, chain.null.claim.id), chain)
            elif end or not any(chain.hops[-1].to == other.hops[-1].to for other in free.values()):
                route = tuple(hop.to for hop in chain.hops[:-1])
                free.setdefault(route if end else (route, chain.hops[-1].source), chain)
            if len(free) == limit:
                break
        return HypothesesReport(
            names,
            [_hypothesis(stores, start, chain) for chain in free.values()],
            [_hypothesis(stores, start, chain) for chain in list(blocked.values())[:limit]],
        )


def _node(stores: Stores, name: str) -> Node:
    found = find_concept(stores.catalog, name)
    if found.page:
        return Node(*concept_by_id(stores.catalog, found.page)[:3])
    return Node(head_named(stores.catalog, min(found.keys)), found.spelling, "concept")


def _between(graph: Hops, first: Node, second: Node) -> list[Hop]:
    """Read from the side with fewer papers, of which none or few are passed over."""
    near, far = sorted((first, second), key=lambda node: len(graph.papers(node.id)))
    return graph.leaving(near.id).get(far.id, [])


def _chains(graph: Hops, start: Node, end: Node | None, most_hops: int) -> Iterator[_Chain]:
    def is_end(node: Node) -> bool:
        if end:
            return node.id == end.id
        return node.kind not in _NO_ENDS and graph.papers(node.id).keys().isdisjoint(graph.papers(start.id))

    def onward(nodes: Sequence[Node], chain: _Chain) -> Iterator[_Chain]:
        steps = [step for hops in graph.leaving(nodes[-1].id).values() for step in _steps(graph, nodes, chain, hops)]
        yield from (step for step in steps if chain.hops and is_end(step.hops[-1].to))
        if len(chain.hops) + 1 < most_hops:
            bridges = (s for s in steps if (to := s.hops[-1].to).kind in _BRIDGES and len(graph.papers(to.id)) > 1)
            for step in nsmallest(_BRANCHES, bridges, key=lambda step: len(graph.papers(step.hops[-1].to.id))):
                if not (end and is_end(step.hops[-1].to)):
                    yield from onward([*nodes, step.hops[-1].to], step)

    return onward([start], _Chain((), None))


def _steps(graph: Hops, nodes: Sequence[Node], chain: _Chain, hops: Sequence[Hop]) -> Iterator[_Chain]:
    """The chain with one of these hops added. A null result on any two of its concepts blocks it."""
    to, used = hops[0].to, {hop.source for hop in chain.hops}
    if any(node.id == to.id for node in nodes):
        return
    linking = (hop for node in nodes for hop in graph.leaving(node.id).get(to.id, ()))
    null = chain.null or next((hop for hop in linking if hop.claim.null_result), None)
    best = {hop.source: hop for hop in reversed(hops) if hop.source not in used}
    for hop in nsmallest(_TRIED, best.values(), key=lambda hop: (hop.claim.null_result, -hop.score)):
        yield _Chain((*chain.hops, hop), null)


def _hypothesis(stores: Stores, start: Node, chain: _Chain) -> Hypothesis:
    return Hypothesis(
        [start.name, *(hop.to.name for hop in chain.hops)],
        [_statement(stores, hop) for hop in chain.hops],
        chain.score,
        chain.null and _statement(stores, chain.null),
    )


def _statement(stores: Stores, hop: Hop) -> Statement:
    evidence = found_passages(stores.catalog, hop.source, hop.claim.evidence)
    return Statement(hop.source, stores.library.source(hop.source).title, hop.claim.line, hop.score, evidence)
