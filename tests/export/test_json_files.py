import shutil

from tests.support.wiki import HEADINGS, edit, paper_pdf


def test_a_source_is_exported_with_its_claims_and_none_of_the_readers_notes(demo):
    edit(demo.page("waymark"), "### My notes\n", "### My notes\nA secret thought.\n")
    edit(demo.page("waymark"), "read: false", "read: true")
    demo.workspace.export()

    source = demo.exported(f"sources/{demo.entry('waymark')['id']}.json")

    assert source.items() >= demo.entry("waymark").items()
    assert (source["read"], source["rating"]) == (True, None)
    assert all(heading in source["summary_markdown"] for heading in HEADINGS)
    evidence = source["claims"][0]["evidence"][0]
    note, _, block = evidence["link"].partition("#")
    assert f"{block}\n" in (demo.vault / note).read_text()
    assert (evidence["page"], evidence["quote"]) == (1, source["claims"][0]["text"])
    assert b"secret thought" not in b"".join(demo.files("export").values())


def test_latest_holds_only_the_newest_day(demo):
    demo.workspace.ingest(demo.file("new.pdf", paper_pdf()))
    assert [source["title"] for source in demo.exported("latest.json")["sources"]] == ["Lantern: A Careful Web Agent"]
    assert len(demo.exported("index.json")["sources"]) == 8


def test_a_deleted_export_comes_back_the_same(demo):
    before = demo.files("export")
    shutil.rmtree(demo.root / "export")
    assert demo.workspace.export().sources == 7
    assert demo.files("export") == before
