"""The fields that are optional in Metadata, and that every paper from arXiv has."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from researchwiki.domain.source import Metadata


def id_of(paper: Metadata) -> str:
    assert paper.arxiv_id
    return paper.arxiv_id


def submitted(paper: Metadata) -> datetime:
    assert paper.submitted
    return paper.submitted


def is_newest_first(papers: Sequence[Metadata]) -> bool:
    return all(submitted(first) >= submitted(second) for first, second in pairwise(papers))
