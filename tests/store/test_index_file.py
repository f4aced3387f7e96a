import pytest
import yaml

from researchwiki import WorkspaceError
from researchwiki.store import index_file
from tests.support.wiki import edit, paper_pdf


def change_index(wiki, change):
    index = wiki.index
    change(index)
    (wiki.root / "index.yaml").write_text(yaml.safe_dump(index))


def test_hand_edits_win_and_outlive_the_index_and_the_cache(demo, monkeypatch, tmp_path):
    def change(index):
        index["owner"] = "me"
        index["sources"][0] |= {"summary": "About zeppelins.", "locations": 3}
        index["sources"].append({"id": "typed-in", "title": "A book"})

    change_index(demo, change)
    edited = demo.index["sources"][0]["id"]
    assert demo.workspace.query("zeppelins").results[0].id == edited
    demo.workspace.build()
    (demo.root / "index.yaml").unlink()
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "new cache"))

    demo.workspace.build()

    assert (demo.index["owner"], demo.index["total_sources"]) == ("me", 8)
    assert (demo.entry(edited)["summary"], demo.entry(edited)["locations"]) == ("About zeppelins.", 3)
    assert demo.exported(f"sources/{edited}.json")["summary"] == "About zeppelins."
    assert demo.entry("typed-in") == {"id": "typed-in", "title": "A book"}


def test_a_deleted_entry_is_restored_and_a_deleted_key_of_the_readers_is_not(demo):
    before = demo.index
    change_index(demo, lambda index: index["sources"][0].update(locations=3))
    demo.workspace.build()
    change_index(demo, lambda index: (index["sources"][0].pop("locations"), index["sources"].pop()))
    demo.workspace.build()
    assert demo.index == before


def test_an_entry_left_stale_by_a_crash_is_no_hand_edit(wiki, monkeypatch, tmp_path):
    wiki.workspace.ingest(wiki.file("1.pdf", paper_pdf(stamp="2606.00001v1")))
    write_file = index_file.write_file

    def fail_on_index(path, content):
        if path.name == "index.yaml":
            raise OSError(28, "No space left on device")
        return write_file(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(index_file, "write_file", fail_on_index)
        assert wiki.run("ingest", wiki.file("2.pdf", paper_pdf(score="80.5", stamp="2606.00001v2"))).exit_code == 1
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "new cache"))

    wiki.workspace.build()

    assert "80.5%" in wiki.entry("lantern")["summary"]


@pytest.mark.parametrize("damage", ["sources: [\n", "<<<<<<< HEAD\nsources:\n"])
def test_an_index_that_cannot_be_read_is_not_overwritten(demo, damage):
    edit(demo.root / "index.yaml", "sources:\n", damage)
    before = demo.files()
    with pytest.raises(WorkspaceError, match=r"index\.yaml (is not valid YAML|has git conflict marks)"):
        demo.workspace.build()
    assert demo.files() == before


def test_an_arxiv_id_stays_text_even_when_its_quotes_are_lost(wiki):
    wiki.workspace.ingest(wiki.file("1.pdf", paper_pdf(stamp="2501.10000v1")))
    edit(wiki.root / "index.yaml", "'2501.10000'", "2501.10000")
    wiki.workspace.build()
    assert wiki.entry("lantern")["arxiv_id"] == "2501.10000"
