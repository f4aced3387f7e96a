"""Whatever a web address leads to: an article, a PDF, a publisher's page for a paper, or a repository."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

from researchwiki.domain.identifiers import is_web_url, url_key
from researchwiki.domain.source import Metadata, Source
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.kinds.html_files import HtmlFiles
from researchwiki.fetch.kinds.note_files import NoteFiles
from researchwiki.fetch.kinds.pdf_files import pdf_arrival
from researchwiki.fetch.local import TextFiles
from researchwiki.fetch.registry import kind_of_suffix, parse_original, source_kinds
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools
from researchwiki.fetch.works import fetch_work
from researchwiki.text.plain import one_line

_BARE_ADDRESS = re.compile(r"www\.[\w.-]+(?:/\S*)?|(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|ai|dev)/\S*", re.IGNORECASE)
_FULL_PAPER = 8000  # characters of prose, which a page with only the abstract does not reach


class WebAddresses(SourceKind):
    def claims_argument(self, argument: str) -> str | None:
        if _BARE_ADDRESS.fullmatch(argument):
            argument = f"https://{argument}"
        url = argument.replace("git@github.com:", "https://github.com/")
        return url if is_web_url(url) else None

    def want_names(self, names: Sequence[str], tools: Tools) -> list[Wanted]:
        return [Wanted(shown_address(url), partial(fetch_url, url, tools, typed=True)) for url in names]

    def fetch_again(self, source: Source, tools: Tools) -> Arrival | None:
        if not (url := source.metadata.source_url):
            return None
        origins = ("web", "github", "pdf", *(kind.origin for kind in source_kinds() if kind.claims_address(url)))
        return fetch_url(url, tools, typed=False) if source.origin in origins else None


def fetch_url(url: str, tools: Tools, *, typed: bool) -> Arrival:
    for kind in source_kinds():
        if name := kind.claims_address(url):
            return kind.fetch_address(name, tools)
    return _download(url, tools, typed=typed)


def _download(url: str, tools: Tools, *, typed: bool) -> Arrival:
    download = tools.web.download(url, typed=typed)
    address, place = shown_address(url), PurePosixPath(unquote(urlsplit(download.url).path))
    keys, suffix = [url_key(url)], place.suffix.lower()
    if download.is_pdf or suffix == ".pdf":
        arrival = pdf_arrival(download.data, address, one_line(place.stem) or address, tools)
        metadata = arrival.metadata.filled_from(Metadata(source_url=address))
        return replace(arrival, metadata=metadata, keys=(*arrival.keys, *keys))
    kind, origin = kind_of_suffix(suffix), WebAddresses.origin
    if "html" in download.content_type or download.data.lstrip()[:1] == b"<":
        suffix = ".html"
        if paper := _paper_behind(download.data, download.url, tools, typed=typed):
            return replace(paper, keys=(*paper.keys, *keys))
    elif isinstance(kind, TextFiles) and not isinstance(kind, HtmlFiles):
        origin = origin if isinstance(kind, NoteFiles) else kind.origin  # a note on the web is not the reader's
    else:
        if not download.content_type.startswith("text/"):
            raise UnreadableFile("The link leads to neither a page, a text nor a PDF.", "Check the link.")
        suffix = ".txt"
    text = parse_original(download.data, suffix, tools)
    own = text.document.metadata
    # Some sites give their home page as every article's address, and send visitors to one sign-in page.
    if own.source_url and url_key(own.source_url) == url_key(download.url):
        keys.append(url_key(download.url))
    metadata = own.replace(source_url=address, title=own.title or one_line(place.stem) or address)
    return Arrival(origin, address, metadata, text, tuple(keys))


def _paper_behind(data: bytes, url: str, tools: Tools, *, typed: bool) -> Arrival | None:
    from researchwiki.parse.web_page import paper_behind

    work, link = paper_behind(data)
    if not (work.doi or (link and work.title)):
        return None
    links = []
    with suppress(ValueError):  # a malformed link
        links = [urljoin(url, link)] if link else []
    is_on_site = bool(links) and urlsplit(links[0]).netloc == urlsplit(url).netloc
    work = work.replace(source_url=shown_address(url))
    paper = fetch_work(work, tools, links, typed=typed and is_on_site)
    with suppress(UnreadableFile):
        text = None if paper.has_full_text else parse_original(data, ".html", tools)
        if text and sum(len(b.text) for b in text.document.blocks if b.kind == "paragraph") > _FULL_PAPER:
            return replace(paper, text=text, problem=None, retry=False)
    return paper


def shown_address(url: str) -> str:
    """Without a password or a fragment."""
    parts = urlsplit(url)
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment=""))
