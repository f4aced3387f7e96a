"""`remove` destroys none of the reader's words, releases nothing, and hands no full text to git."""

import subprocess

import pytest

from tests.support.wiki import edit

SECRET = (
    "# Plan\n\nThe zeppelin budget is hidden from the board until spring.\n\nWe meet in the old hangar on Mondays.\n"
)
HERON = "# Heron\n\nThe heron hunts in shallow water at dawn, and rests by day.\n\nIt nests in tall trees.\n"


def tracked(wiki):
    subprocess.run(["git", "init", "-q"], cwd=wiki.root, check=True)
    listed = subprocess.check_output(["git", "ls-files", "-oz", "--exclude-standard"], cwd=wiki.root, text=True)
    return listed.split("\0")


@pytest.mark.parametrize(
    ("old", "new"), [("It nests", "My thought.\n\nIt nests"), ("shallow", "==shallow=="), ("title:", "mine: 1\ntitle:")]
)
def test_a_snapshot_that_was_typed_into_is_archived_out_of_git(wiki, old, new):
    wiki.workspace.ingest(wiki.file("heron.md", HERON))
    edit(wiki.vault / wiki.entry("heron")["uri_full"], old, new)

    (archived,) = wiki.workspace.remove("heron").archived

    assert new in (wiki.vault / archived).read_text()
    assert f"vault/{archived}" not in tracked(wiki)


def test_a_snapshot_that_was_only_reformatted_or_retitled_is_deleted(wiki):
    wiki.workspace.ingest(wiki.file("heron.md", HERON))
    edit(wiki.vault / wiki.entry("heron")["uri_full"], "\n\n", "\r\n\r\n\r\n")
    wiki.workspace.ingest(wiki.file("heron.md", HERON.replace("# Heron", "# Grey heron")))
    assert wiki.workspace.remove("heron").archived == []


def test_a_lost_cache_archives_nothing_more(demo, monkeypatch, tmp_path):
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "new cache"))
    assert demo.workspace.remove([entry["id"] for entry in demo.index["sources"]]).archived == []


def test_full_text_stays_out_of_git_in_a_vault_of_another_name(wiki):
    wiki.configure(vault="notes")
    wiki.workspace.ingest(wiki.file("heron.md", HERON))
    assert [path for path in tracked(wiki) if "/raw/" in path] == []


def test_words_in_a_highlights_note_and_in_the_entry_last(wiki):
    rows = "Highlight,Book Title,Book Author\nHerons wait for hours.,Waders,Ann Lee\n"
    wiki.workspace.ingest(wiki.file("readwise.csv", rows))
    note = wiki.vault / wiki.entry("waders")["uri_highlights"]
    edit(note, "“Herons", "My thought.\n\n“Herons")
    edit(wiki.root / "index.yaml", "  tags:", "  shelf: Lent to Bo\n  tags:")
    wiki.workspace.ingest(wiki.file("readwise.csv", rows + "Storks do not.,Waders,Ann Lee\n"))
    assert [note.read_text().count(words) for words in ("My thought.", "Herons wait", "Storks do not.")] == [1, 1, 1]

    kept = "".join((wiki.vault / path).read_text() for path in wiki.workspace.remove("waders").archived)
    assert "My thought." in kept
    assert "Lent to Bo" in kept


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plan.md", SECRET),
        ("plan.md", "# Other\n\nAll of it was rewritten, and the zeppelin is now a secret boat.\n"),
        ("elsewhere/copy.txt", SECRET),
        ("renamed.md", SECRET.replace("# Plan", "# Scheme").replace("Mondays", "Fridays")),
        ("heron.md", SECRET),
    ],
)
def test_a_removed_private_note_comes_back_private(wiki, name, text):
    folder = wiki.file("heron.md", HERON).parent
    wiki.workspace.ingest(folder)
    wiki.workspace.ingest(wiki.file("plan.md", SECRET), private=True)
    wiki.workspace.remove(run="last")
    (folder / "plan.md").unlink()
    wiki.file(name, text)
    wiki.file("stork.md", "# Plan\n\nThe stork flies south in autumn, and comes back in spring.\n")

    wiki.workspace.ingest(folder)

    assert sum(bool(entry.get("private")) for entry in wiki.index["sources"]) == 1
    assert "zeppelin" not in str(wiki.files("export"))
    assert "stork" in str(wiki.files("export"))


def test_a_note_that_came_back_can_be_released_for_good(wiki):
    wiki.workspace.ingest(wiki.file("plan.md", SECRET), private=True)
    wiki.workspace.remove("plan")
    wiki.workspace.ingest(wiki.file("plan.md", SECRET))
    assert wiki.workspace.release("plan").released == ["plan"]
    wiki.workspace.ingest(wiki.file("plan.md", SECRET + "\nOne more line.\n"))
    assert "private" not in wiki.entry("plan")


def test_the_last_run_is_the_last_wherever_the_zone_and_the_clock_move(wiki, monkeypatch):
    moves = {"heron": ("Asia/Tokyo", "09T12"), "stork": ("America/Lima", "09T13"), "ibis": ("UTC", "02T08")}
    for name, (zone, time) in moves.items():
        wiki.configure(time_zone=zone)
        monkeypatch.setenv("RESEARCHWIKI_NOW", f"2026-06-{time}:00:00Z")
        wiki.workspace.ingest(wiki.file(f"{name}.md", f"The {name} hunts in shallow water at dawn.\n"))
    log = (wiki.vault / "log.md").read_text()
    assert sorted(moves, key=log.index) == ["ibis", "stork", "heron"]
    assert [wiki.workspace.remove(run="last").removed for _ in moves] == [["ibis"], ["stork"], ["heron"]]
