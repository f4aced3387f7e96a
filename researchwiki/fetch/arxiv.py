"""Papers from arXiv."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from researchwiki.domain.identifiers import ArxivId
from researchwiki.domain.source import Metadata, Pick
from researchwiki.errors import PaperNotFound, ResearchWikiError, SourceUnavailable, UnreadableFile
from researchwiki.fetch.arrival import Arrival, Text, Wanted, failing
from researchwiki.fetch.tools import NO_TEXT, Tools


def want_paper(metadata: Metadata, tools: Tools, *, pick: Pick | None = None, chosen: bool = True) -> Wanted:
    paper = ArxivId(metadata.arxiv_id or "", metadata.arxiv_version)
    fetch = partial(fetch_paper, metadata, tools)
    return Wanted(paper.id, fetch, f"arxiv-pdf:{paper}", metadata, pick, chosen, downloads=True)


def want_ids(ids: Sequence[ArxivId], tools: Tools) -> list[Wanted]:
    """Looks all of them up at once, since each request costs three seconds."""
    if not ids:
        return []
    try:
        found = tools.arxiv.lookup(ids)
    except SourceUnavailable as error:
        return [replace(failing(str(paper), error), held_as=f"arxiv-pdf:{paper}") for paper in ids]
    return [
        want_paper(found[paper], tools)
        if paper in found
        else failing(str(paper), PaperNotFound("arXiv has no such paper.", "Check the id and its version."))
        for paper in ids
    ]


def fetch_paper(metadata: Metadata, tools: Tools) -> Arrival:
    paper = ArxivId(metadata.arxiv_id or "", metadata.arxiv_version)
    arrival = Arrival("arxiv", f"arxiv://{paper.id}", metadata)
    problem: ResearchWikiError
    try:
        text = tools.read_pdf(tools.arxiv.download(paper))
    except (PaperNotFound, SourceUnavailable, UnreadableFile) as error:
        problem = error
    else:
        if text.document.blocks:
            return replace(arrival, text=with_arxivs_html(text, paper, tools))
        problem = NO_TEXT
    attempt = tools.attempt("arXiv", problem.message)
    return replace(arrival, attempts=(attempt,)).from_abstract(problem, retry=True)


def with_arxivs_html(text: Text, paper: ArxivId, tools: Tools) -> Text:
    """Asked for once the PDF is read, since only that can show whether the page is whole."""
    return tools.with_html(text, tools.arxiv.html(paper)) if tools.settings.network.arxiv_html else text
