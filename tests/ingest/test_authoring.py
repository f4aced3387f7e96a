import pytest

from researchwiki.ingest import author as authoring
from tests.support.models import CUT_OFF, REFUSAL
from tests.support.wiki import edit, paper_pdf

INVENTED = "Zorblax reaches 99.9% on MoonBench"


@pytest.fixture
def paper(wiki):
    return wiki.file("lantern.pdf", paper_pdf())


def published(wiki):
    return b"".join([*wiki.files("vault").values(), *wiki.files("export").values(), str(wiki.index).encode()]).decode(
        errors="replace"
    )


def test_a_statement_that_fails_is_kept_and_published_nowhere(wiki, paper, claude):
    claude.alter = lambda reply, _: {**reply, "tldr": [reply["tldr"][0], {"cites": [2], "text": INVENTED}]}

    assert wiki.run("ingest", paper).exit_code == 0

    assert "Zorblax" not in published(wiki)
    assert any(INVENTED.encode() in content for content in wiki.files("records/written").values())
    assert "1 statement was held back" in wiki.page("lantern").read_text()


def test_a_reply_of_which_nothing_passes_gives_the_extractive_record(wiki, paper, claude):
    claude.alter = lambda *_: {"tldr": [{"cites": [2], "text": INVENTED}], "impact": [], "architecture": [], "risk": []}

    result = wiki.run("ingest", paper)

    assert "Nothing that the model wrote passed" in result.stdout
    assert "Extractive summary" in wiki.page("lantern").read_text()
    assert "Zorblax" not in published(wiki)


@pytest.mark.parametrize(("fault", "words"), [(REFUSAL, "refused"), (CUT_OFF, "cut off")])
def test_a_bad_reply_gives_an_extractive_page_and_no_second_call_that_day(wiki, arxiv, claude, fault, words):
    claude.faults.append(fault)

    result = wiki.run("ingest")
    wiki.run("ingest")

    assert (result.exit_code, len(claude.writes)) == (3, 2)
    assert words in result.stdout
    assert "71.4%" in wiki.page("lantern").read_text()


def test_capped_papers_wait_and_are_upgraded_in_place(wiki, arxiv, claude):
    assert wiki.run("ingest", "--max-cost", "0").exit_code == 3
    assert claude.requests == []
    assert "waits for a later run" in wiki.page("lantern").read_text()
    assert wiki.workspace.status().pending == 2

    assert wiki.run("ingest").exit_code == 0
    assert "Written by Claude" in wiki.page("lantern").read_text()
    assert (len(claude.writes), len(arxiv.downloads), wiki.workspace.status().pending) == (2, 2, 0)


def test_a_reply_that_arrived_before_a_crash_is_used_by_the_next_run(wiki, paper, claude, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(authoring.Author, "store", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        assert wiki.run("ingest", paper).exit_code == 130

    assert wiki.run("ingest", paper).exit_code == 0
    assert "Written by Claude" in wiki.page("lantern").read_text()
    assert (len(claude.writes), len(claude.checks)) == (1, 1)


def test_a_private_source_reaches_neither_the_model_nor_the_export(wiki, paper, claude):
    assert wiki.run("ingest", "--private", paper).exit_code == 0

    assert claude.requests == []
    assert "71.4%" in wiki.page("lantern").read_text()
    assert b"lantern" not in b"".join(wiki.files("export").values()).lower()


def test_a_mistake_in_the_prompts_stops_the_run_before_any_download(wiki, arxiv, claude):
    edit(wiki.root / "config/prompts.yaml", "system:", "sistem:")

    result = wiki.run("ingest")

    assert (result.exit_code, arxiv.downloads) == (1, [])
    assert "prompts.yaml" in result.stderr
