import shutil

import pytest

from tests.release.freeze import HERE
from tests.support.models import REFUSAL, AnthropicServer, OllamaServer
from tests.support.wiki import Wiki, broken_links, paper_pdf

ID = "lantern-a-careful-web-agent"
NATURAL = "Simply trying again falls well short, at 58.9%."  # which the word rules withhold
SWAPPED = "Lantern destroys 71.4% of the tasks in TrailBench."  # which they pass


@pytest.fixture
def paper(wiki):
    return wiki.file("lantern.pdf", paper_pdf())


def writing(claude, **parts):
    """Each part is a list of texts or of objects. They cite the abstract's second sentence."""
    items = {
        part: [{"cites": [2], **({"text": item} if isinstance(item, str) else item)} for item in said]
        for part, said in parts.items()
    }
    claude.alter = lambda reply, _: {**reply, "tldr": reply["tldr"][:1], "impact": [], **items}


def test_the_critic_decides_what_code_cannot_and_sees_only_statements_and_quotes(wiki, paper, claude):
    writing(claude, impact=[NATURAL, SWAPPED])
    claude.judge = lambda statement: ("Unsupported" if "destroys" in statement else "supported", "")

    assert wiki.run("ingest", paper).exit_code == 0

    page, (check,) = wiki.page(ID).read_text(), claude.checks
    assert (NATURAL in page, "destroys" in page) == (True, False)
    assert "a second model call (claude-sonnet-5-6) read each statement" in page
    assert ("## Abstract" in check, "Agents that browse" in check, "wasted clicks" in check) == (True, True, False)
    assert [(item.text, item.reasons) for item in wiki.workspace.review().items] == [(SWAPPED, ["the critic: as read"])]
    assert [row["step"] for row in wiki.audit] == ["parse", "write", "check"]


def test_no_critic_can_pass_an_invented_number_or_name(wiki, paper, claude):
    labelled = {"label": "MoonBench", "text": "Lantern solves 71.4%."}
    row = {"method": "Zorblax", "dataset": "TrailBench", "metric": "accuracy", "value": "71.4%"}
    writing(
        claude,
        problem=["Zorblax could not click."],
        takeaway=["Lantern solves 99.9% of the tasks."],
        impact=[labelled, NATURAL],
        results=[row, row | {"method": "Lantern", "setting": "99.9 steps"}],
        questions=["Does it beat Zorblax?"],
        terms=[{"name": "Zorblax"}],
    )

    wiki.run("ingest", paper)

    published = b"".join([*wiki.files("vault/wiki").values(), *wiki.files("export").values()])
    assert not [name for name in (b"Zorblax", b"99.9", b"MoonBench") if name in published]
    assert NATURAL.encode() in published


def test_a_correction_is_published_only_if_it_passes_codes_half(wiki, paper, claude):
    corrections = {
        "Tasks: Lantern solves 17.4%.": "Tasks on TrailBench: Lantern solves 71.4%.",
        SWAPPED: "Lantern solves 88.8% of the tasks.",
    }
    writing(claude, impact=[{"label": "Tasks", "text": "Lantern solves 17.4%."}, SWAPPED])
    claude.judge = lambda said: ("corrected", corrections[said]) if said in corrections else ("supported", "")

    wiki.run("ingest", paper)

    page = wiki.page(ID).read_text()
    assert "- **Tasks on TrailBench:** Lantern solves 71.4%." in page
    assert not [words for words in ("17.4", "88.8", "destroys") if words in page]


def test_the_page_has_a_problem_a_takeaway_and_bullets_that_keep_their_subject(wiki, paper, claude):
    part = {"cites": [4], "label": "Planner", "text": "A frozen Otter-7B proposes each click."}
    writing(claude, problem=["Agents click blindly."], takeaway=[NATURAL], architecture=[part])

    wiki.run("ingest", paper)

    page = wiki.page(ID).read_text()
    assert page.index("**The problem.** Agents click blindly. [[") < page.index("### TL;DR")
    assert f"> [!tip] Worth remembering\n> {NATURAL} [[" in page
    assert "- **Planner.** A frozen Otter-7B proposes each click. [[" in page
    assert wiki.entry(ID)["summary"].startswith("We propose Lantern")
    assert wiki.exported(f"sources/{ID}.json")["claims"][0]["section"] == "The problem"


@pytest.mark.parametrize(
    ("offered", "shown"),
    [("github.com/ada/lantern", True), ("https://github.com/bo/parser", False), ("https://github.com/ada", False)],
)
def test_the_code_link_is_the_papers_own(wiki, claude, offered, shown):
    note = "# Lantern\n\nLantern is a careful web agent. It parses with https://github.com/bo/parser. "
    note += "All of it lives at https://github.com/ada/lantern.\n"
    claude.alter = lambda reply, _: {**reply, "code_url": offered}
    claude.judge = lambda said: ("unsupported" if "own code" in said and "parser" in said else "supported", "")

    wiki.run("ingest", wiki.file("lantern.md", note))

    page = wiki.page("lantern").read_text()
    assert ("[Code](" in page, "[Code](https://github.com/ada/lantern)" in page) == (shown, shown)


def test_word_rules_stand_in_during_an_outage_and_the_next_run_only_checks(wiki, arxiv, claude):
    del arxiv.papers[next(name for name in arxiv.papers if "00002" in str(name))]
    writing(claude, impact=[NATURAL])
    claude.faults += [None, claude.error(401)]

    result = wiki.run("ingest")

    assert (result.exit_code, "No critic has read its page" in result.stdout) == (3, True)
    page = wiki.page(ID).read_text()
    assert ("word rules stood in" in page, NATURAL in page) == (True, False)

    assert wiki.run("ingest").exit_code == 0
    page = wiki.page(ID).read_text()
    assert ("word rules" in page, NATURAL in page, len(claude.writes)) == (False, True, 1)
    assert (wiki.workspace.status().pending, wiki.workspace.review().total) == (0, 0)


def test_a_critic_that_skips_a_statement_approves_nothing(wiki, paper, claude, monkeypatch):
    monkeypatch.setattr("tests.support.models.critics_reply", lambda *_: {"verdicts": []})

    assert wiki.run("ingest", paper).exit_code == 3

    assert (len(claude.checks), "word rules stood in" in wiki.page(ID).read_text()) == (2, True)


def test_each_kind_can_have_its_own_model_and_a_private_source_stays_here(wiki, paper, claude, monkeypatch):
    wiki.configure(time_zone="UTC", writer="ollama", tasks={"check": "Claude / claude-haiku-5-5"})
    with OllamaServer() as ollama:
        ollama.use(monkeypatch)
        wiki.run("ingest", paper)
        wiki.run("ingest", "--private", wiki.file("marrow.pdf", paper_pdf("Marrow")))

    assert [(body["model"], "Marrow" in str(body)) for body in claude.bodies] == [("claude-haiku-5-5", False)]
    assert (len(ollama.writes), len(ollama.checks)) == (2, 1)


def test_after_a_refusal_the_second_model_writes_and_both_are_billed(wiki, paper, monkeypatch):
    wiki.configure(time_zone="UTC", tasks={"on_refusal": "claude/claude-opus-5-6"})
    with AnthropicServer(faults=[REFUSAL], usage=(1000, 100)) as claude:
        claude.use(monkeypatch)
        report = wiki.workspace.ingest(paper)

    assert (report.exit_code, report.model_calls, report.cost_usd) == (0, 3, 0.003 + 0.006 + 0.003)
    assert "(claude-opus-5-6) from the full text, after claude-sonnet-5-6 refused it" in wiki.page(ID).read_text()
    assert wiki.workspace.rewrite(dry_run=True).records == []


def test_after_an_unusable_reply_rewrite_asks_again(wiki, paper, claude):
    claude.alter = lambda *_: "No JSON today."
    assert "rewrite ID" in wiki.run("ingest", paper).stdout
    claude.alter = None

    assert wiki.run("rewrite", ID).exit_code == 0

    assert (len(claude.writes), "Written by Claude" in wiki.page(ID).read_text()) == (3, True)


def test_what_the_rules_withheld_is_published_once_a_critic_is_asked(wiki, paper, claude):
    wiki.configure(time_zone="UTC", tasks={"check": "none"})
    writing(claude, impact=[{"label": "TrailBench", "text": NATURAL}])
    assert (wiki.run("ingest", paper).exit_code, claude.checks) == (0, [])
    assert wiki.run("rewrite", "--check").exit_code == 2
    wiki.configure(time_zone="UTC")

    assert "no critic has read it" in wiki.run("rewrite").stdout

    assert f"**TrailBench:** {NATURAL}" in wiki.page(ID).read_text()
    assert (len(claude.writes), len(claude.checks), wiki.workspace.review().total) == (1, 1, 0)


def test_released_records_get_a_critic_without_being_written_again(tmp_path, claude):
    shutil.unpack_archive(HERE / "format-1.tar.gz", tmp_path / "old", filter="data")
    wiki = Wiki(tmp_path / "old")
    assert "No critic has read this page" in wiki.page("marrow").read_text()
    claude.judge = lambda statement: ("unsupported" if "wasted clicks" in statement else "supported", "")

    assert wiki.run("rewrite", "--check").exit_code == 0
    assert wiki.run("rewrite", "--check").exit_code == 0

    page = wiki.page("marrow").read_text()
    assert ("a second model call" in page, "Ask Bo" in page, "wasted clicks" in page) == (True, True, False)
    assert (claude.writes, len(claude.checks), broken_links(wiki.vault)) == ([], 2, [])
