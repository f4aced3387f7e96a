"""Generated text stays ours when the vault goes back in time, is reformatted, or lies behind links."""

import shutil

import pytest

from researchwiki.errors import WorkspaceError
from researchwiki.store.stamps import stamps_under
from tests.support.vault_tools import LINTER_RULES, freshly_built, lint, note, put_back, said, with_result
from tests.support.wiki import broken_links, edit


def add(wiki, name, score="71.4"):
    wiki.workspace.ingest(wiki.file(f"{name}.md", note(name, score)))


@pytest.fixture
def two(wiki):
    wiki.workspace.ingest([wiki.file(f"{name}.md", note(name)) for name in ("LanternNet", "MarrowNet")])
    return wiki


@pytest.fixture
def listing(claude, wiki):
    """The list of concepts, which is empty until a model names one in two sources."""
    claude.alter = with_result
    return wiki.vault / "wiki/All concepts.md"


def test_an_older_copy_of_the_vault_catches_up(two, tmp_path):
    copy = shutil.copytree(two.vault, tmp_path / "copy")
    add(two, "LanternNet", "80.5")
    two.workspace.remove("marrownet")
    add(two, "NettleNet")
    before = said(two.vault)

    put_back(copy, two.vault)
    report = two.workspace.build()

    assert (said(two.vault), report.archived, report.deleted_by_reader) == (before, [], [])


def test_the_same_copy_can_be_put_back_again(two, tmp_path):
    copy = shutil.copytree(two.vault, tmp_path / "copy")
    add(two, "LanternNet", "80.5")
    add(two, "NettleNet")
    for score in ("81.5", "82.5"):
        put_back(copy, two.vault)
        add(two, "LanternNet", score)

    assert said(two.vault) == freshly_built(two.root, tmp_path / "fresh")


def test_edits_and_deletions_outlast_a_run_without_the_vaults_drive(two, tmp_path):
    page, deleted = two.page("lantern"), two.page("marrow")
    deleted.unlink()
    edit(page, "> You added this source.\n", "")
    two.workspace.build()
    edit(page, "We propose", "We (they!) propose")
    drive = two.vault.rename(tmp_path / "drive")
    add(two, "NettleNet")
    add(two, "LanternNet", "80.5")

    put_back(drive, two.vault)
    two.workspace.build()

    text = page.read_text()
    assert ("of 80.5%" in text, "of 71.4%" in text, "You added" in text) == (True, False, False)
    assert ("(they!)" in text, text.count("propose LanternNet")) == (True, 1)
    assert (deleted.exists(), two.page("nettle").exists()) == (False, True)


def test_one_restored_page_catches_up_and_deleting_the_newest_lines_is_an_edit(two):
    page, listing = two.page("lantern"), two.vault / "wiki/listings/Sources 2026-06.md"
    old = page.read_text()
    add(two, "LanternNet", "80.5")
    add(two, "NettleNet")
    new = page.read_text()
    shorter = "".join(line for line in listing.read_text().splitlines(keepends=True) if "NettleNet" not in line)
    listing.write_text(shorter)
    two.workspace.build()

    page.write_text(old)
    two.workspace.build()

    assert (page.read_text(), listing.read_text()) == (new, shorter)


def test_a_restored_page_that_the_reader_had_edited_catches_up(listing, two, tmp_path):
    edit(listing, "[[TrailBench]] (2)", "[[TrailBench]] (2), my favourite")
    two.workspace.remove("lanternnet")
    edit(listing, "share it.*", "share it.* Or three?")
    copy = shutil.copytree(two.vault, tmp_path / "copy")
    add(two, "LanternNet")
    add(two, "MarrowNet", "80.5")
    before = listing.read_text()

    put_back(copy, two.vault)
    two.workspace.build()

    assert "[[PRM]]" in before
    assert set(listing.read_text().splitlines()) >= set(before.splitlines())


def test_a_reworded_heading_gets_its_lines_back(listing, two):
    edit(listing, "### Methods", "### Tricks")
    before = listing.read_text()
    two.workspace.remove("lanternnet")
    add(two, "LanternNet")

    assert listing.read_text() == before


def test_a_restored_snapshot_is_taken_up_when_its_source_comes_back(two, tmp_path, monkeypatch):
    copy = shutil.copytree(two.vault, tmp_path / "copy")
    two.workspace.remove("marrownet")
    put_back(copy, two.vault)
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-07-09T12:00:00Z")
    add(two, "MarrowNet")

    assert [path.parent.name for path in two.vault.glob("raw/*/marrownet-*")] == ["2026-07"]
    assert broken_links(two.vault) == []


def test_a_removed_source_leaves_no_line_on_reformatted_pages(demo, tmp_path):
    lint(demo.vault, *LINTER_RULES)
    assert demo.workspace.remove(demo.entry("chaffcut")["id"]).archived == []
    assert said(demo.vault) == freshly_built(demo.root, tmp_path / "fresh")


@pytest.mark.parametrize(("old", "new"), [("rating:", "rating: # later"), ("cannot undo", "**cannot** undo")])
def test_a_comment_or_added_emphasis_is_no_formatting(wiki, old, new):
    add(wiki, "LanternNet")
    edit(wiki.page("lantern"), old, new)
    assert "archive/LanternNet.md" in wiki.workspace.remove("lanternnet").archived


def test_pages_behind_a_link_are_kept_up_and_a_broken_link_deletes_none(two, tmp_path):
    sources = two.vault / "wiki/sources"
    sources.symlink_to(sources.rename(tmp_path / "elsewhere"))
    add(two, "LanternNet", "80.5")
    assert "80.5" in (tmp_path / "elsewhere/LanternNet.md").read_text()

    (tmp_path / "elsewhere").rename(tmp_path / "away")
    with pytest.raises(WorkspaceError, match="which is not there"):
        two.workspace.build()
    (tmp_path / "away").rename(tmp_path / "elsewhere")
    assert two.workspace.build().deleted_by_reader == []


def test_each_linked_folder_is_listed_once(tmp_path):
    for name in ("vault/real/a.md", "vault/raw/deep/b.md", "outside/c.md", "beside.md"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    links = {
        "vault/alias": "vault/real",
        "vault/real/up": "vault",
        "vault/above": ".",
        "vault/skipped": "vault/raw/deep",
        "vault/first": "outside",
        "vault/second": "outside",
        "outside/round": "outside",
        "vault/self.md": "vault/self.md",
    }
    for link, target in links.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    assert set(stamps_under(tmp_path / "vault", (".md",), [tmp_path / "vault/raw"])) == {"real/a.md", "first/c.md"}
