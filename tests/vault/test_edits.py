import shutil

import pytest

from researchwiki.store import page_bases as bases
from researchwiki.vault import page_writer as writer
from tests.support.wiki import broken_links, edit, paper_pdf


@pytest.fixture
def page(wiki):
    wiki.workspace.ingest(wiki.file("v1.pdf", paper_pdf(stamp="2606.00001v1")))
    return wiki.page("lantern")


def new_version(wiki):
    return wiki.run("ingest", wiki.file("v2.pdf", paper_pdf(score="80.5", stamp="2606.00001v2")))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_edits_survive_while_the_page_updates(wiki, page, line_end):
    edit(page, "rating:", "rating: 6\nproject: thesis # mine")
    edit(page, "### My notes\n", "### My notes\nAsk Bo about this.\n")
    edit(page, "cannot undo a payment", "cannot (yet!) undo a payment")
    page.write_bytes(page.read_text().replace("\n", line_end).encode())

    new_version(wiki)

    text = page.read_bytes().decode()
    assert all(mine in text for mine in (f"6{line_end}project: thesis # mine", "Ask Bo about this.", "(yet!)"))
    assert ("80.5%" in text, "solves 71.4%" in text, text.count("undo a payment")) == (True, False, 1)
    assert wiki.exported("index.json")["sources"][0]["rating"] == 6
    assert broken_links(wiki.vault) == []


@pytest.mark.parametrize("keep_cache", [True, False])
def test_a_moved_page_keeps_updating_and_our_links_follow(wiki, page, keep_cache, monkeypatch, tmp_path):
    moved = wiki.vault / "Favourites" / "Best.md"
    moved.parent.mkdir()
    page.rename(moved)
    edit(wiki.vault / "wiki/daily/Papers 2026-06-09.md", "Web Agent]]**", "Web Agent]]** (read on the train)")
    if not keep_cache:
        monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "new cache"))

    new_version(wiki)

    assert (wiki.page("lantern"), page.exists()) == (moved, False)
    assert "80.5%" in moved.read_text()
    assert "**[[Best]]** (read on the train)" in (wiki.vault / "wiki/daily/Papers 2026-06-09.md").read_text()
    assert broken_links(wiki.vault) == []


def test_a_deleted_page_stays_deleted_and_nothing_links_to_it(wiki, page):
    page.unlink()
    new_version(wiki)
    wiki.workspace.build()
    assert (page.exists(), wiki.entry("lantern")["uri_source_page"]) == (False, None)
    assert broken_links(wiki.vault) == []


def test_a_conflict_copy_is_reported_and_never_touched(wiki, page):
    copy = shutil.copy(page, page.with_name(f"{page.stem} (conflicted copy 2026-06-09).md"))
    before = copy.read_bytes()
    assert "conflicted copy" in new_version(wiki).stdout
    page.unlink()
    wiki.workspace.build()
    assert (copy.read_bytes(), wiki.entry("lantern")["uri_source_page"]) == (before, None)


def test_a_note_of_the_readers_with_our_name_is_left_alone(wiki):
    theirs = wiki.vault / "wiki/sources/lantern - a careful web agent.md"
    theirs.parent.mkdir(parents=True, exist_ok=True)
    theirs.write_text("Mine\n")
    wiki.workspace.ingest(wiki.file("v1.pdf", paper_pdf()))
    assert (theirs.read_text(), wiki.page("lantern").name) == ("Mine\n", "Lantern - A Careful Web Agent (2).md")


def test_a_page_with_no_base_is_not_overwritten(wiki, page):
    edit(page, "cannot undo", "can never undo")
    shutil.rmtree(wiki.root / "records/bases/pages")
    new_version(wiki)
    assert "can never undo" in page.read_text()


def test_a_save_made_while_we_write_is_merged(wiki, page, monkeypatch):
    swap_file = writer.swap_file

    def save_first(path, data, expected):
        if path == page and "Just typed" not in page.read_text():
            edit(page, "### My notes\n", "### My notes\nJust typed.\n")
        return swap_file(path, data, expected=expected)

    monkeypatch.setattr(writer, "swap_file", save_first)
    new_version(wiki)
    assert all(text in page.read_text() for text in ("Just typed.", "80.5%"))


@pytest.mark.parametrize("step", [(writer, "swap_file"), (bases.Bases, "confirm")])
def test_a_crash_on_either_side_of_the_write_and_an_edit_after_it_merge_rightly(wiki, page, monkeypatch, step):
    real = getattr(*step)

    def crash(*arguments, **options):
        if any(str(page.name) in str(getattr(argument, "path", argument))[:300] for argument in arguments):
            raise KeyboardInterrupt
        return real(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(*step, crash)
        assert new_version(wiki).exit_code == 130
    edit(page, "### My notes\n", "### My notes\nAfter the crash.\n")

    wiki.workspace.build()

    text = page.read_text()
    assert ("After the crash." in text, "80.5%" in text, "solves 71.4%" in text) == (True, True, False)
