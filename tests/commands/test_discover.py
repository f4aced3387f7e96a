import json

import pytest

from researchwiki.cli.commands import discover
from tests.support.loopback import Response
from tests.support.wiki import paper_pdf

CITED = ("Cy Prior. Counting knots with care. arXiv preprint arXiv:2606.00004, 2026.",)


@pytest.fixture(autouse=True)
def cited(arxiv):
    arxiv.papers["2606.00001", 1].pdf = paper_pdf("Lantern", references=CITED)
    arxiv.add("2606.00004", title="Browsing", abstract="Agents on the webs click with care.", pdf=paper_pdf("Browse"))


def found(wiki, *options):
    return json.loads(wiki.run("discover", "web agent", "--json", *options).stdout)


def test_the_plan_comes_first_and_nothing_is_added_without_a_yes(wiki):
    before, output = wiki.files(), wiki.run("discover", "web agent").stdout
    assert output.index("Plan") < output.index("Cost:") < output.index("Lantern") < output.index("Nothing was added")
    assert wiki.files() == before


def test_a_yes_adds_what_the_wiki_lacks(wiki):
    wiki.workspace.ingest("2606.00001")
    report = found(wiki, "--yes")
    assert report["skipped"] == ["2606.00001"]
    assert {source["arxiv_id"] for source in report["ingest"]["added"]} == {"2606.00002", "2606.00004"}


def test_citations_are_followed(wiki):
    why = {paper["arxiv_id"]: paper["why"] for paper in found(wiki)["candidates"]}
    assert "being cited by Lantern" in why["2606.00004"]


@pytest.mark.parametrize(("depth", "rounds"), [("fast", [3]), ("light", [3, 2]), ("deep", [3, 3, 3])])
def test_a_model_chooses_the_later_searches_of_each_depth(wiki, claude, depth, rounds):
    claude.alter = lambda *_: {"queries": [f"ti:click{len(claude.requests)} {word}" for word in ("ash", "elm", "oak")]}
    report = found(wiki, "--depth", depth)
    assert (report["search"]["rounds"], len(report["queries"]), len(claude.requests)) == (
        rounds,
        sum(rounds),
        len(rounds),
    )
    assert report["queries"][:2] == ["web agent", "click1 ash"]


def test_an_outage_is_reported(wiki, arxiv):
    arxiv.fail(Response(status=503), times=None)
    assert wiki.run("discover", "web agent").exit_code == 1


@pytest.mark.parametrize(("answer", "taken"), [("Y", "abcd"), ("", ""), ("1, 3 - 4", "acd"), ("9\n2", "b")])
def test_the_answer_may_name_some_candidates(monkeypatch, answer, taken):
    answers = iter(answer.split("\n"))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: next(answers))
    assert discover._ask(list("abcd")) == list(taken)
