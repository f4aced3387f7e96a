"""What Crossref, OpenAlex, Unpaywall and Semantic Scholar know about a work."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from researchwiki.domain.identifiers import parse_doi
from researchwiki.domain.likeness import is_same_work
from researchwiki.domain.source import Metadata
from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.fetch.tools import Tools
from researchwiki.net.services import CROSSREF, OPENALEX, SEMANTIC_SCHOLAR, UNPAYWALL, Service
from researchwiki.parse.csl import csl_metadata
from researchwiki.parse.fields import distinct, published_date, without_markup

Listing = tuple[Metadata, tuple[str, ...]]  # a work, and links to its open copies, best first

_PAPER_FIELDS = "title,authors,abstract,year,publicationDate,venue,externalIds,openAccessPdf"


def crossref_work(doi: str, tools: Tools) -> Metadata:
    reply = tools.web.ask(CROSSREF, f"/works/{_quoted(doi)}", mailto=tools.contact)
    with understood(CROSSREF):
        return csl_metadata(reply["message"]).replace(doi=doi)


def crossref_list(query: dict[str, str], tools: Tools) -> dict[str, Any]:
    """Crossref allows fewer lists than single records: one a second, or three to those who give a contact."""
    return tools.web.ask(CROSSREF, "/works", 1 / 3 if tools.contact else 1.0, **query, mailto=tools.contact)


def crossref_search(title: str, tools: Tools) -> list[Metadata]:
    """The nearest works, of which the first is often another paper."""
    reply = crossref_list({"query.bibliographic": title[:300], "rows": "5"}, tools)
    with understood(CROSSREF):
        return [csl_metadata(item) for item in reply["message"]["items"]]


def openalex(work: Metadata, tools: Tools) -> Listing:
    reply = tools.web.ask(OPENALEX, f"/works/doi:{_quoted(work.doi)}")
    with understood(OPENALEX):
        places = [place for place in (reply.get("best_oa_location"), *(reply.get("locations") or ())) if place]
        links = [place.get("pdf_url") for place in places if place.get("is_oa") is not False]
        links += [url for place in places if "arxiv.org/" in (url := place.get("landing_page_url") or "")]
        words = reply.get("abstract_inverted_index") or {}
        metadata = Metadata(
            title=without_markup(reply.get("title") or ""),
            authors=distinct(entry["author"].get("display_name") or "" for entry in reply.get("authorships") or ()),
            abstract=" ".join(word for _, word in sorted((n, word) for word in words for n in words[word])),
            published_date=published_date(reply.get("publication_date") or ""),
        )
        return metadata, distinct(filter(None, [*links, (reply.get("open_access") or {}).get("oa_url")]))


def unpaywall(work: Metadata, tools: Tools) -> Listing:
    if not (tools.contact or UNPAYWALL.own_url):
        raise PaperNotFound("Unpaywall was not asked, because it needs `network.contact` in config/settings.yaml.")
    reply = tools.web.ask(UNPAYWALL, f"/v2/{_quoted(work.doi)}", email=tools.contact)
    with understood(UNPAYWALL):
        places = filter(None, (reply.get("best_oa_location"), *(reply.get("oa_locations") or ())))
        return Metadata(), distinct(place.get("url_for_pdf") or "" for place in places)


def semantic_scholar(work: Metadata, tools: Tools) -> Listing:
    """By DOI, or else by title and author."""
    if work.doi:
        reply = tools.web.ask(SEMANTIC_SCHOLAR, f"/graph/v1/paper/DOI:{_quoted(work.doi)}", fields=_PAPER_FIELDS)
        with understood(SEMANTIC_SCHOLAR):
            return _listed_paper(reply)
    reply = tools.web.ask(SEMANTIC_SCHOLAR, "/graph/v1/paper/search/match", query=work.title, fields=_PAPER_FIELDS)
    with understood(SEMANTIC_SCHOLAR):
        for listing in map(_listed_paper, reply["data"]):
            if is_same_work(work, listing[0]):
                return listing
    raise PaperNotFound("Semantic Scholar does not have it.")


def _listed_paper(paper: dict[str, Any]) -> Listing:
    ids = paper.get("externalIds") or {}
    metadata = Metadata(
        title=without_markup(paper.get("title") or ""),
        authors=distinct(author.get("name") or "" for author in paper.get("authors") or ()),
        abstract=without_markup(paper.get("abstract") or ""),
        published_date=published_date(str(paper.get("publicationDate") or paper.get("year") or "")),
        publication=paper.get("venue") or None,
        doi=None if "/arxiv." in (doi := parse_doi(ids.get("DOI") or "") or "") else doi or None,
    )
    links = (
        ids.get("ArXiv") and f"https://arxiv.org/abs/{ids['ArXiv']}",
        (paper.get("openAccessPdf") or {}).get("url"),
    )
    return metadata, distinct(filter(None, links))


def _quoted(doi: str | None) -> str:
    if not doi:
        raise PaperNotFound("It has no DOI to ask for.")
    return quote(doi, safe="" if "/." in doi else "/")


@contextmanager
def understood(service: Service) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise SourceUnavailable(f"{service.name} sent a reply of an unknown form.", "Try again later.") from error
