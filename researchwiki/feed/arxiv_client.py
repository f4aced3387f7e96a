"""Everything that is asked of arXiv: listings, searches, metadata, PDFs and HTML, all through one paced session."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import arxiv
import requests

from researchwiki.domain.identifiers import ArxivId
from researchwiki.domain.source import Metadata
from researchwiki.errors import ConfigError, PaperNotFound, SourceUnavailable
from researchwiki.feed.arxiv_queries import submitted_between
from researchwiki.feed.atom import AtomPage, QueryRejected, fetch_page
from researchwiki.feed.daily_listing import DailyListing, read_listing
from researchwiki.feed.paper_fields import id_of, is_newest_first, submitted
from researchwiki.hashing import digest
from researchwiki.net.services import ARXIV
from researchwiki.net.session import TRY_LATER, BadReply, GuardedSession
from researchwiki.settings.schema import Settings
from researchwiki.store.layout import cache_home

LISTING_URL = "https://rss.arxiv.org"
PAGE_SIZE = 1000
IDS_PER_REQUEST = 200  # keeps the URL under 3 kB
RESULT_CAP = 10_000  # the server pages no further into one query


class ArxivClient:
    def __init__(self, settings: Settings) -> None:
        mirror = ARXIV.own_url and ARXIV.own_url.removesuffix("/api/query")
        self._url = mirror or ARXIV.public_url
        self.delay = _delay(self._url)
        self._listing_url = mirror or LISTING_URL
        pace_file = cache_home() / "pace" / digest(self._url)
        self._session = GuardedSession("arXiv", settings, delay=self.delay, own_url=mirror, pace_file=pace_file)
        self._api_fault: SourceUnavailable | None = None

    def lookup(self, ids: Sequence[ArxivId]) -> dict[ArxivId, Metadata]:
        """Metadata under each id as it was given. An id that arXiv does not know is left out."""
        wanted = list(dict.fromkeys(ids))
        found: dict[ArxivId, Metadata] = {}
        for first in range(0, len(wanted), IDS_PER_REQUEST):
            batch = wanted[first : first + IDS_PER_REQUEST]
            found |= _match(batch, self._fetch_ids(batch))
        return found

    def download(self, id: ArxivId) -> bytes:
        response = self._session.fetch(f"{self._url}/pdf/{id}", accept="application/pdf, */*", one_of_many=True)
        if response.status_code in (404, 410):
            raise PaperNotFound(f"arXiv has no PDF for {id}.", "It may be withdrawn, or not be ready yet.")
        if response.status_code != 200:
            raise SourceUnavailable(f"arXiv answered HTTP {response.status_code} for the PDF of {id}.", TRY_LATER)
        if b"%PDF-" not in response.content[:1024]:
            raise SourceUnavailable(f"arXiv sent a web page or other text in place of the PDF of {id}.", TRY_LATER)
        return response.content

    def html(self, id: ArxivId) -> bytes | None:
        """The page that LaTeXML made of a paper. None if there is none to be had at the first try."""
        # A mirror in a storage bucket answers 403 for what it lacks. From arXiv that means "stay away".
        absent = () if _is_arxiv(self._url) else (403,)
        response = self._session.fetch_extra(f"{self._url}/html/{id}", accept="text/html, */*", absent=absent)
        is_paper = response is not None and response.status_code == 200 and b"ltx_document" in response.content
        return response.content if response and is_paper else None

    def daily_listing(self, categories: Sequence[str], api_fault: SourceUnavailable) -> DailyListing:
        """In place of the query API, which is then left alone. If the listing answers, PDFs are still asked for."""
        self._api_fault = api_fault
        names = "+".join(category.removesuffix(".*") for category in categories)
        reply = self._session.fetch_despite_outage(
            f"{self._listing_url}/rss/{names}", accept="application/rss+xml, */*", check=_check_listing
        )
        return read_listing(reply.content)

    def most_relevant(self, query: str, count: int) -> list[Metadata]:
        return self._first(arxiv.Search(query), count)

    def newest(self, query: str, count: int) -> list[Metadata]:
        return self._first(_newest_first(query), count)

    def listing(self, query: str, start: datetime, end: datetime) -> Iterator[AtomPage]:
        """Every paper submitted in a range, newest first. It ends without an error only if all of them arrived."""
        previous: list[Metadata] = []
        for page in self._pages(_newest_first(submitted_between(query, start, end)), PAGE_SIZE):
            # Some mirrors ignore the dates. Splitting cannot help there, and paging can stop once it is past them.
            overshot = any(submitted(paper) < start for paper in page.papers)
            if page.total >= RESULT_CAP and not overshot and end - start > timedelta(hours=1):
                middle = start + (end - start) / 2
                yield from self.listing(query, middle.replace(second=0, microsecond=0), end)
                yield from self.listing(query, start, middle)
                return
            yield page
            recent = previous[-1:] + page.papers
            if overshot and is_newest_first(recent) and submitted(recent[0]) >= start:
                return
            previous = page.papers

    def _first(self, search: arxiv.Search, count: int) -> list[Metadata]:
        papers: list[Metadata] = []
        for page in self._pages(search, min(count, PAGE_SIZE)):
            papers += page.papers
            if len(papers) >= min(count, RESULT_CAP):
                break
        return papers

    def _pages(self, search: arxiv.Search, size: int) -> Iterator[AtomPage]:
        start = 0
        arrived: set[tuple[str, int | None]] = set()
        while True:
            if self._api_fault:
                raise SourceUnavailable(self._api_fault.message, self._api_fault.hint)
            page = fetch_page(self._session, self._url, search, start, size)
            versions = {(id_of(paper), paper.arxiv_version) for paper in page.papers}
            if versions and versions <= arrived:
                raise SourceUnavailable("arXiv sent the same page twice in place of the next one.", TRY_LATER)
            arrived |= versions
            yield page
            start += page.entries
            if start >= page.total:
                return

    def _fetch_ids(self, ids: list[ArxivId]) -> list[Metadata]:
        try:
            search = arxiv.Search(id_list=[str(wanted) for wanted in ids])
            return self._first(search, len(ids))
        except QueryRejected as rejection:
            if not re.search(r"\bids?(?![a-z])", rejection.message, re.IGNORECASE):
                raise
            # One malformed id fails the whole request, so halve it until that id is alone.
            half = len(ids) // 2
            return self._fetch_ids(ids[:half]) + self._fetch_ids(ids[half:]) if half else []


def _check_listing(reply: requests.Response) -> None:
    if reply.status_code != 200:
        raise BadReply(f"answered HTTP {reply.status_code} for its daily listing")
    read_listing(reply.content)


def _newest_first(query: str) -> arxiv.Search:
    return arxiv.Search(query, sort_by=arxiv.SortCriterion.SubmittedDate)


def _match(ids: list[ArxivId], papers: list[Metadata]) -> dict[ArxivId, Metadata]:
    exact = {ArxivId(id_of(paper), paper.arxiv_version): paper for paper in papers}
    latest = {id_of(paper): paper for paper in sorted(papers, key=lambda paper: paper.arxiv_version or 0)}
    found = {}
    for wanted in ids:
        paper = exact.get(wanted) or latest.get(wanted.id)
        # A mirror may know only the latest version's metadata. Every earlier version exists all the same.
        if paper and (wanted.version or 0) <= (paper.arxiv_version or math.inf):
            found[wanted] = paper.replace(arxiv_version=wanted.version or paper.arxiv_version)
    return found


def _delay(url: str) -> float:
    setting = ARXIV.setting("DELAY") or str(ARXIV.delay)
    try:
        delay = float(setting)
    except ValueError:
        delay = math.nan
    if not 0 <= delay < math.inf:
        raise ConfigError(f"RESEARCHWIKI_ARXIV_DELAY is {setting!r}.", "Give it in seconds, like 0.5.")
    return max(delay, ARXIV.delay) if _is_arxiv(url) else delay


def _is_arxiv(url: str) -> bool:
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(".arxiv.org")
