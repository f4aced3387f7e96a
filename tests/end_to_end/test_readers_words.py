"""What the reader types stays on this computer, and does not keep a remote model from what is public."""

import json
import shutil

import pymupdf
import pytest

from researchwiki import InvalidRequest
from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.commands.concept.explain import ExplainRequest, explain
from researchwiki.parse.pdf.annotations import take_annotations
from researchwiki.reports import no_progress
from researchwiki.search.page_text import read_page
from researchwiki.serve.parameters import Search
from researchwiki.serve.published import Published
from researchwiki.serve.routes.search_routes import search_sources
from researchwiki.store.layout import workspace_cache
from tests.support.models import AnthropicServer, OllamaServer
from tests.support.wiki import edit

MARKER = "zyxmarker"
SAID = "a web agent that checks each click"
QUESTION = "How does Lantern check each click?"


def paper(name):
    return (
        f"# {name}: A Careful Agent\n\n## Abstract\n\nWe propose {name}, {SAID} before making it. "
        f"{name} solves 71.4% of the tasks in TrailBench.\n\n## Method\n\n"
        f"{name} keeps an episodic memory buffer (EMB) of pages. We also tune {name} on HotpotQA.\n"
    )


def first_passage(_reply, passages):
    number, text = next(iter(passages.items()))
    return {"tldr": [{"cites": [number], "text": text}]}


@pytest.fixture
def claude(monkeypatch):
    with AnthropicServer(alter=first_passage) as server:
        yield server.use(monkeypatch)


@pytest.fixture
def lantern(wiki):
    wiki.workspace.ingest([wiki.file(f"{name}.md", paper(name)) for name in ("Lantern", "Marrow")], writer="extractive")
    return wiki


def served(wiki, *queries):
    """All that MCP and the API say to these searches, at each depth."""
    tools, source = AgentTools(wiki.root), wiki.entry("lantern")["id"]
    replies = [tools.search(query, depth) for query in queries for depth in ("auto", "summary", "wiki", "full")]
    replies += [tools.read_source(source, depth) for depth in ("summary", "wiki", "highlights", "full")]
    replies += [search_sources(Published(wiki.root), Search(q=query)) for query in queries]
    return json.dumps(replies).lower()


def sent(server):
    return " ".join(request.body.decode() for request in server.requests).lower()


def snapshot(wiki):
    return wiki.vault / wiki.entry("lantern")["uri_full"]


def add_a_link(wiki):
    edit(wiki.page("lantern"), SAID, f"{SAID} [[Zyxmarker plans]]")


def lose_the_base(wiki):
    edit(wiki.page("lantern"), SAID, f"{SAID} zyxmarker")
    shutil.rmtree(wiki.root / "records" / "bases" / "pages")


def type_into_the_snapshot(wiki):
    edit(snapshot(wiki), SAID, f"{SAID} zyxmarker")
    shutil.rmtree(workspace_cache(wiki.root))


def lose_the_document(wiki):
    type_into_the_snapshot(wiki)
    shutil.rmtree(wiki.root / "records" / "documents")


@pytest.mark.parametrize("typing", [add_a_link, lose_the_base, type_into_the_snapshot])
def test_typed_words_are_neither_served_nor_sent(lantern, claude, typing):
    typing(lantern)
    lantern.workspace.build()
    replies = served(lantern, QUESTION, MARKER)
    assert SAID in replies
    assert MARKER not in replies
    assert AgentTools(lantern.root).search(MARKER)["untrusted"]["total"] == 0
    assert lantern.workspace.query(QUESTION).answered_by == claude.bodies[0]["model"]
    assert MARKER not in sent(claude)


@pytest.mark.parametrize("typing", [add_a_link, lose_the_base, lose_the_document])
def test_the_reader_still_finds_them(lantern, typing):
    typing(lantern)
    assert MARKER in lantern.workspace.query(MARKER).answer.lower()
    assert AgentTools(lantern.root).search(MARKER)["untrusted"]["total"] == 0


def test_a_statement_names_no_other_source_wherever_its_line_is_moved():
    ours = "- It is fast. [[a#^1|¶]] *(rests on the retracted [[Secret|Secret]])*\n"
    other = "- [[Secret]] is slow. [[b#^2|¶]]\n"
    page = read_page(f"### TL;DR\n{ours}{other}", f"### TL;DR\n{ours}### Connections\n{other}")
    assert [statement.text for statement in page.statements] == ["It is fast."]


def test_mcp_gives_what_was_marked_and_not_the_note_on_it(lantern):
    rows = f"Highlight,Book Title,Note\n{SAID},Lantern: A Careful Agent,zyxmarker\n,Lantern: A Careful Agent,zyxmarker!"
    lantern.workspace.ingest(lantern.file("readwise.csv", rows), writer="extractive")
    (marked,) = (entry["id"] for entry in lantern.index["sources"] if entry["uri_highlights"])
    assert AgentTools(lantern.root).read_source(marked, "highlights")["untrusted"]["items"] == [{"text": SAID}]


def test_no_kind_of_annotation_is_read_as_the_authors_text():
    page = pymupdf.open().new_page()
    page.add_stamp_annot(pymupdf.Rect(50, 50, 300, 120))
    assert page.get_text().strip()
    take_annotations(page)
    assert not page.get_text().strip()


def test_a_remote_model_answers_from_public_papers_when_a_private_note_ranks_first(lantern, claude):
    note = lantern.file("mine.md", f"# {QUESTION}\n\nLantern checks each click with zyxmarker, as I found out.\n")
    lantern.workspace.ingest(note, private=True, writer="extractive")
    assert lantern.workspace.query(QUESTION, writer="extractive").results[0].private

    found = lantern.workspace.query(QUESTION, limit=1, save=True)
    assert found.answered_by == claude.bodies[0]["model"]
    assert {item.source for each in found.sentences for item in each.evidence} <= {each.id for each in found.results}
    assert MARKER not in sent(claude)

    claude.requests.clear()
    for question, source in ((MARKER, None), (QUESTION, found.results[0].id)):
        found = lantern.workspace.query(question, source=source)
        assert (found.answered_by, claude.requests) == ("quotation", [])
        assert "private or your own" in found.notes[-1]


@pytest.mark.parametrize("question", ["HotpotQA", "EMB", "careful agent"])
def test_with_nothing_private_the_model_is_asked(lantern, claude, question):
    found = lantern.workspace.query(question)
    assert claude.requests
    assert not any("private" in note for note in found.notes)


def test_the_readers_own_tag_chooses_what_a_remote_model_is_shown(lantern, claude):
    edit(lantern.page("lantern"), "### My notes\n", "### My notes\n#thesis\n")
    assert lantern.workspace.query(QUESTION, tag="thesis").answered_by == claude.bodies[0]["model"]
    assert lantern.workspace.compose("web agent", tag="thesis").sources == [lantern.entry("lantern")["id"]]


def test_a_remote_critic_is_not_shown_the_notes_that_a_local_model_read(lantern, claude, monkeypatch):
    edit(lantern.page("lantern"), "### My notes\n", "### My notes\nOtters would love the zyxmarker design.\n")
    with OllamaServer(alter=first_passage) as ollama:
        ollama.use(monkeypatch)
        lantern.configure(writer="ollama", tasks={"check": {"provider": "claude"}})
        lantern.workspace.query("Which design would otters love?")
    assert MARKER in sent(ollama)
    assert MARKER not in sent(claude)


def test_explain_blames_privacy_only_when_that_is_the_cause(wiki, claude):
    def hint():
        with pytest.raises(InvalidRequest) as refusal:
            explain(wiki.root, ExplainRequest(None), no_progress)
        return refusal.value.hint

    wiki.workspace.ingest(wiki.file("Lantern.md", paper("Lantern")), writer="extractive")
    assert hint().startswith("Add sources")
    wiki.workspace.ingest(wiki.file("Marrow.md", paper("Marrow")), writer="extractive", private=True)
    assert hint().startswith("Private sources")
