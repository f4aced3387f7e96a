import json
import re
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki.clock import Clock
from researchwiki.domain.draft import Authorship, DraftQuestion, DraftResult, DraftStatement, DraftTerm, Statistics
from researchwiki.domain.record import Record
from researchwiki.llm.mending import json_in
from researchwiki.verify.publish import publish
from researchwiki.write.model.cells import cell_at
from researchwiki.write.model.reply import read_reply
from researchwiki.write.model.reply_schema import MOST, REPLY_SCHEMA
from tests.support.model_bench import short_paper
from tests.support.models import faithful_reply

BY = Authorship(writer="claude", model="m")
AGREED = SimpleNamespace(supported=True, correction="")
TLDR = '{"tldr": [{"cites": [1], "text": "Tides matter."}]}'


def read_text(text):
    return read_reply(json_in(text, REPLY_SCHEMA), BY, short_paper())


def read(**reply):
    return read_text(json.dumps(reply))


def test_a_reply_in_the_released_schema_fills_every_part_of_a_draft():
    row = {"method": "A", "dataset": "B", "metric": "F1", "value": "7", "setting": "0-shot", "baseline": "C"}
    row |= {"baseline_value": "6", "own": False, "cites": [3]}
    term = {"cites": [4], "name": "tide table", "kind": "dataset", "aliases": ["TT"], "defined": True}
    statement = {"cites": [2, 1], "text": "No gain.", "qualifiers": ["may"], "statistics": {"n": "40", "p": "0.4"}}
    draft = read(
        impact=[statement | {"flags": ["null_result", "cited_work", "interpretation"]}],
        results=[row],
        terms=[term],
        questions=[{"cites": [5], "text": "Storms are open."}],
    )
    flagged = {"kind": "interpretation", "null_result": True, "repeats_cited_work": True}
    assert draft.statements == (DraftStatement(heading="impact", **statement, **flagged),)
    assert draft.statements[0].statistics == Statistics(n="40", p="0.4")
    assert (draft.results, draft.terms) == ((DraftResult(**row),), (DraftTerm(**term),))
    assert draft.questions == (DraftQuestion(cites=(5,), text="Storms are open."),)


def test_slips_of_form_are_mended():
    draft = read(
        Risk={
            "Cites": "[4], 7",
            "label": "**Limit:**",
            "text": "- **Limit:** storms\nare untested [4].",
            "flags": "Null Result",
        },
        results=[{"cites": [2.0], "method": "A", "value": 0.5, "baseline": "N/A"}, {"method": "no value"}, None],
        terms=[{"cites": 1, "name": "PortBench", "kind": "Benchmark"}, {"name": "tide", "kind": "thing"}],
    )
    (risk,) = draft.statements
    assert (risk.label, risk.text, risk.cites, risk.null_result) == ("Limit", "storms are untested.", (4, 7), True)
    assert draft.results == (DraftResult(method="A", dataset="", metric="", value="0.5", cites=(2,)),)
    assert [term.kind for term in draft.terms] == ["dataset", "concept"]


@pytest.mark.parametrize("text", ["Scores lie in [0, 1].", "It takes 2**8 to 2**9 steps.", "- 5% on average"])
def test_mending_leaves_numbers_alone(text):
    assert read(tldr=[{"cites": [1], "text": text}]).statements[0].text == text


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{TLDR}\n```",
        f"<think>{{hm}}</think>{TLDR}",
        f"Here it is: {TLDR}",
        f"Hm, {{x}}.</think>{TLDR}",
        f"<think>Use {{braces}}. {TLDR}",
        f'{{"tldr": []}}</think>{TLDR}',
        f"{TLDR}</think>",
        TLDR.replace("]}", "],}"),
    ],
)
def test_json_is_found_inside_what_a_model_wraps_it_in(text):
    assert [statement.text for statement in read_text(text).statements] == ["Tides matter."]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I would rather not.",
        "[1]",
        '{"answer": 1}',
        TLDR[:-9],
        TLDR[:-2],
        TLDR[:-1] + ', "risk": [{"cites": [2], "te',
        '{"tldr":' + "[" * 9999 + "}",
    ],
)
def test_what_is_no_reply_is_a_plain_error(text):
    with pytest.raises(ValueError, match="none of the page's parts"):
        read_text(text)


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ('the "best" one, by far', 'the "best" one, by far'),
        (r"$\alpha \times \beta = \frac{\nu}{\rho}$", r"$\alpha \times \beta = \frac{\nu}{\rho}$"),
        (r"3\times faster, 5\% less", r"3\times faster, 5\% less"),
        (r"risk \\(r_t\\) rises", "risk $r_t$ rises"),
        ("it ends with a </think> token", "it ends with a </think> token"),
        (r"two\nlines", "two lines"),
    ],
)
def test_a_stray_quote_or_a_lone_backslash_costs_nothing(written, read_as):
    draft = read_text(f'{{"tldr": [{{"cites": [1], "text": "{written}"}}, {{"cites": [2], "text": "Next."}}]}}')
    assert [statement.text for statement in draft.statements] == [read_as, "Next."]


def test_a_repair_that_would_lose_part_of_the_reply_is_no_repair():
    reply = json.dumps(
        faithful_reply({n: f"Line {n} says that it cannot work on a 5 inch screen." for n in range(1, 9)})
    )
    for place in re.finditer(" inch", reply):
        mended = json_in(f'{reply[: place.start()]}"{reply[place.end() :]}', REPLY_SCHEMA)
        assert not mended or json.dumps(mended).count("cites") == reply.count("cites")


def test_code_copies_a_results_value_from_the_cell_that_it_points_at():
    row = {"cites": [2], "method": "Tidewatch (ours)", "dataset": "PortBench", "metric": "accuracy", "better": "Higher"}
    pointers = ("6:2", "6:1", "6:9", "2:1", "99:2", "")
    rows = [row | {"cell": cell, "baseline": "Moving average", "baseline_cell": "7:2"} for cell in pointers]
    first, *astray = read(results=rows).results
    assert (first.method, first.value, first.baseline_value) == ("Tidewatch", "81.5%", "64.0%")
    assert (first.cites, first.column, first.lower_is_better) == ((6, 7, 2), 1, False)
    assert [result.value for result in astray] == [""] * 4


@pytest.mark.parametrize(("cell", "value"), [("82.3^a", "82.3"), ("38.4s/it", "38.4s/it"), ("3/4", ""), ("10^6", "")])
def test_a_cell_may_have_a_footnotes_letter_or_a_rate_for_its_unit(cell, value):
    paper = SimpleNamespace(passages=[SimpleNamespace(cells=("Tidewatch", cell))])
    assert cell_at("1:2", paper).value == value


def test_a_comparisons_rows_reach_the_record_with_their_conditions():
    rows = [
        {"cell": "6:2", "method": "Tidewatch", "origin": "own"},
        {"cell": "7:2", "method": "Moving average", "origin": "copied"},
    ]
    comparison = {"cites": [1, 2, 3, 4, 5, 8, 9], "dataset": "PortBench", "metric": "accuracy", "model": "Tidewatch"}
    draft = read(results=[comparison | {"split": "test", "setting": "closed-book", "better": "higher", "rows": rows}])
    own, rival = draft.results
    assert (own.cites, own.baseline, own.baseline_value) == ((6, 7, 1, 2, 3, 4, 5, 8), "Moving average", "64.0%")

    draft = draft.replace(results=(own.replace(cites=(6, 7)), rival.replace(cites=(7,))))
    critic = SimpleNamespace(read=lambda asked: SimpleNamespace(by="m", opinions=[AGREED] * len(asked)))
    stored = Record.model_validate_json(publish(draft, short_paper(), Clock().now(), critic).model_dump_json())
    assert [(row.value, row.own, row.copied) for row in stored.results] == [
        ("81.5%", True, False),
        ("64.0%", False, True),
    ]
    assert {(row.model, row.setting, row.comparison) for row in stored.results} == {
        ("Tidewatch", "Tidewatch, test set, closed-book", 0)
    }


FIELDS = st.sampled_from(["cites", "text", "label", "flags", "statistics", "n", "value", "name", "kind", "aliases"])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELDS, inner, max_size=5),
    max_leaves=8,
)


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(list(MOST)), ANY_JSON, min_size=1, max_size=2))
def test_any_values_under_the_known_keys_give_a_draft(reply):
    draft = read(**reply)
    assert type(draft).model_validate_json(draft.model_dump_json()) == draft
