import json

import pytest

from researchwiki.build.writing import writing
from tests.support.agents import answer_all
from tests.support.claims import retract
from tests.support.linking import add, save_paper
from tests.support.models import REFUSAL, AnthropicServer, OllamaServer, critics_reply, is_check, numbered_passages
from tests.support.wiki import edit

PAGE = "wiki/concepts/Beam search.md"
EXPORTED = "explanations/concept--beamsearch.json"


def a_point_for_each_paper(_reply, passages):
    uses = {number: text for number, text in passages.items() if " uses " in text}
    points = [{"cites": [number], "label": "Intervene", "text": text} for number, text in uses.items()]
    return {"tldr": [], "approaches": points, "themes": [points[0] | {"reading": [*reversed(uses), 999]}]}


def one_true_and_one_false(_reply, passages):
    number = next(number for number, text in passages.items() if text.startswith("Alder uses"))
    return {"tldr": [{"cites": [number], "text": text} for text in (passages[number], "Alder reaches 99% accuracy.")]}


@pytest.fixture
def claude(wiki, monkeypatch):
    with writing(wiki.root) as stores:
        save_paper(stores, "alder", ["beam search"])
        save_paper(stores, "birch", ["beam search", "dropout"])
        for name in ("quiet", "still"):  # enough sources for upkeep, but too few public ones for an overview
            save_paper(stores, name, private=True)
    add(wiki, "hush", "beam search|HUSHBS", "dropout", private=True)
    with AnthropicServer(alter=one_true_and_one_false) as server:
        yield server.use(monkeypatch)


@pytest.mark.parametrize(
    ("subject", "path"), [("beam search", "wiki/concepts/Beam search.md"), ("--synthesis", "wiki/synthesis.md")]
)
def test_checked_prose_is_shown_until_a_source_that_it_rests_on_goes(wiki, claude, subject, path):
    page = wiki.vault / path
    for _ in range(2):
        result = wiki.run("concept", "explain", subject)

    assert (result.exit_code, len(claude.writes)) == (0, 1)
    assert "hush" not in claude.prompts[0].lower()
    assert "held back: Alder reaches 99%" in result.output
    assert "---\nAlder uses beam search. ([[Alder" in page.read_text()
    assert "99%" not in page.read_text()

    add(wiki, "cedar", "beam search")
    assert "This explanation is 1 paper behind." in page.read_text()
    wiki.run("remove", "alder")
    assert "Written by" not in page.read_text()
    assert wiki.files("records/explanations") == {}


def test_no_call_is_made_past_the_budget_in_a_dry_run_or_for_private_sources(wiki, claude):
    assert wiki.run("concept", "explain", "beam search", "--max-cost", "0").exit_code == 1
    assert "would cost about" in wiki.run("concept", "explain", "beam search", "--dry-run").output
    assert "Private sources" in wiki.run("concept", "explain", "dropout").output
    assert claude.requests == []


@pytest.fixture
def explained(wiki, claude):
    claude.alter = a_point_for_each_paper
    assert wiki.run("upkeep").exit_code == 0
    return wiki.vault / PAGE


def exported_texts(wiki):
    return [sentence["text"] for sentence in wiki.exported(EXPORTED)["sentences"]]


def test_upkeep_writes_a_page_once_and_again_when_a_paper_comes(wiki, claude, explained):
    assert "### Approaches\n- **Intervene.** Alder uses beam search. ([[Alder" in explained.read_text()
    (evidence,) = wiki.exported(EXPORTED)["sentences"][0]["evidence"]
    assert (evidence["source"], evidence["quote"]) == ("alder", "Alder uses beam search.")
    wiki.run("upkeep")
    assert (len(claude.writes), len(claude.checks)) == (1, 1)

    add(wiki, "cedar", "beam search", day=1)
    assert [each["behind"] for each in wiki.exported("index.json")["explanations"]] == [1]
    assert "Beam search (explanation, 1 paper behind)" in wiki.run("upkeep", "--dry-run").output
    wiki.run("upkeep")
    assert "**Intervene.** Cedar uses" in explained.read_text()
    assert "behind" not in explained.read_text()


@pytest.mark.parametrize("undo", [lambda wiki, name: wiki.run("remove", name), retract])
def test_only_the_sentences_on_a_removed_or_retracted_source_go(wiki, claude, undo):
    add(wiki, "cedar", "beam search")
    claude.alter = a_point_for_each_paper
    wiki.run("upkeep")
    undo(wiki, "alder")

    assert "**Intervene.** Alder" not in (wiki.vault / PAGE).read_text()
    assert exported_texts(wiki) == ["Birch uses beam search and dropout.", "Cedar uses beam search."]
    assert b"Alder" not in b"".join(path.read_bytes() for path in (wiki.root / "records/explanations").iterdir())
    wiki.run("upkeep")
    assert (len(claude.writes), "Alder" in claude.writes[-1]) == (2, False)


def test_a_source_made_private_is_withheld_from_the_export_alone(wiki, claude):
    add(wiki, "cedar", "beam search")
    claude.alter = a_point_for_each_paper
    wiki.run("upkeep")
    edit(wiki.root / "index.yaml", "- id: alder\n", "- id: alder\n  private: true\n")
    wiki.workspace.build()

    assert "**Intervene.** Alder" in (wiki.vault / PAGE).read_text()
    assert exported_texts(wiki) == ["Birch uses beam search and dropout.", "Cedar uses beam search."]


def test_what_a_local_model_wrote_after_reading_a_private_source_is_not_exported(wiki, claude, monkeypatch):
    with OllamaServer(alter=one_true_and_one_false) as ollama:
        ollama.use(monkeypatch)
        wiki.run("concept", "explain", "beam search", "--writer", "ollama")
    assert "Hush" in ollama.writes[0]
    assert "Written by" in (wiki.vault / PAGE).read_text()
    assert wiki.exported("index.json")["explanations"] == []


def test_the_overview_has_themes_with_a_reading_order(wiki, claude):
    for day, name in enumerate(("cedar", "dogwood", "elm"), 1):
        add(wiki, name, "beam search", day=day)
    overview = wiki.vault / "wiki/overview.md"
    assert "  - Read: [[" in overview.read_text()
    claude.alter = lambda *given: {"themes": a_point_for_each_paper(*given)["themes"]}
    wiki.run("concept", "explain", "--overview")
    wiki.run("remove", "cedar")

    theme = overview.read_text().partition("### Intervene\n")[2].partition("###")[0]
    order = theme.partition("**Read in this order:** ")[2].partition("\n")[0]
    assert [link.split()[0] for link in order.split(" → ")] == ["[[Elm", "[[Dogwood", "[[Birch", "[[Alder"]


def test_a_refusal_is_not_asked_again_until_a_paper_comes(wiki, claude):
    claude.faults = [REFUSAL]
    assert "was not brought up to date" in wiki.run("upkeep").output
    assert json.loads(wiki.run("upkeep", "--json").stdout)["chores"] == []
    add(wiki, "cedar", "beam search", day=1)
    wiki.run("upkeep")
    assert "Written by" in (wiki.vault / PAGE).read_text()


def test_an_agent_writes_and_checks_it_in_two_rounds(wiki, claude):
    def reply(task):
        if is_check(task["prompt"]):
            return critics_reply(task["prompt"])
        points = a_point_for_each_paper(None, numbered_passages(task["prompt"]))
        return {name: points.get(name, []) for name in task["schema"]["properties"]}

    codes = []
    for _ in range(3):
        codes.append(wiki.run("upkeep", "--writer", "agent").exit_code)
        answer_all(wiki, reply)
    assert codes == [3, 3, 0]
    assert "Written by agent from 2 papers. Code checked" in (wiki.vault / PAGE).read_text()


def test_the_page_that_the_reader_rated_comes_first(wiki, claude):
    add(wiki, "cedar", "beam search", "dropout")
    wiki.configure(upkeep={"tokens": 20_000})

    def planned():
        return [chore["name"] for chore in json.loads(wiki.run("upkeep", "--dry-run", "--json").stdout)["chores"]]

    assert planned() == ["Beam search"]
    edit(wiki.vault / "wiki/concepts/Dropout.md", "kind:", "rating: 5\nkind:")
    wiki.workspace.build()
    assert planned() == ["Dropout"]
