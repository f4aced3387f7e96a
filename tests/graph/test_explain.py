import pytest

from tests.support.linking import add
from tests.support.models import AnthropicServer


def one_true_and_one_false(_reply, passages):
    number = next(number for number, text in passages.items() if text.startswith("Alder uses"))
    return {"tldr": [{"cites": [number], "text": text} for text in (passages[number], "Alder reaches 99% accuracy.")]}


@pytest.fixture
def claude(wiki, monkeypatch):
    add(wiki, "alder", "beam search")
    add(wiki, "birch", "beam search", "dropout")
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
    assert "### In short\n- Alder uses beam search. ([[Alder" in page.read_text()
    assert "99%" not in page.read_text()

    add(wiki, "cedar", "beam search")
    assert "### In short" in page.read_text()
    wiki.run("remove", "alder")
    assert "### In short" not in page.read_text()
    assert wiki.files("records/explanations") == {}


def test_no_call_is_made_past_the_budget_in_a_dry_run_or_for_private_sources(wiki, claude):
    assert wiki.run("concept", "explain", "beam search", "--max-cost", "0").exit_code == 1
    assert "would cost about" in wiki.run("concept", "explain", "beam search", "--dry-run").output
    assert "Private sources" in wiki.run("concept", "explain", "dropout").output
    assert claude.requests == []
