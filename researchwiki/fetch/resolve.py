"""Works out what each argument of `ingest` is, and how to get a source that we hold again."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from researchwiki.domain.source import Source
from researchwiki.errors import PaperNotFound, ResearchWikiError, SourceUnavailable
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.local_paths import want_path
from researchwiki.fetch.registry import source_kinds
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools, WorkspaceTools


class _Claim(NamedTuple):
    kind: SourceKind
    name: str


def resolve(arguments: Sequence[str], tools: WorkspaceTools) -> list[Wanted]:
    wanted, saved_up = [], []
    for argument in dict.fromkeys(arguments):
        name = unquote(urlsplit(argument).path) if argument.startswith("file:///") else argument
        path = os.path.expanduser(name)  # noqa: PTH111 (Path raises on `~name` and on long URLs)
        link = argument.strip()
        if os.path.exists(path):  # noqa: PTH110
            wanted += want_path(Path(path), tools)
        elif (claim := _claim(link)) and claim.kind.looks_up_together:
            saved_up.append(link)
        else:
            wanted.append(want_link(link, tools))
    return wanted + list(dict.fromkeys(want_together(saved_up, tools).values()))


def want_link(link: str, tools: Tools) -> Wanted:
    """An identifier or a web address that the user typed."""
    if claim := _claim(link):
        return claim.kind.want_names([claim.name], tools)[0]
    return failing(
        link, PaperNotFound("There is no such file, and this is no arXiv id, DOI or URL.", "Check the spelling.")
    )


def want_together(links: Sequence[str], tools: Tools) -> dict[str, Wanted]:
    """Those of the links whose kind looks them up together. Two spellings of one name share their Wanted."""
    claims = {link: claim for link in links if (claim := _claim(link)) and claim.kind.looks_up_together}
    wanted: dict[_Claim, Wanted] = {}
    for kind in source_kinds():
        if own := [claim for claim in dict.fromkeys(claims.values()) if claim.kind is kind]:
            wanted.update(zip(own, kind.want_names([claim.name for claim in own], tools), strict=True))
    return {link: wanted[claim] for link, claim in claims.items()}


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


def _claim(link: str) -> _Claim | None:
    return next((_Claim(kind, name) for kind in source_kinds() if (name := kind.claims_argument(link))), None)


def _fetch_again(source: Source, tools: Tools) -> Arrival:
    for kind in source_kinds():
        if arrival := kind.fetch_again(source, tools):
            return arrival
    raise PaperNotFound("Its text came from a file, so it cannot be fetched.", "Ingest that file again.")
