import pytest

from tests.support.models import AnthropicServer
from tests.support.wiki import broken_links, edit


def one_true_and_one_false(_reply, passages):
    number, text = next(iter(passages.items()))
    return {"tldr": [{"cites": [number], "text": text}, {"cites": [number], "text": "Waymark reaches 99% accuracy."}]}


@pytest.fixture
def claude(monkeypatch):
    with AnthropicServer(alter=one_true_and_one_false) as server:
        yield server.use(monkeypatch)


def test_a_models_answer_keeps_only_sentences_that_pass(demo, claude):
    before = demo.files("vault")
    found = demo.workspace.query("episodic memory")

    (sentence,) = found.sentences
    assert (found.answer, found.answered_by) == (sentence.evidence[0].text, claude.bodies[0]["model"])
    assert "Left out: 1 sentence that failed the check." in found.notes
    assert demo.files("vault") == before


def test_a_model_that_finds_no_answer_gives_null_and_one_that_fails_leaves_the_quotation(demo, claude):
    claude.alter = lambda *_: {"tldr": []}
    assert demo.workspace.query("episodic memory").answer is None
    claude.faults = [claude.error(401)]
    assert demo.workspace.query("Waymark").answered_by == "quotation"


def test_no_model_is_asked_when_the_wiki_has_no_answer_or_the_budget_is_zero(demo, claude):
    demo.workspace.query("colorectal cancer")
    assert demo.workspace.query("episodic memory", max_cost=0).answered_by == "quotation"
    assert claude.requests == []


def test_a_saved_answer_links_to_its_evidence_and_never_overwrites(demo):
    saved = [demo.workspace.query("episodic memory", save=True).saved for _ in range(2)]
    assert saved == [f"wiki/questions/2026-06-09-episodic-memory{end}.md" for end in ("", "-2")]
    assert "|¶]]" in (demo.vault / saved[0]).read_text()
    assert (broken_links(demo.vault), demo.workspace.doctor().findings) == ([], [])


def test_an_unanswered_question_is_open_until_the_reader_ticks_it(demo):
    page, questions = demo.workspace.query("Do otters dream?", save=True).saved, demo.vault / "wiki/open-questions.md"
    assert "Do otters dream?" in questions.read_text()
    edit(demo.vault / page, "answered: false", "answered: true")
    demo.workspace.build()
    assert "Do otters dream?" not in questions.read_text()
