"""One page of arXiv's query API, read by the `arxiv` package once it is known to be a real page."""

from dataclasses import dataclass
from xml.etree import ElementTree

import arxiv
import requests

from researchwiki.domain.identifiers import find_arxiv_id, parse_doi
from researchwiki.domain.source import Metadata
from researchwiki.errors import SourceUnavailable
from researchwiki.feed.paper_fields import plain_title
from researchwiki.net.session import BadReply, GuardedSession

ATOM = "{http://www.w3.org/2005/Atom}"
TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"


class QueryRejected(SourceUnavailable):
    """arXiv cannot make sense of the query, or of one id in it."""


@dataclass(frozen=True)
class AtomPage:
    papers: list[Metadata]
    entries: int  # more than the papers when an entry is incomplete
    total: int


def fetch_page(session: GuardedSession, base_url: str, search: arxiv.Search, start: int, size: int) -> AtomPage:
    reply = _CheckedReply(session, start)
    client = arxiv.Client(delay_seconds=0, num_retries=0)
    client.query_url_format = base_url + "/api/query?{}"
    client._session = reply
    try:
        # The public `results` hides the total, which alone tells whether every page has arrived.
        feed = client._parse_feed(client._format_url(search, start, size))
    except ValueError as error:
        raise SourceUnavailable(f"arXiv sent a feed that cannot be read: {error}.", "Try again later.") from error
    papers = [paper for result in feed.results if (paper := _metadata(result))]
    if reply.entries > 1 and not papers:
        raise SourceUnavailable("arXiv sent a feed with no readable entry.", "Try again later.")
    return AtomPage(papers, reply.entries, feed.header.total_results)


class _CheckedReply:
    """Stands in for the package's own session, which has no time-out and reads any garbage as "no results"."""

    def __init__(self, session: GuardedSession, start: int) -> None:
        self._session = session
        self._start = start
        self.entries = 0

    def get(self, url: str, **_: object) -> requests.Response:
        return self._session.fetch(url, accept="application/atom+xml", check=self._check)

    def _check(self, response: requests.Response) -> None:
        status = response.status_code
        feed = _parse(response.content)
        entries = [] if feed is None else feed.findall(f"{ATOM}entry")
        errors = [entry for entry in entries if "/api/errors" in entry.findtext(f"{ATOM}id", "")]
        reason = _one_line(errors[0].findtext(f"{ATOM}summary", ""))[:200] if errors else f"HTTP {status}"
        if errors and (status == 400 or (status != 200 and "incorrect id" in reason)):
            raise QueryRejected(f"arXiv rejected the request: {reason}.", "Check the query, or try again later.")
        if errors or status != 200:
            raise BadReply(f"answered with an error: {reason}", outage=True)
        if feed is None:
            raise BadReply("sent something other than a list of papers", outage=True)
        if not entries and (self._start or feed.findtext(TOTAL, "").strip() != "0"):
            raise BadReply("sent an empty page where papers should be")
        self.entries = len(entries)


def _parse(content: bytes) -> ElementTree.Element | None:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError:
        return None
    return root if root.tag == f"{ATOM}feed" else None


def _metadata(result: arxiv.Result) -> Metadata | None:
    found = find_arxiv_id(result.entry_id)
    if not found:
        return None
    affiliations = [_one_line(name) for author in result.authors for name in author.affiliation]
    dois = (result.doi or "").split()
    return Metadata(
        title=plain_title(result.title),
        authors=tuple(_one_line(author.name) for author in result.authors if author.name.strip()),
        affiliations=tuple(dict.fromkeys(affiliations)),
        abstract=_one_line(result.summary),
        published_date=result.published.date().isoformat(),
        submitted=result.published,
        publication=_one_line(result.journal_ref) or None,
        source_url=f"https://arxiv.org/abs/{found.id}",
        doi=parse_doi(dois[0]) if dois else None,
        arxiv_id=found.id,
        arxiv_version=found.version,
        categories=tuple(dict.fromkeys(filter(None, [result.primary_category, *result.categories]))),
        comment=_one_line(result.comment) or None,
    )


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
