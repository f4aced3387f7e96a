import pytest

from researchwiki.build import removals as erase
from tests.support.wiki import broken_links, edit, paper_pdf


def outputs(wiki):
    vault = {path: content for path, content in wiki.files("vault").items() if path != "log.md"}
    return vault, wiki.files("export"), wiki.index


def test_the_wiki_is_as_if_the_source_had_never_come(demo):
    before = outputs(demo)
    cited = ("R. Oyelark. Waymark: Episodic Memory for Tool-Using Agents. 2026.",)
    demo.workspace.ingest(demo.file("new.pdf", paper_pdf(references=cited)))

    assert demo.run("remove", "lantern-a-careful-web-agent").exit_code == 0

    assert outputs(demo) == before
    assert [path.partition("/")[0] for path in demo.files("records") if "lantern" in path] == ["removed"]
    assert demo.workspace.doctor().findings == []


def test_a_page_with_the_readers_words_is_archived_with_what_it_links_to(demo):
    page = demo.page("waymark")
    edit(page, "### My notes\n", "### My notes\nKeep this thought.\n")

    report = demo.workspace.remove("Waymark: Episodic Memory for Tool-Using Agents")

    assert (report.archived[0], page.exists()) == (f"archive/{page.name}", False)
    assert "Keep this thought." in (demo.vault / report.archived[0]).read_text()
    assert any(path.endswith(".pdf") for path in report.archived)
    assert broken_links(demo.vault) == []
    assert demo.workspace.doctor().findings == []


def test_a_snapshot_that_a_note_of_the_readers_cites_is_kept(demo):
    snapshot = (demo.vault / demo.entry("waymark")["uri_full"]).stem
    (demo.vault / "Draft.md").write_text(f"As shown in [[{snapshot}]].\n")
    assert demo.workspace.remove(demo.entry("waymark")["id"]).archived == [f"archive/{snapshot}.md"]


def test_the_feed_does_not_bring_a_source_back_but_the_reader_can(wiki, arxiv, monkeypatch):
    wiki.run("ingest")
    wiki.run("remove", "arxiv.org/abs/2606.00001")
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")

    wiki.run("ingest")
    wiki.run("ingest", "--query", "lantern")
    assert wiki.index["total_sources"] == 1

    wiki.run("ingest", "2606.00001")
    wiki.run("build")
    assert wiki.page("lantern").exists()


def test_a_run_can_be_undone(demo, arxiv):
    before = demo.index
    run = demo.workspace.ingest().run
    assert len(demo.workspace.remove(run=run, dry_run=True).removed) == 2
    assert demo.index["total_sources"] == 9

    assert demo.run("remove", "--run", run).exit_code == 0
    assert demo.index == before


def test_one_unknown_name_removes_nothing_and_suggests_an_id(demo):
    result = demo.run("remove", demo.entry("gatewren")["id"], "waymark")
    assert (result.exit_code, demo.index["total_sources"]) == (1, 7)
    assert demo.entry("waymark")["id"] in result.stderr


def test_a_removal_that_was_cut_short_is_finished_by_the_next_run(demo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(erase, "_erase_texts", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            demo.workspace.remove(demo.entry("waymark")["id"])
    demo.workspace.build()
    assert not [path for path in demo.files("vault") if path.rpartition("/")[2].lower().startswith("waymark-")]
    assert (demo.index["total_sources"], demo.workspace.doctor().findings) == (6, [])


def test_a_deleted_page_comes_back_when_asked_for(demo):
    page, before = demo.page("waymark"), outputs(demo)
    source_id = demo.entry("waymark")["id"]
    page.unlink()
    assert demo.workspace.build().deleted_by_reader == [source_id]
    demo.run("build", "--restore", source_id)
    assert outputs(demo) == before
