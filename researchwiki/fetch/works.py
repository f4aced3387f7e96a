"""Finds an open copy of a work that is known by its DOI, or by its title and authors."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from researchwiki.domain.identifiers import ArxivId, parse_arxiv_id
from researchwiki.domain.likeness import folded_title, is_same_work, shows_work
from researchwiki.domain.source import Attempt, Metadata, Origin
from researchwiki.errors import PaperNotFound, RefusedAddress, SourceUnavailable, UnreadableFile
from researchwiki.fetch import archives, catalogues
from researchwiki.fetch.arrival import Arrival, Text
from researchwiki.fetch.arxiv import with_arxivs_html
from researchwiki.fetch.tools import NO_TEXT, Tools
from researchwiki.hashing import digest
from researchwiki.net.services import ARCHIVE, CORE, HAL, SERVICES

ADD_THE_PDF = "Put its PDF in the vault's inbox folder, or run `researchwiki ingest FILE`: it will join this source."

_ARCHIVES = ((HAL, archives.hal), (CORE, archives.core), (ARCHIVE, archives.archive_org))
_LINKS_TRIED = 4  # of each service
_WORDS_SEARCHED = 6  # the longest of a title, since punctuation and short words trip arXiv's search


def fetch_work(
    work: Metadata, tools: Tools, links: Sequence[str] = (), *, typed: bool = False, private: bool = False
) -> Arrival:
    """`links` lead to copies that are tried first. Raises only if not even the title can be learnt."""
    search = _Search(work, tools, typed, private or tools.is_private(f"path:{described(work).original_path}"))
    text = search.run(links)
    # A key that the user must mend is named even if another service failed first.
    keys = [service.variable("KEY") for service in SERVICES]
    mendable = [outage for outage in search.outages if any(key in outage.hint for key in keys)]
    if not search.work.title:
        if outages := mendable or search.outages:
            raise SourceUnavailable(outages[0].message, outages[0].hint)
        raise PaperNotFound("No catalogue knows this work.", "Check the spelling, or add its PDF.")
    arrival = replace(described(search.work), text=text, attempts=tuple(search.attempts))
    if text:
        return arrival
    causes = dict.fromkeys([*search.refusals[:1], *(outage.message for outage in (*search.outages[:1], *mendable))])
    remedies = [*(outage.hint for outage in mendable), ADD_THE_PDF]
    problem = PaperNotFound(" ".join(["No open copy was found.", *causes]), " ".join(remedies))
    return arrival.from_abstract(problem, retry=bool(search.outages))


def described(work: Metadata) -> Arrival:
    """A work as a catalogue or a library lists it, with no text yet."""
    if work.arxiv_id:
        path, url = f"arxiv://{work.arxiv_id}", f"https://arxiv.org/abs/{work.arxiv_id}"
    elif work.doi:
        path = url = f"https://doi.org/{work.doi}"
    else:
        telling = work.authors or (work.citation_key or "", work.publication or "", work.source_url or "")
        path, url = f"library://{digest(work.title, work.published_date or '', *telling)}", work.source_url or ""
    origin: Origin = "arxiv" if work.arxiv_id else "pdf"
    return Arrival(origin, path, work.replace(source_url=url or None), keys=(f"entry:{digest(path)}",))


class _Search:
    """Asks one service after another, and keeps what each said."""

    def __init__(self, work: Metadata, tools: Tools, typed: bool, is_private: bool) -> None:
        self.work = work.replace(arxiv_version=None)
        self.attempts: list[Attempt] = []
        self.outages: list[SourceUnavailable] = []
        self.refusals: list[str] = []
        self._tools = tools
        self._typed = typed
        self._is_private = is_private
        self._tried: set[str] = set()

    def run(self, links: Sequence[str]) -> Text | None:
        self._step("Crossref", self._crossref)
        steps: list[tuple[str, Callable[[], Text | None]]] = [
            *([("link", partial(self._first_copy, "link", links))] if links else []),
            ("arXiv", self._arxiv),
            ("OpenAlex", partial(self._listed, "OpenAlex", catalogues.openalex)),
            ("Unpaywall", partial(self._listed, "Unpaywall", catalogues.unpaywall)),
            ("Semantic Scholar", partial(self._listed, "Semantic Scholar", catalogues.semantic_scholar)),
            *((at.name, partial(self._listed, at.name, ask)) for at, ask in _ARCHIVES if at.may_be_asked),
        ]
        return next(filter(None, (self._step(service, step) for service, step in steps)), None)

    def _step(self, service: str, step: Callable[[], Text | None]) -> Text | None:
        try:
            return step()
        except (PaperNotFound, SourceUnavailable, UnreadableFile) as error:
            if isinstance(error, UnreadableFile | RefusedAddress):
                self.refusals.append(f"A copy was refused: {error.message}")
            elif isinstance(error, SourceUnavailable):
                self.outages.append(error)
            self._note(service, error.message)
            return None

    def _crossref(self) -> None:
        if self.work.doi:
            found: Metadata | None = catalogues.crossref_work(self.work.doi, self._tools)
        elif self.work.authors and not self.work.arxiv_id and not self._is_private:
            hits = catalogues.crossref_search(self.work.title, self._tools)
            found = next((hit for hit in hits if is_same_work(self.work, hit)), None)
        else:
            return
        self.work = self.work.filled_from(found or Metadata())
        self._note("Crossref", "Gave the metadata." if found else "Crossref does not have it.")

    def _arxiv(self) -> Text | None:
        if self.work.arxiv_id:
            return self._copy("arXiv", f"arxiv:{self.work.arxiv_id}")
        if not (self.work.authors and folded_title(self.work.title)) or self._is_private:
            return None
        words = sorted(re.findall(r"\w+", self.work.title), key=len, reverse=True)[:_WORDS_SEARCHED]
        query = " AND ".join(f'ti:"{word}"' for word in words if len(word) > 3 or word == words[0])
        for paper in self._tools.arxiv.most_relevant(query, 25):
            if is_same_work(self.work, paper) or (paper.doi and paper.doi == self.work.doi):
                return self._from_arxiv("arXiv", paper)
        raise PaperNotFound("arXiv does not have it.")

    def _listed(self, service: str, ask: Callable[[Metadata, Tools], catalogues.Listing]) -> Text | None:
        if self._is_private and not self.work.doi:
            return None
        metadata, links = ask(Metadata(doi=self.work.doi) if self._is_private else self.work, self._tools)
        self.work = self.work.filled_from(metadata)
        if not (untried := [link for link in links if link not in self._tried]):
            raise PaperNotFound(f"{service} lists no {'other' if links else 'open'} copy.")
        return self._first_copy(service, untried)

    def _first_copy(self, service: str, links: Sequence[str]) -> Text | None:
        copies = (self._step(service, partial(self._copy, service, link)) for link in links[:_LINKS_TRIED])
        return next(filter(None, copies), None)

    def _copy(self, service: str, link: str) -> Text:
        self._tried.add(link)
        if paper := parse_arxiv_id(link):
            if not (found := self._tools.arxiv.lookup([paper]).get(paper)):
                raise PaperNotFound("arXiv has no such paper.")
            return self._from_arxiv(service, found)
        download = self._tools.web.download(link, typed=self._typed and service == "link")
        return self._accepted(service, download.data, self.work, download.url)

    def _from_arxiv(self, service: str, paper: Metadata) -> Text:
        name = ArxivId(paper.arxiv_id or "", paper.arxiv_version)
        # A preprint may have another title than the published paper, so the user's or the authors' word is trusted.
        is_named = paper.arxiv_id == self.work.arxiv_id or (paper.doi and paper.doi == self.work.doi)
        expected = None if is_named else self.work
        text = self._accepted(service, self._tools.arxiv.download(name), expected, f"arXiv:{name}")
        self.work = self.work.filled_from(paper)
        return with_arxivs_html(text, name, self._tools)

    def _accepted(self, service: str, data: bytes, expected: Metadata | None, place: str) -> Text:
        text = self._tools.read_pdf(data)
        if not text.document.blocks:
            raise NO_TEXT
        if expected and not shows_work(text.document, expected):
            raise UnreadableFile("Page 1 does not show the expected title and an author.")
        self._note(service, f"Gave the full text: {place.partition('?')[0]}")
        return text

    def _note(self, service: str, outcome: str) -> None:
        self.attempts.append(self._tools.attempt(service, outcome))
