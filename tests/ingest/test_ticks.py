import pytest

from tests.support.wiki import edit, paper_pdf

DIGEST = "wiki/daily/Papers 2026-06-09.md"


@pytest.fixture
def ticked(wiki, arxiv):
    wiki.run("ingest", "--top", 1)
    edit(wiki.vault / DIGEST, "- [ ]", "- [x]")
    return wiki


def test_a_ticked_runner_up_comes_in_once_as_the_readers_choice(ticked, arxiv):
    (added,) = ticked.workspace.ingest(top=1).added
    assert ticked.entry(added.id)["relevance_score"] == 1.0
    assert (ticked.workspace.ingest(top=1).added, len(arxiv.downloads)) == ([], 2)


def test_a_tick_is_seen_on_a_moved_page_with_no_cache(ticked, monkeypatch, tmp_path):
    (ticked.vault / DIGEST).rename(ticked.vault / "Today.md")
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "other cache"))
    assert len(ticked.workspace.ingest(top=1).added) == 1


def test_an_old_tick_does_not_bring_back_what_was_removed(ticked):
    ticked.workspace.remove(ticked.workspace.ingest(top=1).added[0].id)
    assert ticked.workspace.ingest(top=1).added == []


def test_a_task_that_only_mentions_a_paper_is_no_order(wiki, arxiv):
    wiki.run("ingest")
    edit(wiki.vault / DIGEST, "### Read first", "- [x] Skip [this](https://arxiv.org/abs/2606.00003)\n\n### Read first")
    assert wiki.workspace.ingest().added == []


def test_a_ticked_wanted_work_comes_in(wiki, arxiv):
    cited = ("Cy Prior. Counting knots with care. arXiv preprint arXiv:2606.00003, 2026.",)
    wiki.workspace.ingest(wiki.file(f"{name}.pdf", paper_pdf(name, references=cited)) for name in ("Ash", "Birch"))
    edit(wiki.vault / "wiki/Wanted papers.md", "- [ ]", "- [x]")
    assert [source.arxiv_id for source in wiki.workspace.ingest(top=0).added] == ["2606.00003"]
