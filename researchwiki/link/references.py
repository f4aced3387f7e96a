"""A paper's bibliography, and the sentences that cite each entry."""

from researchwiki.domain.draft import Paper
from researchwiki.domain.record import Reference


def find_references(paper: Paper) -> tuple[Reference, ...]:
    return tuple(Reference(block=b.id, text=b.text) for b in paper.document.blocks if b.kind == "reference")
