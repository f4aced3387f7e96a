"""arXiv on a loopback port: the query API in its recorded Atom format, PDFs and HTML.

with ArxivServer() as server:
    server.use(monkeypatch)
    server.add("2606.00001", title="An LLM agent", submitted="2026-06-08T12:00Z", pdf=b"%PDF-...")
    server.fail(Response(status=503), path="/pdf/", times=2)
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatch
from xml.sax.saxutils import escape

from tests.support.loopback import Loopback, Response

ID = re.compile(r"(\d\d(?:0\d|1[0-2])\.\d{4,5}|[a-z-]+/\d{7})(?:v(\d+))?")
TERM = re.compile(r'(\w+):("[^"]*"|[^\s()]+)')
DATES = re.compile(r"submittedDate:\[(\d{12}) TO (\d{12})\]")


@dataclass
class Paper:
    id: str
    title: str = "A study"
    abstract: str = "We study a thing."
    authors: tuple = ("Ada Example",)
    categories: tuple = ("cs.AI",)
    submitted: datetime | str = "2026-06-08T12:00Z"  # announced on the evening of Monday 8 June
    version: int = 1
    comment: str | None = None
    affiliation: str | None = None
    doi: str | None = None
    pdf: bytes | None = None  # with none, the PDF is a 404
    html: bytes | None = None  # likewise

    def __post_init__(self):
        if isinstance(self.submitted, str):
            self.submitted = datetime.fromisoformat(self.submitted)
        self.submitted = self.submitted.astimezone(UTC)
        self.minute = f"{self.submitted:%Y%m%d%H%M}"


class ArxivServer(Loopback):
    def __init__(self, *, page_cap=2000, result_cap=10_000, ignores_dates=False, ignores_order=False):
        super().__init__()
        self.papers = {}  # by id and version
        self.page_cap = page_cap
        self.result_cap = result_cap
        self.ignores_dates = ignores_dates
        self.ignores_order = ignores_order
        self.listing = None  # the daily listing's XML
        self._faults = []

    def use(self, monkeypatch, delay=0):
        monkeypatch.setenv("RESEARCHWIKI_ARXIV_URL", self.url)
        monkeypatch.setenv("RESEARCHWIKI_ARXIV_DELAY", str(delay))

    def add(self, id, **fields):
        """Takes the fields of Paper. The same id with another version adds that version."""
        paper = Paper(id, **fields)
        self.papers[id, paper.version] = paper
        return paper

    def fail(self, response, *, path="/", times=1, after=0):
        """Answers requests whose path starts with `path`, once `after` of them have passed. `times=None` is forever."""
        self._faults.append({"response": response, "path": path, "times": times, "after": after})

    def recover(self):
        self._faults.clear()

    @property
    def queries(self):
        return [request.query for request in self.requests if request.path == "/api/query"]

    @property
    def downloads(self):
        return [request.path.removeprefix("/pdf/") for request in self.requests if request.path.startswith("/pdf/")]

    @property
    def pages(self):
        return [request.path.removeprefix("/html/") for request in self.requests if request.path.startswith("/html/")]

    def respond(self, request):
        for fault in self._faults:
            if not request.path.startswith(fault["path"]) or fault["times"] == 0:
                continue
            fault["after"] -= 1
            if fault["after"] < 0:
                fault["times"] = fault["times"] and fault["times"] - 1
                return fault["response"]
        if request.path == "/api/query":
            return self._query(request.query)
        if request.path.startswith("/rss/") and self.listing:
            return Response(self.listing, content_type="application/rss+xml")
        if request.path.startswith("/html/"):
            paper = self._find(name := request.path.removeprefix("/html/"))
            html = paper and paper.html
            return Response(
                html or f"<html><body>No HTML for '{name}'</body></html>", 200 if html else 404, "text/html"
            )
        paper = self._find(request.path.removeprefix("/pdf/").removesuffix(".pdf"))
        if paper and paper.pdf:
            return Response(paper.pdf, content_type="application/pdf")
        return Response("<html><body>No PDF</body></html>", 404, "text/html")

    def _find(self, name):
        match = ID.fullmatch(name)
        if not match:
            return None
        latest = max((version for version in range(20) if (match[1], version) in self.papers), default=0)
        return self.papers.get((match[1], int(match[2] or latest)))

    def _query(self, query):
        start, size = int(query.get("start", 0)), min(int(query.get("max_results", 10)), self.page_cap)
        if start >= self.result_cap:
            return error_feed("start is past the last result that can be paged to", 500)
        if query.get("id_list"):
            names = query["id_list"].split(",")
            for name in names:
                if not ID.fullmatch(name):
                    return error_feed(f"incorrect id format for {name}")
            papers = [paper for name in names if (paper := self._find(name))]
        else:
            papers = self._search(query.get("search_query", ""))
        if query.get("sortBy") == "submittedDate" and not self.ignores_order:
            papers.sort(key=lambda paper: paper.submitted, reverse=query.get("sortOrder") != "ascending")
        return feed(papers[start : min(start + size, self.result_cap)], len(papers), start)

    def _search(self, text):
        """Any of the categories, and all of the other terms."""
        papers = list({id: paper for (id, _), paper in sorted(self.papers.items())}.values())
        if (dates := DATES.search(text)) and not self.ignores_dates:
            papers = [paper for paper in papers if dates[1] <= paper.minute <= dates[2]]
        terms = [(name, value.strip('"')) for name, value in TERM.findall(DATES.sub("", text))]
        if wanted := [value for name, value in terms if name == "cat"]:
            papers = [paper for paper in papers if any(fnmatch(c, w) for c in paper.categories for w in wanted)]
        for name, value in terms:
            if name != "cat":
                papers = [paper for paper in papers if value.lower() in _field(paper, name).lower()]
        return papers


def feed(papers=(), total=0, start=0):
    return _feed("".join(map(_entry, papers)), total, start, 200)


def error_feed(reason, status=400):
    entry = (
        f"<entry><id>https://arxiv.org/api/errors#{escape(reason.replace(' ', '_'))}</id><title>Error</title>"
        f"<updated>2026-06-09T00:00:00Z</updated><summary>{escape(reason)}</summary></entry>"
    )
    return _feed(entry, 1, 0, status)


def _field(paper, name):
    fields = {"ti": paper.title, "abs": paper.abstract, "au": " ".join(paper.authors), "co": paper.comment or ""}
    return fields.get(name, " ".join(fields.values()))


def _feed(entries, total, start, status):
    body = f"""<?xml version='1.0' encoding='UTF-8'?>
<feed xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom"
      xmlns="http://www.w3.org/2005/Atom">
  <id>https://arxiv.org/api/query</id>
  <title>arXiv Query</title>
  <opensearch:totalResults>{total}</opensearch:totalResults>
  <opensearch:startIndex>{start}</opensearch:startIndex>
  {entries}
</feed>"""
    return Response(body, status, "application/atom+xml; charset=utf-8")


def _entry(paper):
    name = f"{paper.id}v{paper.version}"
    affiliation = _optional("affiliation", paper.affiliation)
    authors = "".join(f"<author><name>{escape(author)}</name>{affiliation}</author>" for author in paper.authors)
    categories = "".join(f'<category term="{category}"/>' for category in paper.categories)
    return f"""<entry>
    <id>http://arxiv.org/abs/{name}</id>
    <title>{escape(paper.title)}</title>
    <updated>{paper.submitted:%Y-%m-%dT%H:%M:%SZ}</updated>
    <link href="https://arxiv.org/abs/{name}" rel="alternate" type="text/html"/>
    <link href="https://arxiv.org/pdf/{name}" rel="related" type="application/pdf" title="pdf"/>
    <summary>{escape(paper.abstract)}</summary>
    {categories}
    <published>{paper.submitted:%Y-%m-%dT%H:%M:%SZ}</published>
    <arxiv:primary_category term="{paper.categories[0]}"/>
    {authors}{_optional("comment", paper.comment)}{_optional("doi", paper.doi)}
  </entry>"""


def _optional(tag, text):
    return f"<arxiv:{tag}>{escape(text)}</arxiv:{tag}>" if text else ""
