import json
import re

import pytest

from tests.support.agents import answer_all
from tests.support.models import AnthropicServer, reply_to
from tests.support.wiki import paper_pdf

ID = "lantern-a-careful-web-agent"
QUOTE = "Lantern solves 71.4% of the tasks in TrailBench, against 58.9% for plain retry."
LINES = [
    {"text": "Simply trying again falls well short, at 58.9%.", "quotes": [QUOTE], "true": True},
    {"text": "Lantern destroys 71.4% of the tasks in TrailBench.", "quotes": [QUOTE], "true": False},
    {"text": "Lantern solves 17.4% of the tasks.", "quotes": [QUOTE], "true": False},
    {"text": "With Otter-7B, Lantern solves 71.4% of the tasks.", "quotes": [QUOTE], "true": True, "source": ID},
]
CLEAN = "\n".join(map(json.dumps, LINES))


@pytest.fixture
def filled(wiki):
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    return wiki


def scored(wiki, content, *flags):
    result = wiki.run("eval", "statements", wiki.file("lines.jsonl", content), "--json", *flags)
    return result.exit_code, [(i["code"], i["critic"], i["published"]) for i in json.loads(result.stdout)["items"]]


def test_statements_are_scored_by_each_half_and_twins_are_judged_apart(filled, monkeypatch):
    with AnthropicServer() as claude:
        claude.use(monkeypatch)
        claude.judge = lambda statement: ("unsupported" if "destroys" in statement else "supported", "")
        found = scored(filled, CLEAN)
        shown = filled.run("eval", "statements", filled.file("lines.jsonl", CLEAN)).stdout

    assert found == (0, [(True, True, True), (True, False, False), (False, None, False), (True, True, True)])
    assert not [prompt for prompt in claude.checks if "destroys" in prompt and "falls well short" in prompt]
    assert (len(claude.checks), "false statements published: 0 of 2" in shown) == (3, True)


def test_with_no_model_the_word_rules_are_scored(filled):
    assert scored(filled, CLEAN)[1][:3] == [(True, None, False), (True, None, True), (False, None, False)]


def test_nothing_counts_as_published_while_the_critic_waits(filled):
    status, items = scored(filled, CLEAN, "--writer", "agent")
    assert (status, {item[1:] for item in items}) == (3, {(None, False)})
    answer_all(filled)
    assert scored(filled, CLEAN, "--writer", "agent")[1][0] == (True, True, True)


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + CLEAN.replace("\n", "\r\n\r\n")).encode(),
        CLEAN.encode("utf-16"),
        json.dumps(LINES, indent=1),
        CLEAN.replace('"true": true', '"True": "TRUE"').replace('"true": false', '"true": 0'),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_scores(filled, saved):
    assert scored(filled, saved) == scored(filled, CLEAN)


@pytest.mark.parametrize(
    ("line", "words"),
    [("{oops", "line 2: it is not JSON"), ('{"text": "A.", "quotes": []}', "line 2: 'true'"), ("7", "line 2")],
)
def test_a_bad_line_is_named(wiki, line, words):
    result = wiki.run("eval", "statements", wiki.file("lines.jsonl", f"{json.dumps(LINES[0])}\n{line}\n"))
    assert (result.exit_code, words in result.stderr) == (1, True)


def judge(task):
    if task["kind"] == "findings":
        assert "<statements>" not in task["prompt"]
        finding = {"cites": [1], "text": "It works.", "qualifier": "", "key": True, "null_result": False}
        null = {"text": "No gain on forms.", "key": False, "null_result": True}
        return {"findings": [finding, finding | {"qualifier": "on one benchmark"}, finding | null]}
    if task["kind"] != "grade":
        return reply_to(task)
    is_first = re.search(r"reading (\d)", task["prompt"])[1] == "1"
    marks = [{"number": n, "on_page": n < 3 or is_first, "qualifier_kept": True} for n in (3, 2, 1)]
    return {"findings": marks, "invented": []}


def test_pages_are_scored_with_repeats_and_fail_under_a_threshold(filled):
    command = ("eval", "pages", "--writer", "agent", "--json")
    for kinds in (["findings"], ["grade", "grade"]):
        assert filled.run(*command).exit_code == 3
        assert answer_all(filled, judge) == kinds

    result = filled.run(*command)

    report = json.loads(result.stdout)
    assert report["shares"] == {"recall": 1, "qualifiers": 1, "null_results": 0.5, "invention": 0}
    assert [shares["null_results"] for shares in report["repeats"]] == [1, 0]
    assert (result.exit_code, report["pages"][0]["missed"]) == (1, ["No gain on forms."])
    assert "failed: null_results is 50.0%" in filled.run(*command[:-1]).stdout
    filled.configure(time_zone="UTC", eval={"least_null_results": 0.5})
    assert filled.run(*command).exit_code == 0


def test_pages_need_a_judge(filled):
    assert filled.run("eval", "pages").exit_code == 2
