"""The feed learns from what the reader does in Obsidian."""

import json

import pytest

from tests.support.arxiv import ArxivServer
from tests.support.wiki import edit, paper_pdf

SUBJECTS = {
    "grasp": "Tactile sensors help a robot gripper grasp soft objects without slip.",
    "proof": "A theorem prover searches for lemmas and closes formal proofs in algebra.",
    "speech": "Acoustic models transcribe noisy speech recorded by distant microphones.",
    "climate": "Rainfall forecasts improve with ocean temperature readings from buoys.",
}
LATER = "2026-06-09T12:00Z"


@pytest.fixture
def arxiv(monkeypatch):
    with ArxivServer() as server:
        server.use(monkeypatch)
        yield server


def announce(arxiv, number, subject, **fields):
    title = f"Study {number} of {subject}"
    fields = {"title": title, "abstract": SUBJECTS[subject], "pdf": paper_pdf(f"Study{number}", title=title), **fields}
    arxiv.add(f"2606.{number:05}", **fields)


def watch(wiki, **watchlist):
    (wiki.root / "config/watchlist.json").write_text(json.dumps(watchlist))


def next_days_picks(wiki, arxiv, monkeypatch):
    for number, subject in enumerate(SUBJECTS, 101):
        announce(arxiv, number, subject, submitted=LATER)
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    return {pick.title.split()[-1]: pick for pick in wiki.workspace.ingest(dry_run=True).plan.picks}


@pytest.fixture
def picked(wiki, arxiv):
    """Two papers that the feed took for a keyword, which the reader then dropped."""
    announce(arxiv, 1, "grasp")
    announce(arxiv, 2, "proof")
    watch(wiki, keywords=["study"])
    wiki.workspace.ingest()
    watch(wiki)
    return wiki


def test_our_own_picks_teach_nothing(picked, arxiv, monkeypatch):
    assert next_days_picks(picked, arxiv, monkeypatch) == {}


def test_a_rating_brings_a_paper_with_no_keyword_and_says_why(picked, arxiv, monkeypatch):
    edit(picked.page("grasp"), "rating:", "rating: 5")
    picks = next_days_picks(picked, arxiv, monkeypatch)
    assert list(picks) == ["grasp"]
    assert picks["grasp"].why[0].startswith("its likeness to 1 paper you rated highly (")


@pytest.mark.parametrize("dislike", ["rating", "remove", "delete"])
def test_a_dislike_moves_a_paper_down_and_not_out(picked, arxiv, monkeypatch, dislike):
    if dislike == "rating":
        edit(picked.page("proof"), "rating:", "rating: 1")
    elif dislike == "remove":
        picked.workspace.remove(picked.entry("proof")["id"])
    else:
        picked.page("proof").unlink()
    watch(picked, keywords=["study"])
    assert list(next_days_picks(picked, arxiv, monkeypatch))[3:] == ["proof"]


def test_an_imported_library_is_a_warm_start(wiki, arxiv, monkeypatch):
    watch(wiki)
    entry = (
        f"@article{{a, title={{Hearing well}}, author={{Ada Example}}, year=2020, abstract={{{SUBJECTS['speech']}}}}}"
    )
    wiki.workspace.ingest(wiki.file("zotero.bib", entry))
    assert next_days_picks(wiki, arxiv, monkeypatch).keys() & SUBJECTS == {"speech"}


def test_a_paragraph_is_a_warm_start_that_the_model_reads_for_meaning(wiki, arxiv, monkeypatch, embedding_model):
    wiki.configure(search={"embedding_model": embedding_model})
    watch(wiki, interests="Predicting the weather and precipitation.")
    assert list(next_days_picks(wiki, arxiv, monkeypatch)) == ["climate"]


def test_a_private_source_teaches_nothing(wiki, arxiv, monkeypatch):
    watch(wiki)
    announce(arxiv, 1, "grasp")
    wiki.workspace.ingest("2606.00001", private=True)
    assert next_days_picks(wiki, arxiv, monkeypatch) == {}


def test_a_watched_author_comes_before_an_otherwise_equal_paper(wiki, arxiv):
    watch(wiki, interests=SUBJECTS["grasp"], authors=["Cy Watched"])
    for number, author in enumerate(["Bo Sample", "Cy Watched", "Di Other"], 1):
        announce(arxiv, number, "grasp", authors=(author,))
    assert wiki.workspace.ingest(top=1, dry_run=True).plan.picks[0].arxiv_id == "2606.00002"


@pytest.mark.parametrize("exclusion", ["Tactile sensor", "cs.RO", "Bo Sample"])
def test_an_exclusion_beats_any_score(wiki, arxiv, exclusion):
    watch(wiki, keywords=["study"], authors=["Bo Sample"], exclude=[exclusion])
    announce(arxiv, 1, "grasp", authors=("Bo Sample",), categories=("cs.AI", "cs.RO"))
    announce(arxiv, 2, "proof")
    assert [source.arxiv_id for source in wiki.workspace.ingest().added] == ["2606.00002"]
    assert "Your exclusions left out 1 paper" in (wiki.vault / "wiki/daily/Papers 2026-06-09.md").read_text()


def test_near_copies_do_not_fill_the_day(wiki, arxiv):
    watch(wiki, keywords=["study", "tactile"])
    for number in (1, 2, 3):
        announce(arxiv, number, "grasp", abstract=" ".join(SUBJECTS.values()))
    announce(arxiv, 4, "proof")
    titles = [pick.title for pick in wiki.workspace.ingest(top=2, dry_run=True).plan.picks]
    assert [title.split()[-1] for title in titles] == ["grasp", "proof"]
