"""A paper from arXiv is read from its HTML where that is sound, and else as before."""

import pytest

from tests.support import latexml
from tests.support.arxiv import ArxivServer
from tests.support.corpus import corpus_path
from tests.support.loopback import Response
from tests.support.wiki import broken_links, paper_pdf

PDF = latexml.pdf()
EQUATION = rf"$${latexml.EQUATION} \tag{{1}}$$"


@pytest.fixture
def arxiv(monkeypatch):
    with ArxivServer() as server:
        server.use(monkeypatch)
        server.add("2606.00001", title=r"Tidemark: A $\beta$ Gauge", pdf=PDF, html=latexml.html())
        yield server


def snapshot(wiki):
    return (wiki.vault / wiki.entry("tidemark")["uri_full"]).read_text()


def cite_the_maths(reply, passages):
    numbers = [number for number, text in passages.items() if "forgets old" in text or text == EQUATION]
    said = r"The filter forgets old readings at a rate of \(3\times10^{-4}\) for each sample."
    return {**reply, "architecture": [{"cites": numbers, "label": "Filter", "text": said}]}


def test_maths_reaches_the_prompt_the_page_and_the_snapshot(wiki, arxiv, claude):
    claude.alter = cite_the_maths
    assert wiki.run("ingest", "2606.00001").exit_code == 0

    assert (arxiv.downloads, arxiv.pages) == (["2606.00001v1"], ["2606.00001v1"])
    assert EQUATION in claude.prompts[0]
    assert f"\n{EQUATION}\n" in snapshot(wiki)
    page = wiki.page("tidemark")
    assert r"at a rate of $3\times10^{-4}$ for each sample" in page.read_text()
    assert "#page=1" in page.read_text()
    assert (wiki.entry("tidemark")["title"], "\\" in page.name) == ("Tidemark: A β Gauge", False)
    assert broken_links(wiki.vault) == []
    assert wiki.workspace.doctor().findings == []


def test_parsing_again_needs_no_network_and_removing_leaves_nothing(wiki, arxiv):
    wiki.run("ingest", "2606.00001")
    before, asked = snapshot(wiki), len(arxiv.requests)

    assert wiki.run("rewrite", "--reparse").exit_code == 0
    assert (snapshot(wiki), len(arxiv.requests), EQUATION in before) == (before, asked, True)

    wiki.workspace.remove(["2606.00001"])
    assert wiki.files("records/originals") == {}


def test_evidence_moves_from_the_pdfs_text_to_the_htmls_with_no_model(wiki, arxiv, claude):
    wiki.configure(network={"arxiv_html": False})
    claude.alter = lambda reply, passages: {
        **reply,
        "architecture": [
            {"cites": [n], "label": "Filter", "text": "The filter forgets old readings for each sample."}
            for n, text in passages.items()
            if "forgets old" in text
        ],
    }
    wiki.run("ingest", "2606.00001")
    entry = wiki.entry("tidemark")
    before = wiki.exported(f"sources/{entry['id']}.json")["claims"]
    assert (arxiv.pages, wiki.run("rewrite", "--html").exit_code) == ([], 2)

    wiki.configure()
    assert wiki.run("rewrite", "--html").exit_code == 0

    after = wiki.exported(f"sources/{entry['id']}.json")["claims"]
    assert len(after) == len(before)
    assert "The filter forgets old readings for each sample." in [claim["text"] for claim in after]
    assert any(latexml.RATE in evidence["quote"] for claim in after for evidence in claim["evidence"])
    assert (len(claude.requests), EQUATION in snapshot(wiki)) == (2, True)
    assert (wiki.vault / entry["uri_full"]).exists()
    assert broken_links(wiki.vault) == []


@pytest.mark.parametrize(
    "reply",
    [
        Response(status=404),
        Response(status=403),
        Response(status=500),
        Response(status=503),
        Response("<html><body>Sign in</body></html>", content_type="text/html"),
        Response(latexml.html()[:900], content_type="text/html"),
        Response(b"ltx_document\0\xff" * 9, content_type="text/html"),
    ],
    ids=lambda reply: f"{reply.status}-{len(reply.body)}",
)
def test_without_a_sound_page_the_pdf_is_read_with_no_retry_and_no_failure(wiki, arxiv, reply):
    wiki.configure(network={"retries": 3})
    others = [f"2606.0000{number}" for number in range(2, 6)]
    for name, id in zip(("Lantern", "Beacon", "Candle", "Torch"), others, strict=True):
        arxiv.add(id, title=name, pdf=paper_pdf(name))
    arxiv.fail(reply, path="/html/", times=None)

    report = wiki.workspace.ingest(["2606.00001", *others])

    assert (len(report.added), report.problems) == (5, [])
    assert len(set(arxiv.pages)) == len(arxiv.pages) == (3 if reply.status == 503 else 5)
    assert latexml.CLOSING in snapshot(wiki)
    assert not any(name.endswith(".gz") for name in wiki.files("records/originals"))


def test_real_pages_that_are_not_the_paper_are_passed_over(wiki, arxiv):
    failed = sorted(corpus_path("arxiv-html/failed").iterdir())
    for number, path in enumerate(failed):
        arxiv.add(f"2606.0001{number}", title=f"Paper {number}", pdf=paper_pdf(f"Lamp{number}"), html=path.read_bytes())

    report = wiki.workspace.ingest([f"2606.0001{number}" for number in range(len(failed))])

    assert (len(report.added), report.problems) == (4, [])
    assert not any(name.endswith(".gz") for name in wiki.files("records/originals"))


def test_no_title_shows_tex_whatever_its_source(wiki):
    wiki.run("ingest", wiki.file("note.md", "# Tides in $\\sqrt{n}$ Time\n\nThe tide is high."))
    assert (wiki.entry("tides")["title"], wiki.page("tides").stem) == ("Tides in √(n) Time",) * 2
