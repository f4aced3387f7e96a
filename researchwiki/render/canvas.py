"""A JSON Canvas of a concept and its papers.

Cards are text with wikilinks. A file card needs a path from the root of the reader's vault, and would break when our
folder is moved into another.
"""

import json
import math
from typing import NamedTuple

from researchwiki.hashing import digest

_WIDTH, _HEIGHT = 400, 260
_ROOM = 520  # of the ring, for each card
_SMALLEST_RADIUS = 560


class Card(NamedTuple):
    id: str
    text: str


def concept_map(centre: Card, papers: list[Card], edges: list[tuple[str, str, str]]) -> str:
    """The papers stand in a ring, clockwise from the top. An edge is its origin, its target and its label."""
    radius = max(_SMALLEST_RADIUS, _ROOM * len(papers) / math.tau)
    nodes = [_node(centre, 0, 0, height=100) | {"color": "6"}]
    for number, card in enumerate(papers):
        angle = math.tau * number / len(papers)
        nodes.append(_node(card, radius * math.sin(angle), -radius * math.cos(angle), height=_HEIGHT))
    spokes = [_edge(centre.id, card.id, "") | {"toEnd": "none", "color": "6"} for card in papers]
    arrows = [_edge(*edge) | {"label": edge[2]} for edge in edges]
    return json.dumps({"nodes": nodes, "edges": [*spokes, *arrows]}, indent="\t", ensure_ascii=False)


def _node(card: Card, x: float, y: float, *, height: int) -> dict[str, object]:
    corner = {"x": round(x - _WIDTH / 2), "y": round(y - height / 2)}
    return {"id": digest(card.id), "type": "text", "text": card.text, **corner, "width": _WIDTH, "height": height}


def _edge(origin: str, target: str, label: str) -> dict[str, object]:
    return {"id": digest(origin, target, label), "fromNode": digest(origin), "toNode": digest(target)}
