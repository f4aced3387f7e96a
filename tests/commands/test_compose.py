import json
import re
import shutil
import subprocess

import pytest

from researchwiki import PaperNotFound, WorkspaceError
from tests.support.hostile import CONSTRUCTS
from tests.support.models import AnthropicServer
from tests.support.wiki import broken_links

FORMS = [{"output": "survey.md"}, {"output": "survey.md", "pandoc": True}, {"output": "survey.tex"}]


def one_true_and_one_false(_reply, passages):
    number, text = next(iter(passages.items()))
    return {"tldr": [{"cites": [number], "text": text}, {"cites": [number], "text": "Waymark reaches 99% accuracy."}]}


@pytest.fixture
def claude(monkeypatch):
    with AnthropicServer(alter=one_true_and_one_false) as server:
        yield server.use(monkeypatch)


def composed(wiki, folder, topic="agents", *, output, **options):
    return wiki.workspace.compose(topic, output=folder / output, **options)


def headings(text):
    return re.findall(r"^(#+ .*)", text.partition("\n## Sources")[0], re.MULTILINE)


def test_every_point_of_a_survey_is_cited(demo):
    report = demo.workspace.compose("agents", save=True)
    points = [line for line in report.markdown.partition("## Sources")[0].splitlines() if line.startswith("- ")]
    assert len(report.sources) > 2
    assert len(points) > 5
    assert all("|¶]]" in point for point in points)
    assert broken_links(demo.vault) == []


def test_a_models_draft_leaves_out_what_fails_and_drops_no_work(demo, claude):
    names = [demo.entry(name)["id"] for name in ("waymark", "chaffcut")]
    report = demo.workspace.compose(compare=names)
    assert (report.writer, "99%" in report.markdown) == (claude.bodies[0]["model"], False)
    assert all(name in report.markdown.partition("## How each works")[0] for name in ("Waymark", "Chaffcut"))


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_pandoc_resolves_every_key_of_a_draft(demo, tmp_path):
    demo.workspace.compose("agents", pandoc=True, output=tmp_path / "survey.md")
    command = ["pandoc", "survey.md", "--citeproc", "--fail-if-warnings", "-t", "plain"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "References" in done.stdout
    assert "[@" not in done.stdout
    with pytest.raises(WorkspaceError, match="not overwritten"):
        demo.workspace.compose("agents", pandoc=True, output=tmp_path / "survey.md")


def test_a_topic_that_the_wiki_lacks_is_refused(demo):
    with pytest.raises(PaperNotFound, match="nothing on"):
        demo.workspace.compose("colorectal cancer")


@pytest.mark.parametrize("form", FORMS)
def test_a_draft_with_no_model_is_the_papers_own_words(demo, tmp_path, form):
    composed(demo, tmp_path, **form)
    report = demo.workspace.audit(tmp_path / form["output"])
    assert report.passed
    assert report.counts["VALID"] > 15
    assert all(" | " in receipt.sentence for receipt in report.receipts if receipt.verdict != "VALID")


@pytest.mark.parametrize("form", FORMS)
def test_a_models_comparison_passes_audit(demo, claude, tmp_path, form):
    def compare(_reply, passages):
        numbered = [number for number, text in passages.items() if "58.3%" in text][:1]
        both = {"cites": [*numbered, max(passages)], "text": "Waymark reaches 58.3%, whereas Chaffcut prunes."}
        return {"tldr": [both, {"cites": [1], "text": 'It is "a very fine tool" for agents.'}]}

    claude.alter = compare
    report = composed(demo, tmp_path, "", compare=["Waymark", "Chaffcut"], **form)
    draft = (tmp_path / form["output"]).read_text()
    assert ("whereas Chaffcut prunes" in draft, "very fine" in draft) == (True, False)
    assert any("would fail an audit" in note for note in report.notes)
    assert demo.workspace.audit(tmp_path / form["output"], writer="extractive").passed
    assert demo.workspace.audit(tmp_path / form["output"], strict=True).passed


def test_a_survey_starts_from_what_the_wikis_papers_cite_most(demo):
    cited = [edge["to"] for edge in demo.exported("index.json")["edges"] if edge["type"] == "cites"]
    first = re.search(r"^- \[\[([^|\]]+)", demo.workspace.compose("agents").markdown, re.MULTILINE)[1]
    (entry,) = (entry for entry in demo.index["sources"] if entry["uri_source_page"].endswith(f"/{first}.md"))
    assert cited.count(entry["id"]) == max(map(cited.count, cited)) > 1


def test_a_model_proposes_themes_which_are_checked(wiki, claude):
    for name in ("Ash", "Elm", "Fir", "Oak", "Yew"):
        note = wiki.file(f"{name}.md", f"# {name}\n\n{name} is a gauge that reads the tide in small harbours.\n")
        wiki.workspace.ingest(note, writer="extractive")
    themes = {"gauges for harbours": [1, 2], "gauges from PierNet": [3], "the best gauges": [4]}
    proposed = {"tldr": [{"cites": cites, "text": f"Shared theme: {name}"} for name, cites in themes.items()]}
    claude.alter = lambda *_: proposed if "Give the themes" in claude.prompts[-1] else {"tldr": []}
    claude.judge = lambda statement: ("unsupported" if "best" in statement else "supported", "")
    assert headings(wiki.workspace.compose("tide gauge").markdown) == ["## Gauges for harbours", "## Other approaches"]


@pytest.mark.parametrize(
    "outline",
    [
        "# Plan\n\n## Agents\n### Episodic memory\n## Cost\nPruning, as in [[Chaffcut]].\n## Colorectal cancer\n",
        "# Plan\n\n1. Agents\n   - Episodic memory\n2. **Cost**\n   Pruning, as in [[Chaffcut]].\n3. Colorectal cancer",
    ],
)
def test_the_readers_outline_is_followed(demo, outline):
    report = json.loads(demo.run("compose", "--outline", demo.file("plan.md", outline), "--json").stdout)
    draft = report["markdown"]
    assert headings(draft)[:4] == ["## Agents", "### Episodic memory", "## Cost", "## Colorectal cancer"]
    assert "|Waymark]]" in draft.partition("### Episodic memory")[2].partition("## Cost")[0]
    assert "|Chaffcut]]" in draft.partition("## Cost")[2].partition("## Colorectal")[0]
    assert (report["title"], "The wiki has nothing on “Colorectal cancer”." in report["notes"]) == ("Plan", True)


def test_notes_that_are_no_question_still_find_their_sources(demo):
    plan = demo.file("plan.md", "## Memory\nContrast episodic memory notes with retrieval, briefly.\n## Pruning\n")
    assert demo.entry("waymark")["id"] in demo.workspace.compose(outline=plan).sources


def test_a_work_can_be_named_by_its_initials(wiki):
    for title in ("Retrieval-Augmented Generation for Tides", "Self-RAG: A Gauge"):
        wiki.workspace.ingest(wiki.file(f"{title[:4]}.md", f"# {title}\n\nIt reads the tide at {title[:4]}.\n"))
    report = wiki.workspace.compose(compare=["RAG", "Self-RAG"])
    assert report.title == "Retrieval-Augmented Generation for Tides vs. Self-RAG"


def test_latex_holds_a_papers_text_as_text(wiki, tmp_path):
    sign = r"A tide gauge costs 5% & $3 for #1_a ^^5c \input{/x} ~ {α ≤ 2} <b> “so” --"
    for number, text in enumerate([sign, *CONSTRUCTS[:8]]):
        wiki.workspace.ingest(wiki.file(f"n{number}.md", f"# Tide {number}\n\nThe tide gauge shows {text} here.\n"))
    report = composed(wiki, tmp_path, "tide & gauge", output="tides.tex")
    assert ("\\input" in report.latex, report.markdown) == (False, "")
    assert wiki.workspace.audit(tmp_path / "tides.tex").passed
