"""arXiv papers, by day and by arXiv id."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response

from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.export.shapes import SourceFile
from researchwiki.serve.parameters import PaperFilters, Wiki, is_under
from researchwiki.serve.published import Json, Published, listed, read_item, score
from researchwiki.serve.response_shapes import Paper
from researchwiki.store.stamps import stamp

router = APIRouter(tags=["papers"])


@router.get("/papers")
def list_papers(wiki: Wiki, asked: Annotated[PaperFilters, Query()], response: Response) -> list[Paper]:
    """One day's papers, best first. The header `X-Total-Count` says how many match."""
    matching = [
        paper
        for paper in wiki.index().papers_by_day.get(str(asked.date or wiki.clock.today()), ())
        if bool(paper["writer"]) == asked.summarized
        and is_under(asked.category, paper.get("categories", ()))
        and (asked.min_score is None or score(paper) >= asked.min_score)
    ]
    response.headers["X-Total-Count"] = str(len(matching))
    papers = []
    for paper in asked.of(matching):
        with suppress(PaperNotFound):  # removed this instant
            papers.append(_paper(wiki, paper))
    return papers


@router.get("/papers/{arxiv_id:path}")
def get_paper(wiki: Wiki, arxiv_id: str) -> Paper:
    """By a new or an old-style id, such as `cs/9901001`. A version is ignored."""
    if (paper := parse_arxiv_id(arxiv_id)) is None:
        raise InvalidRequest("arxiv_id: That is no arXiv id.", "Write it like 2210.03629 or cs/9901001.")
    return _paper(wiki, listed(wiki.index().papers, paper.id, "paper"))


def _paper(wiki: Published, paper: Json) -> Paper:
    path = wiki.path("sources", paper["id"])
    return _read_paper(path, stamp(path), wiki.layout.vault)


@lru_cache(maxsize=2000)
def _read_paper(path: Path, _stamp: str, vault: Path) -> Paper:
    source = read_item(path, SourceFile)
    return Paper(
        arxiv_id=source.arxiv_id or "",
        title=source.title,
        categories=list(source.categories),
        rank_score=source.rank_score,
        summary_path=source.uri_source_page and os.path.normpath(vault / source.uri_source_page),
        summary_markdown=source.summary_markdown,
        pdf_url=source.pdf_url or f"https://arxiv.org/pdf/{source.arxiv_id}",
        published_at=source.published_date,
        id=source.id,
        why=source.why,
    )
