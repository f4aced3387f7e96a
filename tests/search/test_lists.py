import json
import re

import pytest

from tests.support.models import AnthropicServer
from tests.support.wiki import broken_links


@pytest.fixture
def library(wiki):
    texts = {
        "Alder": "We test on QuayQA with 8xA100 cards.",
        "Birch": "| Model | QuayQA |\n|---|---|\n| Small | 41.5 |\n| Large | 52.0 |",
        "Cedar": "## Method\n\nTides rise.\n\n## Related work\n\nOthers test on QuayQA (Marn, 2020).",
        "Damson": "We use TIDE and an A100. We decode with beam search.",
        "Elm": "We watch the tide by the beam of a torch, and search on QQA.",
    }
    wiki.workspace.ingest([wiki.file(f"{name}.md", f"# {name}\n\n{text}\n") for name, text in texts.items()])
    return wiki


def titles(results):
    return sorted(result.title for result in results)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which papers report results on QuayQA?", ["Alder", "Birch"]),
        ("which of my papers use quayqa", ["Alder", "Birch"]),
        ("Which papers mention QuayQA?", ["Alder", "Birch", "Cedar"]),
        ("Which papers ran on A100 GPUs?", ["Alder", "Damson"]),
        ("Which papers use both QuayQA and A100?", ["Alder"]),
        ("Which papers use QuayQA or TIDE?", ["Alder", "Birch", "Damson"]),
        ("List the papers that decode with beam search", ["Damson"]),
        ("Which papers study otters?", []),
        ("Which papers ???", []),
    ],
)
def test_a_list_has_the_papers_that_hold_its_subject(library, question, expected):
    found = library.workspace.query(question)
    assert (found.is_list, titles(found.results), found.answer is None) == (True, expected, not expected)


def test_each_paper_has_its_evidence_and_a_mere_mention_is_set_apart(library):
    found = library.workspace.query("QuayQA", whole_list=True, save=True)
    assert {sentence.text for sentence in found.sentences} == {
        "We test on QuayQA with 8xA100 cards.",
        "Model | QuayQA\nSmall | 41.5",
    }
    assert titles(found.in_passing) == ["Cedar"]
    assert (library.vault / found.saved).read_text().count("|¶]]") == 2
    assert broken_links(library.vault) == []
    assert re.search(r"only to mention it:\n +Cedar", library.run("query", "--list", "QuayQA").stdout)


def test_a_list_is_not_cut_at_ten_unless_a_limit_is_given(wiki):
    wiki.workspace.ingest([wiki.file(f"{n}.md", f"# Gauge {n}\n\nWe use QuayQA {n} times.\n") for n in range(12)])
    assert len(json.loads(wiki.run("query", "Which papers use QuayQA?", "--json").stdout)["results"]) == 12
    cut = wiki.workspace.query("Which papers use QuayQA?", limit=5)
    assert (len(cut.results), cut.total, "7 more sources" in cut.notes[-1]) == (5, 12, True)


def test_papers_that_cite_one_are_found_by_their_bibliographies(demo):
    entry = demo.entry("waymark")
    found = demo.workspace.query(f"Which papers cite {entry['title']}?")
    assert found.results
    assert all(result.id != entry["id"] and result.passages[0].link for result in found.results)


def test_a_model_judges_each_paper_and_may_search_for_another_name(library, monkeypatch):
    def judge(_reply, passages):
        fitting = [{"cites": [n], "text": text} for n, text in passages.items() if text.startswith("We ")]
        return {"tldr": fitting, "more": [{"line": 0, "words": "QQA"}]}

    with AnthropicServer(alter=judge) as server:
        claude = server.use(monkeypatch)
        found = library.workspace.query("Which papers test on QuayQA?")
    assert (titles(found.results), titles(found.in_passing)) == (["Alder", "Elm"], ["Birch", "Cedar"])
    assert (len(claude.writes), len(claude.checks)) == (2, 1)


def test_a_private_paper_stays_on_the_list_and_is_not_shown_to_a_remote_model(library, monkeypatch):
    library.workspace.ingest([library.file("Fir.md", "# Fir\n\nWe secretly use QuayQA.\n")], private=True)
    with AnthropicServer(alter=lambda *_: {"tldr": []}) as server:
        claude = server.use(monkeypatch)
        found = library.workspace.query("Which papers test on QuayQA?")
    assert titles(found.results) == ["Fir"]
    assert claude.prompts
    assert not any("secretly" in prompt for prompt in claude.prompts)
