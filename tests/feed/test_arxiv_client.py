import re
from datetime import UTC, datetime

import pytest

from researchwiki.domain.identifiers import ArxivId
from researchwiki.errors import ConfigError, PaperNotFound, SourceUnavailable, UnreadableFile
from researchwiki.feed.arxiv_client import ArxivClient
from tests.support.arxiv import error_feed, feed
from tests.support.corpus import corpus_path
from tests.support.feed import impatient
from tests.support.loopback import Response

PAPER = ArxivId("2606.00001")


@pytest.fixture
def client(server):
    return ArxivClient(impatient(megabytes=1))


def test_lookup_gives_clean_metadata(server, client):
    server.add(PAPER.id, title="Q&A\n  <agents>", version=2, affiliation="A Lab", doi="10.1000/ABC 10.1000/second")
    paper = client.lookup([PAPER])[PAPER]
    assert (paper.title, paper.arxiv_version, paper.doi) == ("Q&A <agents>", 2, "10.1000/abc")
    assert (paper.affiliations, paper.published_date) == (("A Lab",), "2026-06-08")


def test_lookup_keeps_versions_apart_and_leaves_out_unknown_ids(server, client):
    server.add(PAPER.id, title="First")
    server.add(PAPER.id, title="Second", version=2)
    server.add("hep-th/9901001", title="Old")
    wanted = [ArxivId(PAPER.id, 1), PAPER, ArxivId(PAPER.id, 9), ArxivId("hep-th/9901001"), ArxivId("2606.99999")]
    titles = {str(id): paper.title for id, paper in client.lookup(wanted).items()}
    assert titles == {"2606.00001v1": "First", "2606.00001": "Second", "hep-th/9901001": "Old"}
    assert len(server.requests) == 1


def test_one_malformed_id_does_not_fail_the_others(server, client):
    server.add(PAPER.id)
    assert list(client.lookup([ArxivId("2699.00001"), PAPER])) == [PAPER]


def test_many_ids_are_asked_for_in_batches(server, client):
    wanted = [ArxivId(server.add(f"2606.{number:05}").id) for number in range(250)]
    assert len(client.lookup(wanted)) == 250
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "fault",
    [
        Response(""),
        Response("<html/>"),
        feed(total=1),
        error_feed("overloaded", 500),
        error_feed("busy"),
        Response("Bad request", 400),
    ],
)
def test_garbage_is_never_read_as_an_unknown_paper(server, client, fault):
    server.fail(fault, times=None)
    with pytest.raises(SourceUnavailable):
        client.lookup([PAPER])


def test_wrongly_empty_page_is_asked_for_again(server, client):
    server.add(PAPER.id)
    server.fail(feed(total=1))
    assert PAPER in client.lookup([PAPER])


def test_server_that_does_not_page_is_an_error(server, client):
    server.fail(feed([server.add(PAPER.id)], total=5), times=None)
    with pytest.raises(SourceUnavailable, match="same page"):
        list(client.listing("cat:cs.AI", datetime(2026, 6, 1, tzinfo=UTC), datetime(2026, 6, 9, tzinfo=UTC)))


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Response("<html>", 404), PaperNotFound),
        (Response("<html>", 500), SourceUnavailable),
        (Response("<html>Preparing the PDF</html>"), SourceUnavailable),
        (Response(b"%PDF-" + bytes(1_000_000)), UnreadableFile),
    ],
)
def test_failed_download_says_why_and_spares_the_next(server, client, fault, error):
    server.add("2606.00002", pdf=b"%PDF-1.7")
    server.fail(fault, path=f"/pdf/{PAPER}", times=None)
    with pytest.raises(error):
        client.download(PAPER)
    assert client.download(ArxivId("2606.00002", 1)) == b"%PDF-1.7"


@pytest.mark.parametrize(("url", "delay"), [("", 3), ("https://export.arxiv.org/", 3), ("http://localhost:1", 0.5)])
def test_only_a_mirror_gets_a_shorter_delay(monkeypatch, url, delay):
    monkeypatch.setenv("RESEARCHWIKI_ARXIV_URL", url)
    monkeypatch.setenv("RESEARCHWIKI_ARXIV_DELAY", "0.5")
    assert ArxivClient(impatient()).delay == delay


@pytest.mark.parametrize(("name", "value"), [("URL", "localhost:80"), ("DELAY", "fast"), ("DELAY", "-1")])
def test_wrong_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"RESEARCHWIKI_ARXIV_{name}", value)
    with pytest.raises(ConfigError, match=f"RESEARCHWIKI_ARXIV_{name}"):
        ArxivClient(impatient())


def test_every_recorded_reply_is_read_whole(server, client):
    replies = [path for path in corpus_path("arxiv-api").glob("atom-*/*.xml") if "id_abc" not in path.name]
    assert len(replies) > 15
    for path in replies:
        server.fail(Response(path.read_bytes()))
        papers = client.most_relevant("all:anything", 1)
        recorded = re.findall(r"<id>http://arxiv.org/abs/(.+?)</id>", path.read_text())
        assert [f"{paper.arxiv_id}v{paper.arxiv_version}" for paper in papers] == recorded
        assert all(paper.title and paper.abstract and paper.authors and paper.categories for paper in papers)


def test_recorded_error_for_a_malformed_id_means_unknown(server, client):
    server.fail(Response(corpus_path("arxiv-api/atom-new/id_abc_s0_m100.xml").read_bytes(), 400))
    assert client.lookup([ArxivId("abc")]) == {}
