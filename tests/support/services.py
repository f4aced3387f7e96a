"""Crossref, OpenAlex, Unpaywall, Semantic Scholar, GitHub and a web site, all on one loopback port.

with Services() as services:
    services.use(monkeypatch)
    services.crossref("10.1234/a", "A title")
    services.offer("openalex", "10.1234/a", services.file("a.pdf", b"%PDF-..."))
"""

import base64
import json
from urllib.parse import unquote

from tests.support.loopback import Loopback, Response

NAMES = ("crossref", "openalex", "unpaywall", "semanticscholar", "github")


class Services(Loopback):
    def __init__(self):
        super().__init__()
        self.replies = {}
        self.works = []
        self.down = set()

    def use(self, monkeypatch):
        for name in NAMES:
            monkeypatch.setenv(f"RESEARCHWIKI_{name.upper()}_URL", f"{self.url}/{name}")

    def respond(self, request):
        if request.path.split("/")[1] in self.down:
            return Response(status=503)
        if request.path == "/crossref/works":
            return Response(json.dumps({"message": {"items": self.works}}))
        return self.replies.get(unquote(request.path), Response("Resource not found.", 404, "text/plain"))

    def asked(self, name):
        return [request for request in self.requests if request.path.startswith(f"/{name}")]

    def crossref(self, doi, title, authors=("Ada Example",), abstract=""):
        work = {
            "DOI": doi,
            "title": [title],
            "author": [dict(zip(("given", "family"), name.split(), strict=True)) for name in authors],
            "abstract": abstract and f"<jats:title>Abstract</jats:title><jats:p>{abstract}</jats:p>",
            "container-title": ["Invented Letters"],
            "issued": {"date-parts": [[2026, 5]]},
        }
        self.works.append(work)
        self._json(f"/crossref/works/{doi}", {"message": work})

    def offer(self, service, doi, url):
        path, reply = {
            "openalex": (f"works/doi:{doi}", {"best_oa_location": {"pdf_url": url}, "locations": []}),
            "unpaywall": (f"v2/{doi}", {"best_oa_location": {"url_for_pdf": url}}),
            "semanticscholar": (f"graph/v1/paper/DOI:{doi}", {"openAccessPdf": {"url": url}}),
        }[service]
        self._json(f"/{service}/{path}", reply)

    def file(self, name, content, content_type="application/pdf", under="openalex"):
        """Its URL, which by default lies under a base URL and so may be fetched."""
        self.replies[f"/{under}/{name}"] = Response(content, content_type=content_type)
        return f"{self.url}/{under}/{name}"

    def page(self, name, html):
        return self.file(name, html, "text/html", under="site")

    def repository(self, name, files):
        top = f"/github/repos/{name}"
        self._json(top, {"full_name": name, "default_branch": "main", "topics": ["agents"]})
        self._json(f"{top}/git/trees/main", {"tree": [{"path": path, "type": "blob"} for path in files]})
        for path, text in files.items():
            place = "readme" if path == "README.md" else f"contents/{path}"
            self._json(f"{top}/{place}", {"content": base64.b64encode(text.encode()).decode()})

    def _json(self, path, reply):
        self.replies[path] = Response(json.dumps(reply))


def article(title="Why Kettles Sing", head=""):
    prose = "A kettle sings because small bubbles of steam collapse in the cooler water above them. " * 4
    return (
        f"<html><head><title>{title}</title><meta name='author' content='Ada Example'>{head}</head><body>"
        f"<nav><a href='/'>Home</a> <a href='/shop'>Subscribe now</a></nav><article><h1>{title}</h1><p>{prose}</p>"
        "<h2>Trials</h2><p>We found that a thick base lowers the noise by 12% compared with a thin base.</p>"
        "</article></body></html>"
    )
