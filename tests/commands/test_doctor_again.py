"""A second `doctor` reads only what changed, and finds what a full one does."""

import pytest

from researchwiki.commands.doctor import examination
from researchwiki.store.layout import workspace_cache
from researchwiki.store.library import Library
from tests.support.wiki import edit

NOTE = "# Tides\n\nThe moon pulls the sea into two bulges, and the earth turns beneath them.\n"


def one(wiki, pattern):
    return next(wiki.root.glob(pattern))


@pytest.fixture
def checked(wiki):
    wiki.workspace.ingest([str(wiki.file("tides.md", NOTE))])
    (wiki.vault / "Mine.md").write_text("A thought. ^mine\n")
    (wiki.vault / "Other.md").write_text("Another.\n")
    edit(wiki.page("tides"), "### My notes\n", "### My notes\n[[Mine#^mine]] [[Other]]\n")
    assert not wiki.workspace.doctor().findings
    return wiki


BREAKS = {
    "base": (2, lambda w: one(w, "records/bases/pages/*/tides*").write_text("{")),
    "record": (4, lambda w: one(w, "records/written/*/*").unlink()),
    "original": (6, lambda w: edit(one(w, "records/originals/*/*"), "moon", "noon")),
    "snapshot": (6, lambda w: edit(one(w, "vault/raw/*/*.md"), "moon", "noon")),
    "document": (7, lambda w: one(w, "records/documents/*/*").unlink()),
    "index": (9, lambda w: edit(w.root / "index.yaml", "total_sources: 1", "total_sources: 2")),
    "page": (9, lambda w: w.page("tides").unlink()),
    "id": (10, lambda w: (w.vault / "Other.md").write_text("---\nresearchwiki_id: nothing\n---\n")),
    "linked note": (11, lambda w: (w.vault / "Other.md").unlink()),
    "linked block": (11, lambda w: edit(w.vault / "Mine.md", "^mine", "^gone")),
}


@pytest.mark.parametrize(("check", "damage"), BREAKS.values(), ids=BREAKS)
def test_what_breaks_after_a_clean_check_is_found_each_time(checked, check, damage):
    damage(checked)
    first, second = checked.workspace.doctor().findings, checked.workspace.doctor().findings
    assert check in {finding.check for finding in first}
    assert first == second == checked.workspace.doctor(full=True).findings


def test_what_passed_is_not_read_again(checked, monkeypatch):
    monkeypatch.setattr(Library, "document", lambda *_: pytest.fail("A text was read."))
    assert not checked.workspace.doctor().findings


def test_a_full_check_finds_what_left_no_stamp_and_the_finding_stays(checked, monkeypatch):
    monkeypatch.setattr(examination, "stamp", lambda _: "the same")
    checked.workspace.doctor()
    edit(one(checked, "records/originals/*/*"), "moon", "noon")
    assert [checked.run("doctor", *flags).exit_code for flags in ([], ["--full"], [])] == [0, 1, 1]


def test_a_damaged_memory_is_no_fault(checked):
    (workspace_cache(checked.root) / "doctor.json").write_text('["half')
    assert not checked.workspace.doctor().findings
