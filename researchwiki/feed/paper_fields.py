"""The fields that are optional in Metadata, and that every paper from arXiv has."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from researchwiki.domain.source import Metadata
from researchwiki.text.maths import replace_maths
from researchwiki.text.plain import one_line


def id_of(paper: Metadata) -> str:
    assert paper.arxiv_id
    return paper.arxiv_id


def submitted(paper: Metadata) -> datetime:
    assert paper.submitted
    return paper.submitted


def is_newest_first(papers: Sequence[Metadata]) -> bool:
    return all(submitted(first) >= submitted(second) for first, second in pairwise(papers))


def plain_title(title: str) -> str:
    """Authors type TeX into arXiv's form, and it is passed on as typed. There `~` and `--` are meant as they stand."""
    if "$" in title or "\\" in title:
        from researchwiki.parse.latex import from_latex, with_plain_maths

        title = with_plain_maths(title) if "\\" not in replace_maths(title, lambda _: "") else from_latex(title)
    return one_line(title)
