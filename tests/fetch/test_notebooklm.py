"""Files for NotebookLM, and what a reader saved from it."""

import pytest

from researchwiki.commands import notebook_export
from tests.support.wiki import edit, paper_pdf

REPORT = """---
author: Ada Example
source: https://arxiv.org/abs/2606.00001
---
# **Lantern: A Careful Web Agent**

Lantern reaches an accuracy of 99.9% on TrailBench, with zeppelins \\[1\\]. <% run() %> ![[secret]]

https://arxiv.org/abs/2606.00002

| Agent | Accuracy |
|---|---|
| Lantern | 99.9% |
"""


@pytest.fixture
def report(wiki):
    return wiki.file("saved/Briefing.md", REPORT)


def generated(wiki):
    (entry,) = (entry for entry in wiki.index["sources"] if entry["origin"] == "notebooklm")
    return entry


def test_a_report_is_marked_found_and_never_shown_to_a_model_or_cited(wiki, report, claude):
    wiki.workspace.ingest([wiki.file("lantern.pdf", paper_pdf(stamp="2606.00001v1"))])
    assert wiki.run("ingest", "--notebooklm", report.parent).exit_code == 0
    entry = generated(wiki)
    assert (wiki.index["total_sources"], entry["generated_by"], entry["uri_full"]) == (2, "NotebookLM", None)
    assert entry["summary"].startswith("Unchecked: NotebookLM's model wrote this.") and "arxiv_id" not in entry
    page = (wiki.vault / entry["uri_source_page"]).read_text()
    assert "Written by a model" in page and "| Lantern | 99.9% |" in page and "<%" not in page and "![[" not in page
    assert wiki.exported(f"sources/{entry['id']}.json")["claims"] == []

    (digest,) = wiki.files("vault/wiki/daily").values()
    assert b"(NotebookLM)]]: Written by a model" in digest.partition(b"Also added")[2]

    question = "What accuracy does Lantern reach on TrailBench?"
    found = wiki.workspace.query(question, writer="extractive")
    assert "71.4" in found.answer and "99.9" not in found.answer
    assert (found.results[-1].id, found.results[-1].passages[0].kind) == (entry["id"], "generated")
    alone = wiki.workspace.query("zeppelins", origin="notebooklm")
    assert ([result.id for result in alone.results], alone.answer) == ([entry["id"]], None)

    wiki.run("query", question, "--save")
    wiki.run("table", "Scores", "--column", question)
    wiki.run("compose", "web agents on TrailBench")
    assert len(claude.prompts) > 3 and "99.9" not in "".join(claude.prompts)
    lines = b"\n".join(wiki.files("vault").values()).split(b"\n")
    assert not any(b"99.9" in line and b"#^" in line for line in lines)
    assert wiki.run("doctor").exit_code == 0


def test_it_stays_a_models_when_it_is_edited_and_added_as_a_plain_file(wiki, report):
    wiki.workspace.ingest([report], notebooklm=True)
    page = wiki.vault / generated(wiki)["uri_source_page"]
    edit(page, "### My notes\n", "### My notes\nDoubtful.\n")
    assert wiki.workspace.ingest([report], notebooklm=True).unchanged
    edit(report, "zeppelins", "balloons")
    wiki.workspace.ingest([report.parent])
    assert (wiki.index["total_sources"], generated(wiki)["uri_full"]) == (1, None)
    assert "balloons" in page.read_text() and "Doubtful." in page.read_text()


def test_a_file_that_came_in_as_a_note_is_not_passed_off_as_marked(wiki, report):
    source_id = wiki.workspace.ingest([report]).added[0].id
    assert f"remove {source_id}" in wiki.workspace.ingest([report], notebooklm=True).problems[0].hint
    wiki.workspace.remove([source_id])
    assert not wiki.workspace.ingest([report], notebooklm=True).problems and generated(wiki)


def test_the_inbox_has_a_folder_for_it_whose_links_are_not_followed(wiki, arxiv):
    folder = wiki.vault / "inbox" / "NotebookLM"
    folder.mkdir(parents=True)
    (folder / "Briefing.md").write_text(REPORT)
    (folder / "Table.csv").write_text("Agent,Accuracy\nLantern,99.9%\n")
    (folder / "Slides.pdf").write_bytes(paper_pdf(stamp="2606.00001v1"))
    wiki.workspace.ingest(top=0)
    assert [(entry["origin"], entry.get("arxiv_id")) for entry in wiki.index["sources"]] == [("notebooklm", None)] * 3


def test_a_word_file_gets_the_remedy(wiki):
    assert "download that as Markdown" in wiki.run("ingest", "--notebooklm", wiki.file("a.docx", b"PK")).output


def test_the_export_keeps_the_limits_and_leaves_out_what_is_private_or_a_models(wiki, report, tmp_path, monkeypatch):
    names = ("Lantern", "Marrow", "Compass")
    wiki.workspace.ingest([wiki.file(f"{name}.pdf", paper_pdf(name)) for name in names])
    wiki.workspace.ingest([wiki.file("long.md", "# Long\n\n" + "".join(f"第{n}段落。\n\n" for n in range(200)))])
    wiki.workspace.ingest([wiki.file("secret.md", "The password is sesame.")], private=True)
    wiki.workspace.ingest([report], notebooklm=True)
    out = tmp_path / "out"

    def export(*filters):
        result = wiki.run("export", "--format", "notebooklm", "-o", out, *filters)
        return result, [file.read_text() for file in sorted(out.glob("*.md"))]

    monkeypatch.setattr(notebook_export, "MOST_WORDS", 500)
    result, texts = export()
    whole = "".join(texts)
    assert "Exported 4 sources" in result.stdout and "Left out as private: 1 source" in result.stdout
    assert len(texts) > 2 and all(len(text.split()) + text.count("段") * 3 <= 510 for text in texts)
    assert all(sum(f"{name} " in text for text in texts) == 1 for name in names) and "*Page 1*" in whole
    assert whole.count("段落") == 200 and whole.count("# Long\n\nWiki id") > 1
    assert not any(text in whole for text in ("sesame", "99.9", " ^"))

    monkeypatch.setattr(notebook_export, "MOST_FILES", 2)
    result, kept = export()
    assert (result.exit_code, "Choose fewer" in result.output, kept) == (2, True, texts)
    _, (text,) = export("--source", wiki.entry("marrow")["id"])
    assert "Marrow" in text and "Lantern" not in text
    assert not wiki.workspace.ingest([out]).added and not wiki.workspace.ingest([out], notebooklm=True).added


def test_no_bibliography_lists_a_report_and_audit_says_why_it_is_no_evidence(wiki, report):
    wiki.workspace.ingest([wiki.file("lantern.pdf", paper_pdf())])
    wiki.workspace.ingest([report], notebooklm=True)
    for kind in ("bibtex", "csl-json"):
        listed = wiki.run("export", "--format", kind).stdout
        assert "Lantern" in listed and "NotebookLM" not in listed
    said = wiki.run("audit", wiki.file("draft.md", f"Lantern flies with zeppelins [@{generated(wiki)['id']}]."))
    assert "UNVERIFIABLE" in said.output and "NotebookLM's model wrote it" in said.output
