import shutil

from jsonschema import Draft202012Validator

from researchwiki.export import json_files
from researchwiki.export.shapes import json_schema
from researchwiki.export.source_file import source_file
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


def test_the_published_schema_is_that_of_the_shapes(demo):
    schema = demo.root / "export" / "schema.json"
    assert schema.read_text() == json_schema()

    schema.write_text("{}")
    demo.workspace.export()

    assert schema.read_text() == json_schema()


def test_a_build_that_changes_nothing_does_not_make_the_schema_again(demo, monkeypatch):
    demo.workspace.export()
    made = []
    monkeypatch.setattr(json_files, "json_schema", lambda: made.append(1) or json_schema())

    demo.workspace.export()

    assert not made


def test_every_file_fits_the_schema_whatever_was_typed_into_the_index(demo):
    edit(
        demo.root / "index.yaml",
        "sources:\n",
        "sources:\n- {id: ../my book, title: 1984, authors: Orwell, locations: 3}\n",
    )
    demo.workspace.export()
    schema = demo.exported("schema.json")
    kinds = {"sources": "SourceFile", "comparisons": "ComparisonFile", "conflicts": "ConflictFile"}

    names = demo.files("export").keys() - {"schema.json"}
    for name in names:
        kind = kinds.get(name.partition("/")[0])
        part = {"$ref": f"#/$defs/{kind}", "$defs": schema["$defs"]} if kind else schema
        Draft202012Validator(part).validate(demo.exported(name))

    assert {name.partition("/")[0] for name in names} == {"index.json", "latest.json", *kinds}
    typed = demo.exported("index.json")["sources"][0]
    assert (typed["title"], typed["authors"], typed["locations"]) == ("1984", ["Orwell"], 3)
    assert not Draft202012Validator(schema).is_valid(demo.exported("index.json") | {"sources": [{"id": "bare"}]})


def test_a_private_source_changes_no_byte(demo):
    before = demo.files("export")
    cited = f"Some One. {demo.entry('waymark')['title']}. 2026."
    demo.workspace.ingest(demo.file("secret.pdf", paper_pdf("Waymark", references=(cited,))), private=True)
    assert demo.files("export") == before


def test_a_source_made_private_by_hand_leaves_every_file(demo):
    source_id = demo.entry("waymark")["id"]
    assert source_id.encode() in b"".join(demo.files("export/comparisons").values())
    edit(demo.root / "index.yaml", f"- id: {source_id}\n", f"- id: {source_id}\n  private: true\n")
    demo.workspace.build()
    assert [name for name, data in demo.files("export").items() if source_id in name + data.decode()] == []


def test_only_what_changed_is_serialised_and_the_result_is_that_of_a_fresh_export(demo, monkeypatch):
    demo.workspace.build()
    serialised = []
    monkeypatch.setattr(json_files, "source_file", lambda *given: serialised.append(given[1]) or source_file(*given))
    (added,) = demo.workspace.ingest(demo.file("new.pdf", paper_pdf())).added
    assert serialised == [added.id]

    demo.workspace.remove(demo.entry("waymark")["id"])
    updated = demo.files("export")
    shutil.rmtree(demo.root / "export")
    demo.workspace.export()
    assert demo.files("export") == updated


def test_a_damaged_index_is_written_again(demo):
    demo.workspace.build()
    before = demo.files("export")
    (demo.root / "export" / "index.json").write_text("{")
    demo.workspace.build()
    assert demo.files("export") == before
