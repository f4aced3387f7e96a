import json

import pytest

from tests.support.agents import answer_all
from tests.support.models import reply_to
from tests.support.wiki import edit, paper_pdf

ID = "lantern-a-careful-web-agent"


def waiting(wiki):
    return json.loads(wiki.run("tasks", "list", "--json").stdout)["tasks"]


def shown(wiki, task):
    return json.loads(wiki.run("tasks", "show", task["id"], "--json").stdout)


def answer(wiki, task, reply):
    return wiki.run("tasks", "answer", task["id"], wiki.file("reply.json", reply))


@pytest.fixture
def left(wiki):
    assert wiki.run("ingest", "--writer", "agent", wiki.file("lantern.pdf", paper_pdf())).exit_code == 3
    (task,) = waiting(wiki)
    return task


def test_a_write_answer_brings_its_check_and_that_one_the_page(wiki, left):
    assert (left["kind"], left["source"], wiki.workspace.status().waiting_tasks) == ("write", ID, 1)
    assert shown(wiki, left).keys() >= {"id", "kind", "system", "prompt", "schema"}

    assert answer(wiki, left, f"```json\n{json.dumps(reply_to(shown(wiki, left)))}\n```").exit_code == 3
    (check,) = waiting(wiki)
    assert (check["kind"], "waits for your agent" in wiki.page(ID).read_text()) == ("check", True)

    edit(wiki.root / "config/prompts.yaml", "system: |\n", "system: |\n    Be brief.\n")
    done = wiki.run("tasks", "answer", check["id"], input=json.dumps(reply_to(shown(wiki, check))))
    assert (done.exit_code, waiting(wiki), wiki.workspace.status().pending) == (0, [], 0)
    assert all(words in wiki.page(ID).read_text() for words in ("Written by your agent", "a second model call"))
    assert [row["step"] for row in wiki.audit] == ["parse", "write", "check"]
    assert wiki.workspace.doctor().findings == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda reply: "I could not.", "no whole JSON object"),
        (lambda reply: json.dumps({"tldr": reply["tldr"]}), "'problem' is a required property"),
        (lambda reply: json.dumps(reply | {"tldr": [{"cites": "one", "text": "A."}]}), "$.tldr[0].cites"),
        (lambda reply: json.dumps(reply | {"tldr": reply["tldr"] * 2}), "$.tldr: the list is too long"),
        (lambda reply: "", "empty"),
    ],
)
def test_a_reply_that_does_not_fit_is_refused_and_the_task_stays(wiki, left, change, words):
    result = answer(wiki, left, change(reply_to(shown(wiki, left))))

    assert (result.exit_code, waiting(wiki), wiki.files("records/replies")) == (1, [left], {})
    assert words in result.stderr


def test_running_again_leaves_the_same_task_and_another_writer_takes_it_away(wiki, left):
    assert wiki.run("rewrite", "--writer", "agent").exit_code == 3
    assert waiting(wiki) == [left]
    assert wiki.files("records/tasks")[".gitignore"].endswith(b"\n*\n")

    wiki.run("rewrite", "--writer", "extractive", ID)
    assert waiting(wiki) == []
    assert "No task with the id" in answer(wiki, left, "{}").stderr


def test_the_task_of_a_source_that_was_removed_or_made_private_is_not_shown(wiki, left):
    edit(wiki.root / "index.yaml", f"- id: {ID}\n", f"- id: {ID}\n  private: true\n")
    assert (waiting(wiki), wiki.run("tasks", "show", left["id"]).exit_code) == ([], 1)
    assert json.loads(wiki.run("status", "--json").stdout)["waiting_tasks"] == 0

    wiki.run("remove", ID, "--yes")
    assert list(wiki.files("records/tasks")) == [".gitignore"]


@pytest.mark.parametrize("local", [False, True])
def test_an_agent_gets_a_private_source_only_if_it_is_said_to_be_local(wiki, local):
    wiki.configure(time_zone="UTC", agent={"local": local})
    wiki.run("ingest", "--writer", "agent", "--private", wiki.file("lantern.pdf", paper_pdf()))
    assert len(waiting(wiki)) == local


def test_any_other_command_is_run_again_and_finds_its_replies(demo):
    question = ("query", "What success rate does Waymark reach on QuayBench?", "--writer", "agent", "--json")

    def sentences(task):
        if task["kind"] == "check":
            return reply_to(task)
        return {"tldr": [{"cites": each["cites"], "text": each["text"]} for each in reply_to(task)["tldr"]]}

    for kind in ("answer", "check"):
        result = demo.run(*question)
        assert (result.exit_code, json.loads(result.stdout)["answered_by"]) == (3, "quotation")
        assert answer_all(demo, sentences) == [kind]
    result = demo.run(*question)
    assert (result.exit_code, json.loads(result.stdout)["answered_by"]) == (0, "agent")


def test_misnumbered_verdicts_are_refused_and_the_task_stays(wiki, left):
    answer_all(wiki)
    (check,) = waiting(wiki)
    verdicts = [verdict | {"number": verdict["number"] - 1} for verdict in reply_to(shown(wiki, check))["verdicts"]]

    assert "each of the numbers 1 to" in answer(wiki, check, json.dumps({"verdicts": verdicts})).stderr
    assert waiting(wiki) == [check]


def test_the_cap_of_the_run_that_left_a_task_holds_when_it_is_answered(wiki, claude):
    wiki.configure(time_zone="UTC", tasks={"check": "claude"})
    wiki.run("ingest", "--writer", "agent", "--max-cost", "0", wiki.file("lantern.pdf", paper_pdf()))
    answer_all(wiki)
    assert (claude.requests, "word rules stood in" in wiki.page(ID).read_text()) == ([], True)


def test_tasks_that_nobody_wants_can_be_dropped(wiki, left):
    wiki.run("query", "What does Lantern solve?", "--writer", "agent")
    assert len(waiting(wiki)) == 2
    assert (wiki.run("tasks", "drop").exit_code, waiting(wiki)) == (0, [left])
