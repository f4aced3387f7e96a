"""The open copies that HAL, CORE and archive.org hold. They are searched, so each hit is compared with the work."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from researchwiki.domain.identifiers import parse_doi
from researchwiki.domain.likeness import folded_title, is_same_work
from researchwiki.domain.source import Metadata
from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.fetch.catalogues import Listing, understood
from researchwiki.fetch.tools import Tools
from researchwiki.net.services import ARCHIVE, CORE, HAL, Service
from researchwiki.parse.fields import distinct, published_date, without_markup

Json = dict[str, Any]
Query = Callable[[str, int], tuple[list[Json], int]]  # from a query and the hits read so far: the next hits, and all

_ROWS = 20
_MOST_PAGES = 3
_MOST_HITS = 3  # on one page, since each costs a request
_HAL_FIELDS = "title_s,authFullName_s,abstract_s,doiId_s,publicationDateY_i,fileMain_s,openAccess_bool"
_ARCHIVE_FIELDS = ("identifier", "title", "creator", "year", "external-identifier")
_SCHOLAR = "https://scholar.archive.org"


def hal(work: Metadata, tools: Tools) -> Listing:
    def page(query: str, read: int) -> tuple[list[Json], int]:
        found = tools.web.ask(HAL, "/search/", q=query, wt="json", fl=_HAL_FIELDS, rows=str(_ROWS), start=str(read))
        return found["response"]["docs"], found["response"]["numFound"]

    def described(hit: Json) -> Metadata:
        names = ("title_s", "authFullName_s", "doiId_s", "publicationDateY_i", "abstract_s")
        return _metadata(*map(hit.get, names))

    def open_file(hit: Json) -> object:
        """One under embargo is listed too."""
        return None if _is(hit.get("openAccess_bool"), "false") else hit.get("fileMain_s")

    with understood(HAL):
        return _search(HAL, work, _queries(work, "doiId_s:{}", "title_t:{}"), page, described, open_file)


def core(work: Metadata, tools: Tools) -> Listing:
    if not (CORE.headers or CORE.own_url):
        raise PaperNotFound(f"CORE was not asked, because it needs a key in {CORE.variable('KEY')}.")

    def page(query: str, read: int) -> tuple[list[Json], int]:
        found = tools.web.ask(CORE, "/v3/search/works/", q=query, limit=str(_ROWS), offset=str(read))
        return found["results"], found["totalHits"]

    def described(hit: Json) -> Metadata:
        authors = [author.get("name") for author in hit.get("authors") or ()]
        return _metadata(hit.get("title"), authors, hit.get("doi"), hit.get("yearPublished"), hit.get("abstract"))

    with understood(CORE):
        queries = _queries(work, "doi:{}", "title:{}")
        return _search(CORE, work, queries, page, described, lambda hit: hit.get("downloadUrl"))


def archive_org(work: Metadata, tools: Tools) -> Listing:
    """Its items, and last the copy that its Scholar service may have stored."""

    def page(query: str, read: int) -> tuple[list[Json], int]:
        fields = {f"fl[{number}]": name for number, name in enumerate(_ARCHIVE_FIELDS)}
        paging = {"rows": str(_ROWS), "page": str(math.ceil(read / _ROWS) + 1), "output": "json"}
        found = tools.web.ask(ARCHIVE, "/advancedsearch.php", q=query, **fields, **paging)
        return found["response"]["docs"], found["response"]["numFound"]

    def described(hit: Json) -> Metadata:
        return _metadata(*map(hit.get, ("title", "creator", "external-identifier", "year")))

    queries = _queries(work, "external-identifier:{}", "title:{} AND mediatype:texts", doi_prefix="urn:doi:")
    with understood(ARCHIVE):
        metadata, links = _search(ARCHIVE, work, queries, page, described, partial(_open_pdfs, tools))
    lookup = urlencode({"id_type": "doi", "id_value": work.doi})
    stored = f"{ARCHIVE.own_url or _SCHOLAR}/api/fatcat/v2/release/lookup/fulltext?{lookup}"
    return metadata, (*links[:_MOST_HITS], *([stored] if work.doi else []))


def _open_pdfs(tools: Tools, hit: Json) -> list[str]:
    """Nothing that is withheld or only lent."""
    name = quote(hit["identifier"], safe="")
    item = tools.web.ask(ARCHIVE, f"/metadata/{name}")
    if _is(item.get("is_dark"), "true") or _is(item.get("metadata", {}).get("access-restricted-item"), "true"):
        return []
    return [
        f"{ARCHIVE.own_url or ARCHIVE.public_url}/download/{name}/{quote(file['name'])}"
        for file in item.get("files", ())
        if file["name"].lower().endswith(".pdf")
        and "Encrypted" not in file.get("format", "")
        and not _is(file.get("private"), "true")
    ]


def _queries(work: Metadata, by_doi: str, by_title: str, doi_prefix: str = "") -> list[str]:
    """Each value is one quoted phrase, so nothing in it is read as an operator."""
    doi, title = re.sub(r'["\\]', r"\\\g<0>", work.doi or ""), " ".join(re.findall(r"\w+", work.title[:300]))
    return [
        *([by_doi.format(f'"{doi_prefix}{doi}"')] if doi else []),
        *([by_title.format(f'"{title}"')] if title and work.authors else []),
    ]


def _pages(service: Service, query: str, page: Query) -> Iterator[list[Json]]:
    read = 0
    for _ in range(_MOST_PAGES):
        hits, total = page(query, read)
        if not hits and read < total:
            raise SourceUnavailable(f"{service.name} sent an empty page of results.", "Try again later.")
        yield hits
        if (read := read + len(hits)) >= total:
            return


def _search(
    service: Service,
    work: Metadata,
    queries: list[str],
    page: Query,
    described: Callable[[Json], Metadata],
    links_of: Callable[[Json], object],
) -> Listing:
    """Stops at the first page on which the work has a file."""
    known = Metadata()
    for hits in (hits for query in queries for hits in _pages(service, query, page)):
        fitting = [(listed, hit) for hit in hits if _may_be(work, listed := described(hit))][:_MOST_HITS]
        known = next((listed for listed, _ in fitting if work.doi and listed.doi == work.doi), known)
        if links := distinct(link for _, hit in fitting for link in _texts(links_of(hit))):
            return known, links
    return known, ()


def _may_be(work: Metadata, hit: Metadata) -> bool:
    """A record may lack its authors or its title. Page 1 of the file has the last word."""
    if work.doi and hit.doi:
        return work.doi == hit.doi
    is_titled_alike = folded_title(hit.title) in ("", folded_title(work.title))
    return is_same_work(work, hit) if hit.authors and work.authors else is_titled_alike


def _metadata(title: object, authors: object, ids: object, year: object, abstract: object = None) -> Metadata:
    return Metadata(
        title=without_markup("".join(_texts(title)[:1])),
        authors=tuple(" ".join(reversed(name.split(", ")[:2])) for name in _texts(authors)),
        doi=next(filter(None, map(parse_doi, _texts(ids))), None),
        published_date=published_date("".join(_texts(year)[:1])),
        abstract=without_markup("".join(_texts(abstract)[:1])),
    )


def _texts(field: object) -> tuple[str, ...]:
    """Any field may be a list."""
    return distinct(str(value) for value in (field if isinstance(field, list) else [field]) if value is not None)


def _is(field: object, word: str) -> bool:
    return word in map(str.lower, _texts(field))
