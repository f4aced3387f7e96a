from dataclasses import replace

import pytest

from researchwiki.commands.rewrite import rewrite_records as rewrite
from researchwiki.domain.document import Document
from tests.support.wiki import broken_links, edit, paper_pdf

ID = "lantern-a-careful-web-agent"


@pytest.fixture
def written(wiki, claude):
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    return wiki


def test_a_stale_record_says_why_and_what_it_costs_and_is_written_once(written, claude):
    assert written.workspace.rewrite().records == []
    edit(written.root / "config/prompts.yaml", "system: |\n", "system: |\n    Be brief.\n")
    before = written.files()

    plan = written.workspace.rewrite(dry_run=True)
    assert [(record.id, record.reasons) for record in plan.records] == [(ID, ["the prompt changed"])]
    assert plan.estimated_cost_usd > 0
    assert written.workspace.rewrite(confirm=lambda _: False).dry_run
    assert (written.files(), len(claude.writes)) == (before, 1)

    assert "the prompt changed" in written.run("rewrite").stdout
    assert "No record is stale" in written.run("rewrite").stdout
    assert len(claude.writes) == 2


def test_an_extractive_record_is_upgraded_in_place_with_the_readers_edits(wiki, claude):
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()), writer="extractive")
    edit(wiki.page(ID), "### My notes\n", "### My notes\nMine.\n")

    assert wiki.run("rewrite").exit_code == 0

    assert all(text in wiki.page(ID).read_text() for text in ("Mine.", "Written by Claude"))


def test_naming_a_current_record_asks_the_model_again(written, claude):
    claude.alter = lambda reply, _: {**reply, "risk": []}
    written.run("rewrite", ID)
    assert "found no limits or risks" in written.page(ID).read_text()
    assert (len(claude.writes), written.workspace.status().pending) == (2, 0)


def test_a_missing_key_or_a_failed_call_never_replaces_a_paid_record(written, claude, monkeypatch):
    before = written.page(ID).read_text()
    claude.faults.append(claude.error(401))
    assert written.run("rewrite", ID).exit_code != 0
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "--writer extractive" in written.run("rewrite", ID).stdout
    assert written.page(ID).read_text() == before


def test_a_better_parse_moves_the_evidence_with_no_model_call(written, claude, monkeypatch):
    parse_original = rewrite.parse_original

    def parse_differently(data, suffix, tools):
        text = parse_original(data, suffix, tools)
        blocks = (
            block.replace(text=block.text.replace("cross-entropy", "cross entropy")) for block in text.document.blocks
        )
        blocks = (
            block.replace(text=f"Note well. {block.text}", lines=()) if block.kind == "paragraph" else block
            for block in blocks
        )
        return replace(text, document=Document.assemble(blocks, original=data, parser="pdf/better"))

    old_snapshot, claims = written.entry(ID)["uri_full"], written.exported(f"sources/{ID}.json")["claims"]
    monkeypatch.setattr(rewrite, "parse_original", parse_differently)

    assert written.run("rewrite", "--reparse").exit_code == 0

    moved = written.exported(f"sources/{ID}.json")["claims"]
    assert [c["text"] for c in moved] == [c["text"].replace("cross-entropy", "cross entropy") for c in claims]
    assert all(claim["evidence"][0]["link"].startswith(written.entry(ID)["uri_full"]) for claim in moved)
    assert written.entry(ID)["uri_full"] != old_snapshot
    assert (written.vault / old_snapshot).exists()
    assert (len(claude.requests), broken_links(written.vault)) == (2, [])
    assert "a second model call" in written.page(ID).read_text()
