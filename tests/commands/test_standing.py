import json
import re

import jsonschema
import pytest

from researchwiki.store.stores import locked
from tests.commands.test_table import BASE, note, row_reply
from tests.support.agents import answer_all
from tests.support.models import critics_reply, is_check, numbered_passages, prompt_of, reply_to
from tests.support.wiki import broken_links, edit

QUESTION = "What accuracy is reached on TrailBench?"
SCORE = re.compile(r"reaches an accuracy of ([\d.]+)%")


def reply(prompt, judge=lambda _: ("supported", "")):
    """Answers with the best score that it is shown, and changes a standing answer only for a better one."""
    if is_check(prompt):
        return critics_reply(prompt, judge)
    if BASE in prompt:
        return row_reply(prompt)
    if "TrailBench" not in prompt.rpartition("</source>")[2]:
        return reply_to({"prompt": prompt})
    lines = {n: text for n, text in numbered_passages(prompt).items() if SCORE.search(text)}
    ranked = sorted(lines, key=lambda n: (-float(SCORE.search(lines[n])[1]), n))
    said = [{"cites": [n], "text": lines[n]} for n in ranked]
    if "Which papers" in prompt:
        return {"tldr": said}
    new = re.search(r"begin at line (\d+)", prompt)
    said = said[:1] if not new or (ranked and ranked[0] >= int(new[1])) else []
    return {"reason": "as read", "tldr": said, "change": said} if new else {"tldr": said}


@pytest.fixture
def claude(claude):
    def answer(body, fault, _size):
        return claude.reply_body(body["model"], json.dumps(reply(prompt_of(body), claude.judge)), fault, 100, 10)

    claude.answer = answer
    return claude


@pytest.fixture
def wiki(wiki, monkeypatch):
    days = iter(range(10, 30))

    def add(name, score, **options):
        """On the next morning. Returns that day's lines about questions and tables."""
        wiki.day = f"2026-06-{next(days)}"
        monkeypatch.setenv("RESEARCHWIKI_NOW", f"{wiki.day}T12:00:00Z")
        wiki.workspace.ingest([wiki.file(f"{name}.md", note(name, score=score))], **options)
        return told(wiki)

    wiki.add = add
    wiki.workspace.ingest([wiki.file("alder.md", note("Alder", score="61.0"))], writer="extractive")
    return wiki


def told(wiki):
    return re.findall(r"^- \*\*Your .*", (wiki.vault / f"wiki/daily/Papers {wiki.day}.md").read_text(), re.MULTILINE)


def save(wiki, text=QUESTION, **options):
    return wiki.vault / wiki.workspace.query(text, save=True, **options).saved


def answer_on(page):
    return page.read_text().partition("### Answer")[2].partition("###")[0]


def exported(wiki):
    return [wiki.exported(f"questions/{each['id'][9:]}.json") for each in wiki.exported("index.json")["questions"]]


def test_the_digest_and_the_export_tell_of_an_answer_only_when_it_changed(wiki, claude):
    page = save(wiki)
    edit(page, "### My notes\n", "### My notes\nAsk Quillon.\n")

    assert wiki.add("Birch", "55.5") == []
    (line,) = wiki.add("Cedar", "77.7")

    assert f"|{QUESTION}]] has a new answer: Cedar reaches an accuracy of 77.7% on TrailBench. [[cedar" in line
    assert ("77.7" in answer_on(page), "61.0" in answer_on(page), "Quillon" in page.read_text()) == (True, False, True)
    (question,), latest = exported(wiki), wiki.exported("latest.json")
    assert question["sentences"][0]["evidence"][0]["quote"] == "Cedar reaches an accuracy of 77.7% on TrailBench."
    assert [(each["day"], each["kind"]) for each in latest["changes"]] == [(wiki.day, "revised")]
    jsonschema.validate(latest, wiki.exported("schema.json"))
    assert "Quillon" not in str(wiki.files("export")) + str(claude.prompts)
    assert (broken_links(wiki.vault), wiki.workspace.doctor().findings) == ([], [])

    calls = len(claude.requests)
    wiki.workspace.ingest([wiki.file("knots.md", "# Knots\n\nWe count knots in rope.\n")])
    assert not any(QUESTION in prompt for prompt in claude.prompts[calls:])


def test_a_change_that_fails_its_check_is_not_made(wiki, claude):
    page = save(wiki)
    claude.judge = lambda _: ("unsupported", "")
    assert wiki.add("Cedar", "77.7") == []
    assert "61.0" in answer_on(page)


@pytest.mark.parametrize("how", ["removed", "private", "retracted"])
def test_what_rests_on_a_source_goes_with_it_and_the_question_is_answered_again(wiki, claude, how):
    page = save(wiki)
    wiki.add("Cedar", "77.7")
    cedar = wiki.entry("cedar")["id"]
    if how == "removed":
        wiki.workspace.remove(cedar)
    elif how == "private":
        edit(wiki.root / "index.yaml", f"- id: {cedar}\n", f"- id: {cedar}\n  private: true\n")
    else:
        with locked(wiki.root) as stores:
            stores.library.save(stores.library.source(cedar).entering("retracted", stores.clock.now()))
    wiki.workspace.build()

    assert "77.7" not in page.read_text() + str(wiki.files("records/questions")) + str(exported(wiki))
    if how != "removed":
        assert ["lost what rested on" in line for line in told(wiki)] == [True] * (how == "retracted")
    wiki.run("upkeep")
    assert ("61.0" in answer_on(page), "77.7" in page.read_text()) == (True, False)


def test_a_note_asks_and_keeps_its_words_and_a_private_one_reaches_no_remote_model(wiki, claude):
    asks, secret = (wiki.vault / "wiki/questions" / name for name in ("Scores.md", "TrailBench and Perrin.md"))
    asks.write_bytes(f"\ufeff---\r\ntags: [mine]\r\n---\r\n{QUESTION}\r\n\r\nFor Quillon.\r\n".encode())
    secret.write_text("---\nprivate: true\n---\n")
    (wiki.vault / "wiki/questions/Untitled.md").touch()
    assert QUESTION in wiki.run("upkeep", "--dry-run").output
    assert "### Answer" not in asks.read_text()

    assert any("has an answer: Cedar reaches" in line for line in wiki.add("Cedar", "77.7"))

    assert all(words in asks.read_text() for words in ("mine", f"{QUESTION}\n\nFor Quillon.\n\n### Answer\n", "77.7"))
    assert "### Answer" in secret.read_text()
    assert not re.search("Quillon|Perrin", str(claude.prompts) + str(wiki.files("export")))
    assert (wiki.vault / "wiki/questions/Untitled.md").read_text() == ""

    moved = asks.rename(wiki.vault / "Mine.md")
    edit(moved, "standing: true", "standing: false")
    assert not any(QUESTION in line for line in wiki.add("Dogwood", "88.8"))
    edit(moved, "standing: false", "standing: true")
    wiki.run("upkeep")
    assert "88.8" in answer_on(moved)


def test_a_question_about_a_private_source_is_kept_current_but_not_exported(wiki, claude):
    wiki.add("Hush", "12.3", private=True)
    page = save(wiki, "Is Hush a web agent with accuracy on TrailBench?", writer="extractive")
    wiki.add("Cedar", "77.7", writer="extractive")
    wiki.run("upkeep")
    assert "77.7" in answer_on(page)
    assert "hush" not in str(wiki.files("export")).lower()


def test_with_no_model_a_question_gets_a_passage_and_claims_nothing(wiki):
    page = save(wiki, "What accuracy does Cedar reach?")
    (line,) = wiki.add("Cedar", "77.7")
    assert "has a passage that may answer it" in line
    assert "“Cedar reaches an accuracy of 77.7% on TrailBench.”" in answer_on(page)
    assert "Cedar reach?" not in (wiki.vault / "wiki/open-questions.md").read_text()
    assert wiki.add("Birch", "55.5") == []


def test_a_page_says_how_far_it_is_behind_and_an_agent_can_catch_it_up(wiki, claude):
    page = save(wiki)
    assert wiki.add("Birch", "66.6", writer="extractive") == []
    assert ("Behind by 1 paper" in answer_on(page), "61.0" in answer_on(page)) == (True, True)
    wiki.configure(time_zone="UTC", upkeep={"tokens": 1})
    wiki.add("Cedar", "77.7")
    assert "Behind by 2 papers" in answer_on(page)

    wiki.configure(time_zone="UTC")
    while wiki.run("upkeep", "--writer", "agent").exit_code == 3:
        answer_all(wiki, lambda task: reply(task["prompt"]))
    assert ("Behind" in answer_on(page), "77.7" in answer_on(page), len(told(wiki))) == (False, True, 1)


def test_a_page_of_an_earlier_release_stands_and_keeps_all_that_it_said(wiki, claude):
    page = wiki.vault / "wiki/questions/2026-06-09-old.md"
    said = f"Alder gets 61.0, says Quillon. [[{wiki.entry('alder')['uri_full'].rpartition('/')[2][:-3]}|¶]]"
    page.write_text(
        f'---\nquestion: "{QUESTION}"\nasked: 2026-06-09\nanswered: true\ntags: [question]\n'
        f"researchwiki_id: question:2026-06-09-old\n---\n> [!question] {QUESTION}\n\n"
        f"### Answer\n{said}\n\n### My notes\n"
    )
    wiki.run("upkeep")
    assert claude.requests == []
    assert wiki.add("Birch", "55.5") == []
    assert len(wiki.add("Cedar", "77.7")) == 1
    assert "77.7" in answer_on(page)
    assert f"### As saved on 2026-06-09\n{said}" in page.read_text()
    assert (page.read_text().count("[!question]"), "Quillon" in str(claude.prompts)) == (1, False)


def test_new_papers_join_a_list_and_a_table_and_a_private_one_is_not_exported(wiki, claude):
    page = save(wiki, "Which papers report accuracy on TrailBench?")
    wiki.workspace.table("Agents", [BASE])

    listed, row = wiki.add("Cedar", "77.7")
    wiki.add("Hush", "12.3", private=True)

    assert ("has a new paper on its list: [[Cedar" in listed, "has a new row: [[Cedar" in row) == (True, True)
    assert all(score in answer_on(page) for score in ("61.0", "77.7"))
    assert re.search(r"Cedar.*\| Otter-7B", (wiki.vault / "wiki/tables/Agents.md").read_text())
    assert [each["kind"] for each in wiki.exported("index.json")["changes"]] == ["listed", "rows"]
    assert "hush" not in (str(wiki.files("export")) + str(claude.prompts)).lower()
    wiki.workspace.remove(wiki.entry("cedar")["id"])
    assert wiki.exported("index.json")["changes"] == []


def test_a_row_that_must_wait_is_told_once_it_is_filled(wiki, claude):
    wiki.workspace.table("Agents", [BASE])
    wiki.configure(time_zone="UTC", upkeep={"tokens": 1})
    assert wiki.add("Cedar", "77.7") == []
    assert "Behind by 1 paper" in (wiki.vault / "wiki/tables/Agents.md").read_text()
    wiki.configure(time_zone="UTC")
    wiki.run("upkeep")
    assert ("Behind" in (wiki.vault / "wiki/tables/Agents.md").read_text(), len(told(wiki))) == (False, 1)


def test_a_reworded_question_is_answered_afresh_and_of_two_copies_the_newer_stands(wiki):
    first, second = save(wiki, "Do otters dream?"), save(wiki)
    edit(first, '"Do otters dream?"', "What base model does Alder have?")
    wiki.run("upkeep")
    assert ("Otter-7B" in answer_on(first), "otters dream" in first.read_text()) == (True, False)
    third = save(wiki)
    assert f"saved this again as [[{third.stem}|" in answer_on(second)
    assert [each["standing"] for each in exported(wiki) if each["question"] == QUESTION] == [False, True]
