import pytest

from tests.support.wiki import edit, paper_pdf

ID = "lantern-a-careful-web-agent"
WRONG = "Lantern solves 91.4% of the tasks in TrailBench."


@pytest.fixture
def held(wiki, claude):
    claude.alter = lambda reply, _: {**reply, "tldr": [reply["tldr"][0], {**reply["tldr"][1], "text": WRONG}]}
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    (item,) = wiki.workspace.review().items
    return item


@pytest.fixture
def offer(wiki):
    wiki.workspace.ingest(wiki.file("v1.pdf", paper_pdf(stamp="2606.00001v1")))
    edit(wiki.page(ID), "solves 71.4%", "solves a dubious 71.4%")
    wiki.workspace.ingest(wiki.file("v2.pdf", paper_pdf(score="80.5", stamp="2606.00001v2")))
    (item,) = wiki.workspace.review().items
    return item


def test_a_held_statement_is_listed_beside_its_evidence(wiki, held):
    shown = wiki.run("review").stdout
    assert all(text in shown for text in (held.id, WRONG, "solves 71.4% of the tasks", "91.4"))


def test_an_accepted_statement_is_shown_as_the_readers_decision_and_lasts(wiki, held):
    assert wiki.run("review", "accept", held.id).exit_code == 0
    wiki.run("rewrite", ID)

    (line,) = (line for line in wiki.page(ID).read_text().splitlines() if "91.4%" in line)
    assert "accepted by you" in line
    assert [claim["text"] for claim in wiki.exported(f"sources/{ID}.json")["claims"] if claim["accepted"]] == [WRONG]
    assert wiki.workspace.review().total == 0


def test_an_edited_statement_is_published_in_the_readers_wording(wiki, held):
    wiki.run("review", "edit", held.id, "Lantern solves <most> tasks.")
    page = wiki.page(ID).read_text()
    assert ("Lantern solves &lt;most> tasks." in page, "91.4%" in page) == (True, False)


def test_a_dismissed_statement_stays_dismissed(wiki, held):
    wiki.run("review", "dismiss", held.id)
    wiki.run("rewrite", ID)
    assert (wiki.workspace.review().total, "91.4%" in wiki.page(ID).read_text()) == (0, False)
    assert wiki.run("review", "accept", held.id).exit_code == 1


def test_everything_that_is_listed_can_be_accepted(wiki, claude):
    def spoil(reply, passages):
        cites, lost = [next(iter(passages))], [len(passages) + 99]
        term = {"cites": cites, "name": "QuillNet", "kind": "method", "aliases": [], "defined": False, "role": "uses"}
        return reply | {
            "risk": [{**reply["risk"][0], "cites": lost, "text": text} for text in ("It *fails* at <b>night", WRONG)],
            "impact": [{**reply["impact"][0], "text": WRONG}],
            "questions": [{"cites": cites, "text": "Does it hold beyond 977 tasks?"}],
            "terms": [term],
            "code_url": "https://example.org/quill",
        }

    claude.alter = spoil
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    items = wiki.workspace.review(everything=True).items
    assert {item.kind for item in items} == {"risk", "impact", "question", "term", "code"}
    assert wiki.workspace.review(ID).items == items
    # Only a finding, and a heading that was left empty, need the reader.
    assert {item.kind for item in wiki.workspace.review().items} == {"risk", "impact"}
    assert "--all' adds 3 items" in wiki.run("review").output

    assert wiki.run("review", "accept", *(item.id for item in items)).exit_code == 0
    wiki.run("rewrite", ID)

    notes = wiki.page(ID).read_text().partition("### My notes")[2]
    assert all(words in notes for words in (r"It \*fails\* at &lt;b>night (accepted by you)", "example.org/quill"))
    assert "977 tasks" in (wiki.vault / "wiki/open-questions.md").read_text()
    assert wiki.workspace.review().total == 0


def test_an_offer_for_a_block_of_several_lines_can_be_accepted(wiki):
    wiki.workspace.ingest(wiki.file("v1.pdf", paper_pdf(stamp="2606.00001v1")))
    edit(wiki.page(ID), "solves 71.4%", "solves\na dubious 71.4%")
    wiki.workspace.ingest(wiki.file("v2.pdf", paper_pdf(score="80.5", stamp="2606.00001v2")))
    for item in wiki.workspace.review().items:
        assert wiki.run("review", "accept", item.id).exit_code == 0
    assert ("solves 80.5%" in wiki.page(ID).read_text(), wiki.workspace.review().total) == (True, 0)


@pytest.mark.parametrize(
    ("decision", "shown"), [(["accept"], "solves 80.5%"), (["dismiss"], "a dubious 71.4%"), (["edit"], "Both, really.")]
)
def test_a_merge_offer_can_be_taken_left_or_reworded(wiki, offer, decision, shown):
    assert ("dubious" in offer.yours, "80.5%" in offer.text) == (True, True)

    wiki.run("review", *decision, offer.id, *(["Both, really."] if decision == ["edit"] else []))
    wiki.run("build")

    tldr = wiki.page(ID).read_text().partition("### TL;DR\n")[2].partition("\n\n")[0].splitlines()
    assert (len(tldr), shown in tldr[0], wiki.workspace.review().total) == (1, True, 0)
