import json
import re

import pytest

from tests.support.agents import answer_all
from tests.support.models import critics_reply, numbered_passages, reply_to

NOTE = """# Lantern

Lantern is a web agent that checks each click before making it. It solves 71.4% of the tasks in TrailBench.
Its planner is frozen in all of the runs.

| Method | Accuracy | Accuracy with hints |
|---|---|---|
| Lantern | 71.4 | 75.0 |
| Plain retry | 58.9 | 60.2 |
"""
WHAT = "Lantern checks each click first."
DRAFTS = {
    "ada": {"tldr": [WHAT, "Lantern beats Zorblax."], "architecture": ["The planner is frozen."], "column": 2},
    "bo": {"tldr": ["Lantern looks before it clicks."], "architecture": ["The planner is trained."], "column": 3},
}


def member(task, *, refused):
    if task["kind"] == "check":
        return critics_reply(
            task["prompt"], lambda s: ("unsupported" if any(r in s for r in refused) else "supported", "")
        )
    if task["kind"] == "chair":
        assert not re.search("Zorblax|agent/", task["prompt"])
        listed = {text: int(number) for number, text in re.findall(r"^(\d+)\. .*?\): (.*)$", task["prompt"], re.M)}
        first = {"number": listed[WHAT], "same": [listed["Lantern looks before it clicks."]], "rivals": []}
        second = {"number": listed["The planner is trained."], "same": [], "rivals": [listed["The planner is frozen."]]}
        return {"keep": [first, second]}
    said, line = DRAFTS[task["model"]], next(n for n, t in numbered_passages(task["prompt"]).items() if " | " in t)
    row = {"cites": [2], "dataset": "TrailBench", "metric": "accuracy", "model": "", "split": "unstated", "setting": ""}
    row |= {"better": "higher", "rows": [{"cell": f"{line}:{said['column']}", "method": "Lantern", "origin": "own"}]}
    return reply_to(task) | {
        "tldr": [{"cites": [1], "text": text} for text in said["tldr"]],
        "impact": [],
        "architecture": [{"cites": [3], "label": "", "text": text} for text in said["architecture"]],
        "results": [row],
    }


def convene(wiki, writers, refused=()):
    wiki.configure(time_zone="UTC", council={"writers": writers, "chair": "agent/cy"})
    assert wiki.run("ingest", wiki.file("lantern.md", NOTE)).exit_code == 3
    rounds = [answer_all(wiki, lambda task: member(task, refused=refused)) for _ in range(4)]
    assert rounds == [["write", "write"], ["chair"], ["check"], []]
    (record,) = wiki.files("records/written").values()
    return json.loads(record)


@pytest.mark.parametrize("writers", [["agent/ada", "agent/bo"], "agent/bo, agent/ada"])
def test_evidence_settles_rivals_in_any_order_and_the_record_keeps_who_agreed(wiki, writers):
    record = convene(wiki, writers, refused=("trained", "75.0"))

    assert [(claim["text"], claim["proposed_by"], claim["agreed_by"]) for claim in record["claims"]] == [
        (WHAT, "agent/ada", ["agent/bo"]),
        ("The planner is frozen.", "agent/ada", []),
    ]
    assert [(result["value"], result["proposed_by"]) for result in record["results"]] == [("71.4", "agent/ada")]
    assert "a council of agent/ada, agent/bo from the full text, and merged by cy" in wiki.page("lantern").read_text()


def test_rivals_that_evidence_does_not_settle_wait_for_the_reader(wiki):
    record = convene(wiki, ["agent/ada", "agent/bo"])
    assert ([claim["text"] for claim in record["claims"]], record["results"]) == ([WHAT], [])
    rivals = [item for item in wiki.workspace.review().items if "rival" in "".join(item.reasons)]
    assert [item.kind for item in rivals] == ["architecture", "architecture", "result", "result"]

    assert (
        wiki.run("review", "accept", *(i.id for i in rivals if "75.0" in i.text or "frozen" in i.text)).exit_code == 0
    )

    assert [result["value"] for result in wiki.exported("sources/lantern.json")["results"]] == ["75.0"]
    assert "The planner is frozen." in wiki.page("lantern").read_text()


@pytest.mark.parametrize("writers", [["claude"], ["agent", "agent"], ["agent", "gpt"]])
def test_a_council_needs_several_known_writers(wiki, writers):
    wiki.configure(council={"writers": writers})
    assert "'council.writers" in wiki.run("status").stderr
