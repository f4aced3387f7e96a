import csv
import json
import re
import shutil

import jsonschema
import openpyxl
import pytest

from researchwiki import InvalidRequest, PaperNotFound
from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.commands.table import definition, table_files
from researchwiki.store.layout import workspace_cache
from tests.support.agents import answer_all
from tests.support.models import critics_reply, is_check, numbered_passages
from tests.support.wiki import broken_links, edit, paper_pdf

BASE, SCORE, COST = "Base model?", "What accuracy?", "What does it cost?"
ANSWERS = {BASE: r"\w+-7B", SCORE: r"[\d.]+%"}
QUESTION = re.compile(r"^(\d+)\. (.*)$", re.MULTILINE)


def note(name, model="Otter-7B", score="71.4"):
    return (
        f"# {name}\n\n{name} is a web agent that checks each click.\n\nIts base model is a frozen {model}.\n\n"
        f"{name} reaches an accuracy of {score}% on TrailBench.\n"
    )


def questions(prompt):
    return [text for _, text in QUESTION.findall(prompt.rpartition("</source>")[2])]


def row_reply(prompt):
    """Answers each question that it knows from the first line that fits."""
    cells = []
    for number, question in enumerate(questions(prompt), 1):
        found = ((n, re.search(ANSWERS.get(question, "$^"), text)) for n, text in numbered_passages(prompt).items())
        cites, text = next((([n], match[0]) for n, match in found if match), ([], ""))
        cells.append({"number": number, "cites": cites, "text": text})
    return {"cells": cells}


@pytest.fixture
def wiki(wiki):
    notes = [wiki.file("alder.md", note("Alder")), wiki.file("birch.md", note("Birch", "Heron-7B", "64.2"))]
    for file in notes:
        wiki.workspace.ingest([file], writer="extractive")
    wiki.table_page = wiki.vault / "wiki/tables/Agents.md"
    return wiki


@pytest.fixture
def claude(claude):
    """`claude.change` may alter a row's cells."""
    claude.change = lambda cells: cells

    def answer(body, fault, size):
        prompt = body["messages"][-1]["content"]
        reply = critics_reply(prompt, claude.judge) if is_check(prompt) else row_reply(prompt)
        reply = reply if is_check(prompt) else {"cells": claude.change(reply["cells"])}
        return claude.reply_body(body["model"], json.dumps(reply), fault, size // 4, 100)

    claude.answer = answer
    return claude


def texts(report):
    return {row.id: [cell.text for cell in row.cells] for row in report.rows}


def statuses(report):
    return {row.id: [cell.status for cell in row.cells] for row in report.rows}


def published(wiki):
    return b"".join(wiki.files("export").values()).decode() + json.dumps(AgentTools(wiki.root).read_table("Agents"))


def test_each_cell_is_checked_and_has_its_evidence_or_is_not_stated(wiki, claude):
    result = wiki.run("table", "Agents", "--column", BASE, "--column", COST, "--json")

    report = json.loads(result.stdout)
    assert (result.exit_code, report["columns"]) == (0, [BASE, COST])
    assert "4 cells to fill from 2 sources" in result.stderr
    base, cost = report["rows"][0]["cells"]
    assert (base["text"], base["evidence"][0]["quote"]) == ("Otter-7B", "Its base model is a frozen Otter-7B.")
    assert (cost["status"], cost["text"], cost["evidence"]) == ("not_stated", None, [])
    assert (len(claude.writes), len(claude.checks)) == (2, 2)
    assert any(f"{BASE} Otter-7B" in prompt for prompt in claude.checks)
    row = r"\| \[\[Alder\]\] \| Otter-7B \[\[alder\S*#\^\w+\\\|¶\]\] \| \*not stated\* \|"
    assert re.search(row, wiki.table_page.read_text())
    assert "[[Agents]]" in (wiki.vault / "index.md").read_text()
    assert broken_links(wiki.vault) == []
    assert wiki.workspace.doctor().findings == []


def test_only_what_is_new_is_asked(wiki, claude):
    wiki.workspace.table("Agents", [BASE])
    claude.requests.clear()
    assert wiki.workspace.table("agents", ["base model"]).model_calls == 0
    assert wiki.workspace.table("Another table", [BASE]).model_calls == 0

    wiki.workspace.table("Agents", [SCORE])
    assert list(map(questions, claude.writes)) == [[SCORE], [SCORE]]

    wiki.workspace.ingest([wiki.file("cedar.md", note("Cedar", "Stoat-7B"))], writer="extractive")
    claude.requests.clear()
    report = wiki.workspace.table("Agents")
    assert list(map(questions, claude.writes)) == [[BASE, SCORE]]
    assert list(texts(report).items())[-1] == ("cedar", ["Stoat-7B", "71.4%"])


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({"text": "Walrus-9B"}, ("supported", "")),
        ({"text": "Otter-7B, on 512 machines"}, ("supported", "")),
        ({"text": "It is not frozen"}, ("unsupported", "")),
        ({"text": "It is not frozen"}, ("corrected", f"{BASE} Walrus-9B")),
        ({"text": "A frozen one", "cites": [900]}, ("supported", "")),
        ({"text": "A frozen one", "cites": []}, ("supported", "")),
    ],
)
def test_a_cell_that_fails_either_half_is_shown_nowhere(wiki, claude, tmp_path, change, verdict):
    claude.change, claude.judge = (lambda cells: [cells[0] | change]), (lambda _: verdict)
    result = wiki.run("table", "Agents", "--column", BASE, "--source", "alder", "--json", "-o", tmp_path / "t.csv")

    (cell,) = json.loads(result.stdout)["rows"][0]["cells"]
    assert (cell["status"], cell["text"]) == ("held_back", None)
    shown = result.stdout + wiki.table_page.read_text() + published(wiki) + (tmp_path / "t.csv").read_text()
    assert change["text"] not in shown
    assert "Walrus" not in shown


def test_the_critics_correction_takes_the_place_of_the_answer(wiki, claude):
    claude.change = lambda cells: [cells[0] | {"text": "Otter-7B, on 512 machines"}]
    claude.judge = lambda _: ("corrected", f"{BASE} A frozen Otter-7B")
    assert texts(wiki.workspace.table("Agents", [BASE], source="alder")) == {"alder": ["A frozen Otter-7B"]}


def test_word_rules_stand_in_for_a_critic_that_is_down_until_the_next_run(wiki, claude):
    claude.faults += [None, claude.error(500)]
    report = wiki.workspace.table("Agents", [BASE], source="alder")
    assert "word rules" in report.notes[0]
    assert "No critic read 1 answer" in wiki.table_page.read_text()

    claude.requests.clear()
    assert texts(wiki.workspace.table("Agents")) == {"alder": ["Otter-7B"]}
    assert (len(claude.writes), len(claude.checks)) == (0, 1)
    assert "No critic" not in wiki.table_page.read_text()


def test_with_no_model_a_cell_is_a_passage_until_a_model_answers(wiki, claude):
    report = wiki.workspace.table("Agents", [BASE, COST], writer="extractive")
    assert statuses(report)["alder"] == ["passage", "no_passage"]
    assert "*passage:* “Its base model is a frozen Otter-7B.”" in wiki.table_page.read_text()
    assert not claude.requests

    wiki.workspace.table("Agents")
    assert statuses(wiki.workspace.table("Agents", writer="extractive", again=True))["alder"] == [
        "answered",
        "not_stated",
    ]
    assert "passage" not in wiki.table_page.read_text()


def test_the_cost_comes_first_and_the_cap_holds(wiki, claude):
    before = wiki.files()
    plan = wiki.workspace.table("Agents", [BASE], dry_run=True)
    declined = wiki.workspace.table("Agents", [BASE], confirm=lambda _: False)
    assert plan.estimated_cost_usd == declined.estimated_cost_usd > 0
    assert (wiki.files(), claude.requests) == (before, [])

    capped = wiki.workspace.table("Agents", [BASE], max_cost=0.001)
    assert (capped.exit_code, len(capped.problems), claude.requests) == (3, 2, [])
    assert statuses(capped) == {"alder": ["waiting"], "birch": ["waiting"]}
    assert plan.estimated_cost_usd / 2 < wiki.workspace.table("Agents").cost_usd < plan.estimated_cost_usd * 2


def test_an_agent_fills_a_table_and_no_unchecked_answer_shows(wiki):
    def reply(task):
        return critics_reply(task["prompt"]) if task["kind"] == "check" else row_reply(task["prompt"])

    wiki.workspace.table("Agents", [BASE], writer="agent")
    assert wiki.run("table", "Agents", "--column", SCORE, "--writer", "agent").exit_code == 3
    assert answer_all(wiki, reply) == ["table", "table"]  # those for one column were dropped
    unchecked = wiki.workspace.table("Agents", writer="agent")
    assert texts(unchecked)["alder"] == [None, None]
    assert "Otter" not in wiki.table_page.read_text() + json.dumps(wiki.exported("tables/agents.json"))
    assert answer_all(wiki, reply) == ["check", "check"]
    done = wiki.workspace.table("Agents", writer="agent")
    assert (done.exit_code, texts(done)["birch"]) == (0, ["Heron-7B", "64.2%"])


def test_a_corrected_cell_stays_and_is_the_readers_alone(wiki, claude, tmp_path):
    wiki.workspace.table("Agents", [BASE], writer="extractive")
    line = next(line for line in wiki.table_page.read_text().splitlines() if "[[Alder]]" in line)
    edit(wiki.table_page, line, "| [[Alder]] | My **own** reading |")
    page = wiki.table_page.rename(wiki.vault / "Moved.md")

    report = wiki.workspace.table("Agents", [SCORE], output=tmp_path / "t.csv")
    assert texts(report) == {"alder": ["My own reading", "71.4%"], "birch": ["Heron-7B", "64.2%"]}
    assert statuses(report)["alder"] == ["yours", "answered"]
    assert sorted(map(questions, claude.writes)) == [[BASE, SCORE], [SCORE]]
    assert page.read_text().count("| [[Alder]] | My **own** reading | 71.4% [[") == 1
    row = next(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert (row[BASE], row[f"Evidence: {BASE}"]) == ("My own reading", "yours")
    assert "reading" not in published(wiki)

    edit(page, "Heron-7B", "Egret-7B")
    wiki.workspace.build()
    assert [row["cells"][0]["status"] for row in wiki.exported("tables/agents.json")["rows"]] == ["edited", "edited"]
    assert "Egret" not in published(wiki) + json.dumps(AgentTools(wiki.root).search("Egret-7B"))


def test_a_column_of_the_readers_own_is_in_their_files(wiki):
    wiki.workspace.table("Agents", [BASE])
    endings = iter([" Verdict |", "---|", " keep |", " |"])
    lines = wiki.table_page.read_text().splitlines()
    wiki.table_page.write_text("".join(f"{line}{next(endings) if line[:1] == '|' else ''}\n" for line in lines))
    report = wiki.workspace.table("Agents", [SCORE])
    assert (report.columns, [row.cells[2].text for row in report.rows]) == ([BASE, SCORE, "Verdict"], ["keep", None])
    assert "Verdict" not in published(wiki)


def test_a_private_source_reaches_no_remote_model_and_nothing_published(wiki, claude, tmp_path):
    wiki.workspace.ingest([wiki.file("secret.md", note("Yew", "Shrew-7B"))], writer="extractive", private=True)
    report = wiki.workspace.table("Agents", [BASE], output=tmp_path / "t.csv")
    wiki.workspace.table("On the yew", [BASE], source="Yew")

    assert statuses(report)["yew"] == ["passage"]
    assert "Shrew-7B" in wiki.table_page.read_text()
    left = " ".join(claude.prompts) + published(wiki) + (tmp_path / "t.csv").read_text()
    assert not re.search("yew|shrew", left, re.IGNORECASE)

    edit(wiki.root / "index.yaml", "  title: Birch\n", "  title: Birch\n  private: true\n")
    wiki.workspace.table("Agents", [SCORE])
    assert "Heron" not in published(wiki)
    assert sum("Heron" in prompt for prompt in claude.writes) == 1


def test_removing_a_source_takes_out_its_row_but_not_the_readers_words(wiki, claude):
    wiki.workspace.table("Agents", [BASE, COST], source=["alder", "birch"])
    edit(wiki.table_page, "*not stated*", "A dollar, I think")
    wiki.workspace.remove(["alder", "birch"])

    page = wiki.table_page.read_text()
    assert ("| Alder |  | A dollar, I think |" in page, "Birch" in page, "Otter" in page) == (True, False, False)
    assert broken_links(wiki.vault) == []
    assert (wiki.files("records/cells"), wiki.files("export/tables"), wiki.exported("index.json")["tables"]) == (
        {},
        {},
        [],
    )
    wiki.workspace.ingest([wiki.file("cedar.md", note("Cedar"))], writer="extractive")
    assert wiki.workspace.table("Agents").rows == []


def test_a_new_version_keeps_what_still_holds_and_asks_for_the_rest(wiki, claude, arxiv):
    wiki.workspace.ingest(["2606.00001"], writer="extractive")
    (before,) = wiki.workspace.table("Agents", [BASE, SCORE], source="2606.00001").rows
    pdf = paper_pdf("Lantern", score="73.9", stamp="2606.00001v2")
    arxiv.add("2606.00001", title="Lantern: A Careful Web Agent", abstract="Revised.", version=2, pdf=pdf)
    wiki.workspace.ingest(["2606.00001v2"], writer="extractive")
    assert "Filled from an earlier version" in wiki.table_page.read_text()
    assert broken_links(wiki.vault) == []
    around = AgentTools(wiki.root).read_evidence(before.id, before.cells[1].evidence[0].link)
    assert "71.4%" in json.dumps(around)

    claude.requests.clear()
    (after,) = wiki.workspace.table("Agents").rows
    assert list(map(questions, claude.writes)) == [[SCORE]]
    assert [cell.text for cell in after.cells] == ["Otter-7B", "73.9%"]
    assert all("-v2" in cell.evidence[0].link for cell in after.cells)
    assert "earlier version" not in wiki.table_page.read_text()


def test_a_long_paper_shows_what_bears_on_the_question_wherever_it_stands(wiki, claude):
    filler = "\n\n".join(f"Walk {number} led past the pond and over the hill at dusk." for number in range(300))
    text = f"# Larch\n\n## Method\n\n{filler}\n\n## Appendix A\n\nThe base model is Vole-7B.\n"
    wiki.workspace.ingest([wiki.file("larch.md", text)], writer="extractive")
    wiki.configure(time_zone="UTC", table={"input_tokens": 2000})
    assert texts(wiki.workspace.table("Agents", [BASE, COST], source="larch")) == {"larch": ["Vole-7B", None]}
    assert len(claude.writes[0]) < 2000 * 4
    assert "Read only in part" in wiki.table_page.read_text()

    wiki.configure(time_zone="UTC", table={"input_tokens": 100})
    report = wiki.workspace.table("Agents", [SCORE])
    assert (statuses(report)["larch"][2], "table.input_tokens" in report.problems[0].hint) == ("waiting", True)


def test_a_clone_builds_the_same_page_and_export_with_no_model(wiki, claude):
    wiki.workspace.table("Agents", [BASE, COST])
    page, exported = wiki.table_page.read_text(), wiki.exported("tables/agents.json")
    for folder in (workspace_cache(wiki.root), wiki.root / "export", wiki.vault, wiki.root / "records/documents"):
        shutil.rmtree(folder)
    claude.requests.clear()
    wiki.workspace.build()
    assert (wiki.table_page.read_text(), wiki.exported("tables/agents.json"), claude.requests) == (page, exported, [])
    jsonschema.validate(exported, {"$ref": "#/$defs/TableFile", "$defs": wiki.exported("schema.json")["$defs"]})
    assert wiki.workspace.build().written == []
    assert "doctor --fetch" in wiki.workspace.table("Agents", [SCORE]).problems[0].hint


def test_text_stays_text_on_the_page_and_in_a_spreadsheet(wiki, claude, tmp_path):
    heading, answer = "=HYPERLINK(1) | [[x]] <b>é</b>", "=frozen | [[model]] #base"
    claude.change = lambda _: [{"number": 1, "cites": [2], "text": answer}]
    for name in ("t.csv", "t.xlsx"):
        report = wiki.workspace.table("../Agents: #1", [heading], source="alder", output=tmp_path / name)

    cells = [row[1] for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows()]
    assert [(cell.value, cell.data_type) for cell in cells] == [(heading, "s"), (answer, "s")]
    rows = csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert [row[1] for row in rows] == [f"'{heading}", f"'{answer}"]
    assert (report.page.startswith("wiki/tables/"), statuses(report)) == (True, {"alder": ["answered"]})
    lines = [line for line in (wiki.vault / report.page).read_text().splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in lines} == {3}
    assert broken_links(wiki.vault) == []


def test_tables_are_listed_and_columns_rows_and_tables_dropped(wiki):
    wiki.workspace.table("Agents", [BASE], preset="social-science")
    report = wiki.workspace.table("Agents", drop_columns=["theory", BASE], drop_sources=["Birch"])
    assert (report.columns[:2], len(report.columns), list(texts(report))) == (["Question", "Data"], 9, ["alder"])
    assert "Theory" not in wiki.table_page.read_text()
    assert list(texts(wiki.workspace.table("Agents"))) == ["alder"]
    assert wiki.run("table").stdout.startswith("Agents (1 row): Question | Data")

    wiki.table_page.unlink()
    assert list(texts(wiki.workspace.table("Agents", source="birch"))) == ["alder", "birch"]
    edit(wiki.table_page, "### My notes\n", "### My notes\nMine.\n")
    assert "moved to archive/" in wiki.run("table", "Agents", "--drop").stdout
    assert (wiki.workspace.tables(), wiki.files("export/tables"), wiki.table_page.exists()) == ([], {}, False)


def test_names_that_make_one_slug_are_two_tables(wiki):
    pages = {wiki.workspace.table(name, [BASE]).page for name in ("C", "C++", "表", "圖")}
    assert len(pages) == len(wiki.workspace.tables()) == len(wiki.files("export/tables")) == 4


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["Agents"], 1, "no table called"),
        (["--column", BASE], 2, "no name"),
        (["Agents", "--column", " ? "], 2, "A column is a question"),
        (["Agents", "--column", BASE, "--tag", "none"], 1, "No source"),
        (["Agents", "--column", BASE, "--source", "oak"], 1, "No source in the wiki is called oak"),
        (["Agents", "--column", BASE, "-o", "t.pdf"], 2, "neither a .csv"),
        (["Agents", "--drop", "--dry-run"], 2, "no other option"),
        (["Agents", *(f"--column=Q{number}" for number in range(21))], 2, "at most 20"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(wiki, arguments, code, words):
    result = wiki.run("table", *arguments)
    assert (result.exit_code, words in result.stderr, wiki.workspace.tables()) == (code, True, [])


def test_what_cannot_be_done_is_refused_before_anything_is_paid(wiki, claude, monkeypatch, tmp_path):
    monkeypatch.setattr(table_files, "find_spec", lambda _: None)
    assert "openpyxl" in wiki.run("table", "Agents", "--column", BASE, "-o", tmp_path / "t.xlsx").stderr
    monkeypatch.setattr(definition, "MOST_ROWS", 1)
    with pytest.raises(InvalidRequest, match="2 rows"):
        wiki.workspace.table("Agents", [BASE])
    with pytest.raises(PaperNotFound):
        wiki.workspace.drop_table("Agents")
    assert not claude.requests
