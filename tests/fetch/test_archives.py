"""HAL, CORE and archive.org in the search for an open copy."""

import json
from urllib.parse import unquote

import pytest

from researchwiki.domain.source import Metadata, Source
from researchwiki.fetch import archives
from researchwiki.fetch.tools import Tools
from researchwiki.settings.load import load_settings
from tests.support.corpus import corpus_path
from tests.support.loopback import Loopback, Response
from tests.support.wiki import paper_pdf

DOI, TITLE = "10.1234/lantern", "Lantern: A Careful Web Agent"
NAMES = {"hal": "HAL", "core": "CORE", "archive": "archive.org"}
SEARCHES = {"hal": "/search/", "core": "/v3/search/works/", "archive": "/advancedsearch.php"}


class Archive(Loopback):
    """One of the three. It answers every search with all of its `hits`, a page at a time."""

    def __init__(self, name):
        super().__init__()
        self.name, self.hits, self.paths, self.fault = name, [], {}, None

    def add(self, title=TITLE, doi=DOI, pdf=None, item=None, file=None, **fields):
        key = f"item{len(self.hits)}"
        path = f"/download/{key}/a b.pdf"
        self.paths[path] = Response(pdf or paper_pdf(), content_type="application/pdf")
        files = [{"name": "a.txt"}, {"name": "a b.pdf", "format": "Text PDF", **(file or {})}]
        self.paths[f"/metadata/{key}"] = Response(json.dumps({"files": files, **(item or {})}))
        link, author = self.url + path, "Example, Ada"
        hit = {
            "hal": {"title_s": [title], "authFullName_s": ["Ada Example"], "doiId_s": doi, "fileMain_s": link},
            "core": {"title": title, "authors": [{"name": author}], "doi": doi, "downloadUrl": link},
            "archive": {"identifier": key, "title": title, "creator": author, "external-identifier": f"urn:doi:{doi}"},
        }[self.name]
        self.hits.append(hit | fields)

    def page(self, hits):
        total = len(self.hits)
        solr = {"response": {"numFound": total, "docs": hits}}
        return Response(json.dumps({"totalHits": total, "results": hits} if self.name == "core" else solr))

    def respond(self, request):
        if self.fault:
            return self.fault
        if request.path != SEARCHES[self.name]:
            return self.paths.get(unquote(request.path), Response(status=404))
        query = request.query
        size = int(query.get("rows") or query["limit"])
        start = (int(query["page"]) - 1) * size if "page" in query else int(query.get("start") or query["offset"])
        return self.page(self.hits[start : start + size])

    @property
    def queries(self):
        return [request.query["q"] for request in self.requests if "q" in request.query]

    @property
    def downloads(self):
        return [request for request in self.requests if request.path.startswith("/download")]


@pytest.fixture(params=NAMES)
def archive(request, services, arxiv, monkeypatch):
    services.crossref(DOI, TITLE)
    with Archive(request.param) as server:
        monkeypatch.setenv(f"RESEARCHWIKI_{server.name.upper()}_URL", server.url)
        monkeypatch.setenv("RESEARCHWIKI_CORE_KEY", "sesame")
        yield server


def only(*names):
    return pytest.mark.parametrize("archive", names, indirect=True)


def stored(wiki):
    (path,) = (wiki.root / "records" / "sources").rglob("*.json")
    return Source.model_validate_json(path.read_bytes())


def test_each_failure_is_named_and_the_next_run_finds_the_copy_on_a_second_page(wiki, archive, monkeypatch):
    for number in range(25):
        archive.add(f"Another Paper {number}", f"10.1234/other{number}")
    archive.add()
    name, variable = NAMES[archive.name], f"RESEARCHWIKI_{archive.name.upper()}_URL"
    with Loopback() as off:
        monkeypatch.setenv(variable, off.url)
    assert f"{name} could not be reached" in wiki.workspace.ingest([DOI]).problems[0].message
    monkeypatch.setenv(variable, archive.url)
    for fault, said in [
        (Response(status=401), "did not accept the key" if name == "CORE" else "answered HTTP 401"),
        (Response(status=429), "is limiting requests"),
        (archive.page([]), "sent an empty page"),
        (Response('{"resp', headers={"Content-Length": "500"}), "sent a broken or cut-off reply"),
        (Response('{"error": "bad query"}'), "sent a reply of an unknown form"),
    ]:
        archive.fault = fault
        (problem,) = wiki.workspace.ingest([DOI]).problems
        assert f"{name} {said}" in problem.message and "tried again the next day" in problem.hint
    archive.fault = None
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    wiki.workspace.ingest(top=0)
    source = stored(wiki)
    assert (source.state, source.has_full_text, source.attempts[-1].service) == ("written", True, name)
    assert len(archive.downloads) == 1 and "authorization" not in archive.downloads[0].headers


def test_no_hit_is_no_outage_and_a_wrong_file_is_refused(wiki, archive):
    assert wiki.workspace.ingest([DOI]).problems[0].message == "No open copy was found."
    assert stored(wiki).retry is None
    archive.add(pdf=paper_pdf("Compass"))
    assert "Page 1 does not show" in wiki.workspace.ingest([DOI]).problems[0].message
    assert not stored(wiki).has_full_text


def test_a_work_with_no_doi_is_found_by_a_title_that_stays_one_phrase(wiki, archive, services):
    services.works.clear()
    archive.add(doi=None)
    entry = '@article{a, title={Lantern: "A Careful" (Web) Agent*}, author={Example, Ada}}'
    assert wiki.run("ingest", wiki.file("a.bib", entry)).exit_code == 0
    assert ':"Lantern A Careful Web Agent"' in archive.queries[0]


def test_the_title_of_a_private_work_is_not_sent(wiki, archive):
    wiki.workspace.ingest([DOI], private=True)
    assert [DOI in query and "Careful" not in query for query in archive.queries] == [True]


@pytest.mark.parametrize(
    ("archive", "closed"),
    [
        ("hal", {"openAccess_bool": False}),
        ("archive", {"item": {"is_dark": True}}),
        ("archive", {"item": {"metadata": {"access-restricted-item": "true"}}}),
        ("archive", {"file": {"private": "true"}}),
        ("archive", {"file": {"format": "ACS Encrypted PDF"}}),
    ],
    indirect=["archive"],
)
def test_a_file_that_is_not_offered_openly_is_not_asked_for(wiki, archive, closed):
    archive.add(**closed)
    wiki.workspace.ingest([DOI])
    assert archive.queries and not archive.downloads


@only("archive")
def test_scholar_leads_to_its_stored_copy(wiki, archive):
    archive.paths["/web/a.pdf"] = Response(paper_pdf())
    archive.paths["/api/fatcat/v2/release/lookup/fulltext"] = Response(status=302, headers={"Location": "/web/a.pdf"})
    assert wiki.run("ingest", DOI).exit_code == 0
    assert archive.requests[-2].query == {"id_type": "doi", "id_value": DOI}


@only("core")
def test_a_missing_key_is_named_though_another_service_failed_first(wiki, archive, services, monkeypatch):
    wiki.workspace.ingest([DOI])
    assert archive.requests[0].headers["authorization"] == "Bearer sesame"
    monkeypatch.delenv("RESEARCHWIKI_CORE_KEY")
    services.down.add("openalex")
    archive.fault = Response(status=401)
    (problem,) = wiki.workspace.ingest([DOI]).problems
    assert "CORE needs a key" in problem.message and "Set RESEARCHWIKI_CORE_KEY" in problem.hint


def test_recorded_replies_are_understood(wiki, archive):
    def recorded(name):
        return Response(corpus_path(f"other-api/{name}.json").read_bytes())

    tools = Tools(load_settings(wiki.root), None)
    if archive.name == "hal":
        archive.fault = recorded("hal/search")
        title = "Attention mechanism, transformers, BERT, and GPT: tutorial and survey"
        _, links = archives.hal(Metadata(title=title, authors=("A. Ghodsi",)), tools)
        assert links == ("https://hal.science/hal-04637647/document",)
        work, links = archives.hal(Metadata(doi="10.1007/978-3-031-03948-5_7"), tools)
        assert (work.published_date, links) == ("2022", ("https://inria.hal.science/hal-04178712/document",))
    elif archive.name == "core":
        archive.fault = recorded("core/search_trimmed")
        work, links = archives.core(Metadata(doi="10.1109/icassp.2019.8683483"), tools)
        assert (work.authors[0], links) == ("Seokhyun Byun", ("http://arxiv.org/abs/1904.10788",))
    else:
        archive.page = lambda _: recorded("archive-org/advancedsearch")
        archive.paths["/metadata/A-11464"] = recorded("archive-org/metadata_trimmed")
        _, links = archives.archive_org(Metadata(title="A-11464", authors=("NASA Ames Research Center",)), tools)
        assert (links, archive.requests[-1].path) == ((), "/metadata/A-11464")
