import pytest

from researchwiki.commands.query.model_answer import MORE_ROUNDS
from tests.support.models import AnthropicServer

GAUGE = """# Floatline

## Abstract

Floatline is a tide gauge. We compare its drift with that of other gauges, and give its sampling rate.

## Results

Table 1: Drift in millimetres after a year.

| Gauge | Winter | Summer |
|---|---|---|
{rows}
| Radar | 0.4 | 0.9 |

## Appendix

Floatline kept a sampling rate of 12 Hz in each of the harbours that we visited.

## Costs

Each unit came to 900 euros.

{others}
"""


@pytest.fixture
def gauge(wiki):
    rows = "\n".join(f"| Prototype number {n} | 3.{n} | 4.{n} |" for n in range(40))
    others = "\n\n".join(f"Harbour{n} has a mooring{n}." for n in range(10))
    wiki.workspace.ingest([wiki.file("gauge.md", GAUGE.format(rows=rows, others=others))])
    return wiki


@pytest.fixture
def claude(gauge, monkeypatch):
    with AnthropicServer() as server:
        yield server.use(monkeypatch)


def test_a_summary_that_holds_the_words_and_not_the_fact_does_not_end_the_reading(gauge):
    found = gauge.workspace.query("What is the sampling rate of Floatline?")
    assert ("12 Hz" in found.answer, found.layers_read[-1]) == (True, "full")
    assert "may not be the answer" in gauge.run("query", "What is the sampling rate of Floatline?").stdout


def test_a_row_answers_under_its_header_and_is_found_by_its_caption(gauge):
    lines = gauge.workspace.query("How much drift did the radar have in winter?").answer.split("\n")
    assert (lines[0], "Radar | 0.4 | 0.9" in lines, len(lines) < 30) == ("Gauge | Winter | Summer", True, True)


@pytest.mark.parametrize(("sentences", "is_whole"), [(12, True), (30, False)])
def test_a_short_paragraph_answers_whole_and_a_long_one_in_part(wiki, sentences, is_whole):
    between = " ".join(f"Harbour number {n} was visited twice in the spring." for n in range(sentences))
    text = (
        f"# Floatline\n\nA gauge.\n\n## Upkeep\n\nWe chose how often to clean the float. {between} We chose weekly.\n"
    )
    wiki.workspace.ingest([wiki.file("gauge.md", text)])
    answer = wiki.workspace.query("How often is the float cleaned?").answer
    assert (answer.startswith("We chose how often"), answer.endswith("weekly.")) == (True, is_whole)


def test_a_paper_that_never_names_the_thing_asked_about_is_no_answer(gauge):
    found = gauge.workspace.query("What is the sampling rate of the Wavecrest gauge?")
    assert (found.answer, found.notes[-1]) == (None, "The nearest source never names Wavecrest.")


def test_a_reranked_query_finds_the_fact(gauge, reranker_model):
    gauge.configure(search={"reranker_model": reranker_model})
    found = gauge.workspace.query("What is the sampling rate of Floatline?")
    assert "12 Hz" in found.answer
    assert not any("reranked" in note for note in found.notes)


def test_a_model_gets_the_passages_that_it_asks_for(gauge, claude):
    def reply(_reply, passages):
        priced = [{"cites": [n], "text": "A unit costs 900 euros."} for n, text in passages.items() if "euros" in text]
        return {"tldr": priced, "more": [] if priced else [{"line": 1, "words": "euros"}]}

    claude.alter = reply
    found = gauge.workspace.query("What is the price of the Floatline gauge?")
    assert (found.answer, len(claude.writes), len(claude.checks)) == ("A unit costs 900 euros.", 2, 1)
    assert found.sentences[0].evidence[0].text == "Each unit came to 900 euros."


def test_a_model_cannot_ask_for_more_for_ever(gauge, claude):
    claude.alter = lambda *_: {"tldr": [], "more": [{"line": 0, "words": f"mooring{len(claude.requests)}"}]}
    assert gauge.workspace.query("What is the price of the Floatline gauge?").answer is None
    assert len(claude.requests) == 1 + MORE_ROUNDS


@pytest.mark.parametrize(("verdict", "is_said"), [("supported", True), ("unsupported", False)])
def test_a_false_premise_is_called_so_only_with_a_correction_that_passes(gauge, claude, verdict, is_said):
    def reply(_reply, passages):
        cites = [n for n, text in passages.items() if "12 Hz" in text]
        return {"false_premise": True, "tldr": [{"cites": cites, "text": "Floatline samples at 12 Hz."}]}

    claude.alter, claude.judge = reply, lambda _text: (verdict, "")
    shown = gauge.run("query", "Why is the sampling rate of Floatline 50 Hz?").stdout
    assert ("assumes something" in shown, "samples at 12 Hz" in shown) == (is_said, is_said)
