import json
import shutil

import pymupdf
import pytest

from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.store.layout import workspace_cache
from tests.support.wiki import edit, paper_pdf


def marked(data, words, comment):
    with pymupdf.open(stream=data) as pdf:
        page = pdf[0]
        page.add_highlight_annot(page.search_for(words)).set_info(content=comment)
        return pdf.tobytes()


@pytest.fixture
def wiki(wiki):
    wiki.original = marked(paper_pdf(), "Otter-7B", "came with it")
    wiki.workspace.ingest([wiki.file("lantern.pdf", wiki.original)])
    (wiki.pdf,) = wiki.vault.rglob("*.pdf")
    wiki.note = wiki.vault / wiki.entry("lantern")["uri_highlights"]
    return wiki


def test_marks_reach_layer_two_follow_the_pdf_and_keep_their_comments_at_home(wiki):
    wiki.pdf.write_bytes(marked(wiki.original, "wasted clicks", "ask Quillon"))
    wiki.workspace.ingest([wiki.file("other.md", "# Other\n\nKnots are counted here.\n")])

    (passage,) = wiki.workspace.query("Quillon", depth="highlights").results[0].passages
    assert (passage.kind, passage.page, "wasted clicks" in passage.text) == ("highlight", 1, True)
    served = json.dumps(AgentTools(wiki.root).read_source(wiki.entry("lantern")["id"], "highlights"))
    assert "wasted clicks" in served
    assert "Quillon" not in served + str(wiki.files("export"))

    wiki.pdf.write_bytes(marked(wiki.original, "wasted clicks", "ask Perrin"))
    shutil.rmtree(workspace_cache(wiki.root))
    wiki.workspace.build()
    assert [wiki.note.read_text().count(word) for word in ("came with it", "Quillon", "Perrin")] == [1, 0, 1]


def test_a_damaged_or_lost_pdf_and_an_erased_mark_cost_none_of_the_readers_words(wiki):
    both = marked(marked(wiki.original, "wasted clicks", "ask Quillon"), "payment", "typed into")
    wiki.pdf.write_bytes(both)
    wiki.workspace.build()
    edit(wiki.note, "typed into", "typed into, by me")
    wiki.pdf.write_bytes(marked(wiki.original, "wasted clicks", "ask Quillon"))
    wiki.workspace.build()

    wiki.pdf.write_bytes(both[:900])
    assert wiki.pdf.name in " ".join(wiki.workspace.build().notes)
    wiki.pdf.unlink()
    for _ in range(2):
        wiki.workspace.build()

    assert wiki.pdf.read_bytes() == wiki.original
    assert all(words in wiki.note.read_text() for words in ("ask Quillon", "typed into, by me"))
