"""New versions, withdrawals, retractions, and mornings on which the query API is throttled."""

import json

import pytest

from researchwiki.feed.daily_listing import read_listing
from researchwiki.ingest.recheck import new_versions as versions
from tests.support.corpus import corpus_path
from tests.support.loopback import Response
from tests.support.services import Services
from tests.support.wiki import broken_links, edit, paper_pdf

LANTERN = {"title": "Lantern: A Careful Web Agent", "abstract": "We propose Lantern, a web agent."}
LISTING = """<rss xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<pubDate>Tue, 09 Jun 2026 00:00:00 -0400</pubDate><item><title>Lantern: A Careful Web Agent</title>
<guid>oai:arXiv.org:2606.00001v1</guid><description>arXiv:2606.00001v1 Abstract: A web agent.</description>
<category>cs.AI</category><arxiv:announce_type>new</arxiv:announce_type><dc:creator>Ada Example</dc:creator>
</item></channel></rss>"""


@pytest.fixture
def morning(wiki, monkeypatch):
    def run(day, **options):
        monkeypatch.setenv("RESEARCHWIKI_NOW", f"2026-06-{day:02}T12:00:00Z")
        return wiki.workspace.ingest(**options)

    return run


@pytest.fixture
def services(monkeypatch):
    with Services() as server:
        server.use(monkeypatch)
        yield server


def test_a_new_version_shows_what_changed_and_old_links_keep_working(wiki, arxiv, morning):
    morning(9)
    old_link = wiki.exported(f"sources/{wiki.entry('lantern')['id']}.json")["claims"][0]["evidence"][0]["link"]
    edit(wiki.page("lantern"), "### TL;DR", "Mine.\n\n### TL;DR")
    arxiv.add("2606.00001", version=2, pdf=paper_pdf("Lantern", score="66.2", stamp="2606.00001v2"), **LANTERN)

    assert [source.arxiv_id for source in morning(10).updated] == ["2606.00001"]
    page, digest = wiki.page("lantern").read_text(), (wiki.vault / "wiki/daily/Papers 2026-06-10.md").read_text()
    assert (wiki.entry("lantern")["arxiv_version"], "Mine." in page) == (2, True)
    assert all("71.4% → **66.2%**" in text for text in (page, digest))
    assert (wiki.vault / old_link.partition("#")[0]).exists()
    assert (broken_links(wiki.vault), morning(11).updated, len(arxiv.downloads)) == ([], [], 3)


def test_a_version_with_the_same_words_is_not_paid_for_again(wiki, arxiv, claude, morning):
    morning(9)
    arxiv.add("2606.00001", version=2, pdf=paper_pdf("Lantern", stamp="2606.00001v2"), **LANTERN)
    assert (morning(10).model_calls, wiki.entry("lantern")["arxiv_version"]) == (0, 2)
    assert wiki.workspace.doctor().findings == []


def test_a_withdrawal_is_marked_and_the_page_stays(wiki, arxiv, morning):
    morning(9)
    arxiv.add("2606.00001", version=2, comment="This paper has been withdrawn by the authors", **LANTERN)
    morning(10)
    assert wiki.entry("lantern")["state"] == "withdrawn"
    assert all(words in wiki.page("lantern").read_text() for words in ("Withdrawn from arXiv", "71.4%"))


def test_a_preprint_is_linked_to_its_journal_version_and_that_to_its_retraction(wiki, arxiv, services, morning):
    morning(9)
    arxiv.papers["2606.00001", 1].doi = "10.1234/lantern"
    morning(10)
    assert "https://doi.org/10.1234/lantern" in wiki.page("lantern").read_text()

    notice = {"type": "retraction", "DOI": "10.1234/notice", "updated": {"date-parts": [[2026, 6, 10]]}}
    services.works.append({"DOI": "10.1234/LANTERN", "updated-by": [notice, notice]})
    morning(11)
    assert (wiki.entry("lantern")["state"], morning(12).updated) == ("retracted", [])
    assert "Retracted (2026-06-10)" in wiki.page("lantern").read_text()


def test_a_recorded_retraction_is_seen_as_the_paper_arrives(wiki, services):
    work = json.loads(corpus_path("other-api/crossref/work_retracted_trimmed.json").read_bytes())["message"]
    services.crossref(work["DOI"].lower(), "A paper", abstract="It says a thing that was not so.")
    services.works[:] = [work]
    wiki.workspace.ingest(work["DOI"])
    assert wiki.index["sources"][0]["state"] == "retracted"


def test_the_rota_is_bounded_and_reaches_every_paper(wiki, arxiv, morning, monkeypatch):
    morning(9)
    wiki.workspace.ingest("2606.00003")
    monkeypatch.setattr(versions, "PAPERS_A_DAY", 2)
    monkeypatch.setattr(versions, "RECENT_PAPERS", 1)
    arxiv.requests.clear()
    for day in (10, 10, 11):
        morning(day)
    turns = [sorted(query["id_list"].split(",")) for query in arxiv.queries if query.get("id_list")]
    assert turns == [["2606.00001", "2606.00003"], ["2606.00002", "2606.00003"]]


def test_the_listing_stands_in_for_a_throttled_api_and_the_next_run_makes_up_the_rest(wiki, arxiv, morning):
    arxiv.fail(Response(status=429), path="/api", times=None)
    arxiv.listing = LISTING
    report, digest = morning(9), wiki.vault / "wiki/daily/Papers 2026-06-09.md"
    assert ([source.arxiv_id for source in report.added], report.exit_code) == (["2606.00001"], 3)
    assert "Not covered yet" in digest.read_text()
    assert "Not covered yet: the announcement of 2026-06-08" in wiki.run("status").stdout

    arxiv.recover()
    assert [source.arxiv_id for source in morning(9).added] == ["2606.00002"]
    assert "Not covered" not in digest.read_text() + wiki.run("status").stdout


def test_recorded_listings_are_read():
    full, empty = (
        read_listing(corpus_path(f"arxiv-api/rss/rss2_cs.MA_{name}.xml").read_bytes())
        for name in ("2025-01-06", "2026-08-16_empty_weekend")
    )
    assert (str(full.day), empty.papers) == ("2025-01-05", [])
    assert all(paper.title and paper.authors and "Abstract:" not in paper.abstract for paper in full.papers)
    assert len(full.papers) > 2
