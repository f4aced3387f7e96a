import json
import shutil

import pytest

from tests.support.loopback import Response
from tests.support.models import KEY
from tests.support.wiki import HEADINGS, broken_links, paper_pdf


def test_the_daily_run_compiles_the_papers_that_score(wiki, arxiv, claude):
    result = wiki.run("ingest")

    assert result.exit_code == 0
    assert "obsidian://open?path=" in result.stdout
    assert sorted(arxiv.downloads) == ["2606.00001v1", "2606.00002v1"]
    assert (len(claude.writes), len(claude.checks)) == (2, 2)
    entry = wiki.entry("lantern")
    assert (entry["original_path"], entry["arxiv_id"], entry["state"]) == (
        "arxiv://2606.00001",
        "2606.00001",
        "written",
    )
    assert 0 < entry["relevance_score"] < 1
    page = wiki.page("lantern").read_text()
    assert [line for line in page.splitlines() if line in HEADINGS] == HEADINGS
    assert "[p1](https://arxiv.org/pdf/2606.00001v1#page=1)" in page
    assert "web agent" in page.partition("Picked for")[2]
    assert not list(wiki.vault.rglob("*.pdf"))
    assert "2 added from 3 announced" in (wiki.vault / "wiki/daily/Papers 2026-06-09.md").read_text()
    assert broken_links(wiki.vault) == []
    assert sorted(row["step"] for row in wiki.audit) == ["check", "check", "parse", "parse", "rank", "write", "write"]
    assert not any(KEY.encode() in content for content in wiki.files().values())


@pytest.mark.parametrize("later", ["2026-06-09T15:00:00Z", "2026-06-10T12:00:00Z"])
def test_a_repeat_run_downloads_asks_and_changes_nothing(wiki, arxiv, claude, monkeypatch, later):
    wiki.run("ingest")
    before = wiki.files("vault"), wiki.files("export"), wiki.index
    monkeypatch.setenv("RESEARCHWIKI_NOW", later)

    result = wiki.run("ingest")

    assert (result.exit_code, len(arxiv.downloads), len(claude.requests)) == (0, 2, 4)
    assert "Nothing new" in result.stdout
    assert (wiki.files("vault"), wiki.files("export"), wiki.index) == before


def test_build_makes_the_same_pages_with_no_wiki_cache_or_full_text(wiki, arxiv, claude, monkeypatch, tmp_path):
    wiki.run("ingest")
    before, index, requests = wiki.files("vault/wiki"), wiki.index, len(arxiv.requests)
    for folder in ("vault/wiki", "vault/raw", "records/originals", "records/documents"):
        shutil.rmtree(wiki.root / folder)
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "other cache"))
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2027-01-01T00:00:00Z")

    assert wiki.run("build").exit_code == 0
    assert (wiki.files("vault/wiki"), wiki.index) == (before, index)
    assert (len(arxiv.requests), len(claude.requests)) == (requests, 4)


def test_a_dry_run_shows_the_plan_and_writes_nothing(wiki, arxiv, claude):
    before = wiki.files()

    plan = json.loads(wiki.run("ingest", "--dry-run", "--json").stdout)["plan"]

    assert sorted(pick["arxiv_id"] for pick in plan["picks"]) == ["2606.00001", "2606.00002"]
    assert "vault/wiki/sources/Lantern - A Careful Web Agent.md" in plan["files"]
    assert plan["estimated_cost_usd"] > 0
    assert (wiki.files(), arxiv.downloads, claude.requests) == (before, [], [])


@pytest.mark.parametrize("reply", [Response(status=503), Response(status=429), Response("<html>", 200, "text/html")])
def test_an_outage_is_never_no_new_papers(wiki, arxiv, reply):
    arxiv.fail(reply, times=None)
    result = wiki.run("ingest")
    assert result.exit_code == 1
    assert "Nothing new" not in result.stdout
    assert "hint:" in result.stdout
    assert "did not finish" in (wiki.vault / "index.md").read_text()

    arxiv.recover()
    assert wiki.run("ingest").exit_code == 0
    assert wiki.index["total_sources"] == 2
    assert "did not finish" not in (wiki.vault / "index.md").read_text()


def test_a_missing_pdf_gives_a_page_from_the_abstract_and_a_retry_the_next_day(wiki, arxiv, monkeypatch):
    arxiv.fail(Response("<html>Not yet</html>", 200, "text/html"), path="/pdf/2606.00001")
    assert wiki.run("ingest").exit_code == 3
    assert (wiki.entry("lantern")["state"], wiki.entry("marrow")["state"]) == ("needs_attention", "written")
    assert "Abstract only" in wiki.page("lantern").read_text()
    assert "checks each click" in wiki.entry("lantern")["summary"]

    assert wiki.run("ingest").exit_code == 0
    assert arxiv.downloads.count("2606.00001v1") == 1

    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    assert wiki.run("ingest").exit_code == 0
    assert wiki.entry("lantern")["state"] == "written"
    assert "Abstract only" not in wiki.page("lantern").read_text()
    assert "71.4%" in wiki.page("lantern").read_text()
    assert broken_links(wiki.vault) == []


def test_an_id_its_url_and_its_file_are_one_source(wiki, arxiv):
    file = wiki.file("download.pdf", paper_pdf("Lantern", stamp="2606.00001v1"))

    assert wiki.run("ingest", file).exit_code == 0
    assert wiki.run("ingest", "2606.00001", "https://arxiv.org/pdf/2606.00001v1.pdf").exit_code == 0

    assert [(e["arxiv_id"], e["relevance_score"]) for e in wiki.index["sources"]] == [("2606.00001", 1.0)]
    assert arxiv.downloads == []
    assert ".pdf#page=1|p1]]" in wiki.page("lantern").read_text()


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_the_newest_version_is_shown_whichever_came_first(wiki, order):
    for version in order:
        pdf = paper_pdf(score=f"7{version}.5", stamp=f"2606.00001v{version}")
        wiki.workspace.ingest(wiki.file(f"copy {version}.pdf", pdf))

    assert [entry["arxiv_version"] for entry in wiki.index["sources"]] == [2]
    assert "72.5%" in wiki.page("lantern").read_text()
    assert "solves 71.5%" not in wiki.page("lantern").read_text()


def test_one_bad_source_does_not_stop_the_others(wiki, arxiv):
    result = wiki.run("ingest", "2606.00001", "2606.09999", wiki.file("empty.pdf", b""), "no-such-file.pdf")

    assert result.exit_code == 3
    assert all(name in result.stdout for name in ("2606.09999", "empty.pdf", "no-such-file.pdf"))
    assert wiki.index["total_sources"] == 1
    assert not any(str(wiki.root.parent).encode() in content for content in wiki.files().values())


def test_a_search_takes_papers_that_the_watchlist_does_not_know(wiki, arxiv):
    report = wiki.workspace.ingest(query="knots")
    assert [source.arxiv_id for source in report.added] == ["2606.00003"]
