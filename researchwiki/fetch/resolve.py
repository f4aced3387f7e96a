"""Works out what each argument of `ingest` is, and how to get a source that we hold again."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from researchwiki.domain.identifiers import is_web_url, parse_arxiv_id, parse_doi
from researchwiki.domain.source import Source
from researchwiki.errors import PaperNotFound, ResearchWikiError, SourceUnavailable
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.arxiv import fetch_paper, want_ids
from researchwiki.fetch.local_paths import want_path
from researchwiki.fetch.tools import Tools, WorkspaceTools

_BARE_ADDRESS = re.compile(r"www\.[\w.-]+(?:/\S*)?|(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|ai|dev)/\S*", re.IGNORECASE)


def resolve(arguments: Sequence[str], tools: WorkspaceTools) -> list[Wanted]:
    wanted, arxiv_ids = [], []
    for argument in dict.fromkeys(arguments):
        name = unquote(urlsplit(argument).path) if argument.startswith("file:///") else argument
        path = os.path.expanduser(name)  # noqa: PTH111 (Path raises on `~name` and on long URLs)
        if os.path.exists(path):  # noqa: PTH110
            wanted += want_path(Path(path), tools)
        elif paper := parse_arxiv_id(argument):
            arxiv_ids.append(paper)
        else:
            wanted.append(want_link(argument.strip(), tools))
    return wanted + want_ids(list(dict.fromkeys(arxiv_ids)), tools)


def want_link(link: str, tools: Tools) -> Wanted:
    """A DOI or a web address that the user typed."""
    from researchwiki.fetch.web_pages import want_url
    from researchwiki.fetch.works import want_doi

    if doi := parse_doi(link):
        return want_doi(doi, tools)
    url = f"https://{link}" if _BARE_ADDRESS.fullmatch(link) else link.replace("git@github.com:", "https://github.com/")
    if is_web_url(url):
        return want_url(url, tools, typed=True)
    return failing(
        link, PaperNotFound("There is no such file, and this is no arXiv id, DOI or URL.", "Check the spelling.")
    )


def want_again(source: Source, tools: Tools) -> Wanted:
    """Fetches the text of a source that we hold, even if we have that text. What arrives joins that source."""

    def fetch() -> Arrival:
        try:
            return replace(_fetch_again(source, tools), original_path=source.original_path)
        except ResearchWikiError as error:
            if source.has_full_text:
                raise
            is_outage = isinstance(error, SourceUnavailable)
            return Arrival(source.origin, source.original_path, source.metadata, problem=error, retry=is_outage)

    return Wanted(source.metadata.arxiv_id or source.id, fetch, metadata=source.metadata, chosen=False, downloads=True)


def _fetch_again(source: Source, tools: Tools) -> Arrival:
    from researchwiki.fetch.web_pages import fetch_url
    from researchwiki.fetch.works import fetch_work

    work = source.metadata
    if work.arxiv_id and work.arxiv_version:
        return fetch_paper(work, tools)
    if work.arxiv_id or work.doi:
        return fetch_work(work, tools)
    if source.origin == "pdf" and source.original_path.startswith("library://"):
        return fetch_work(work, tools, [work.source_url] if work.source_url else [])
    if work.source_url and source.origin in ("web", "github", "pdf"):
        return fetch_url(work.source_url, tools, typed=False)
    raise PaperNotFound("Its text came from a file, so it cannot be fetched.", "Ingest that file again.")
