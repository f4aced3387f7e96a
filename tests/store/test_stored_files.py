"""Stored files outlive the release that wrote them."""

from tests.support.wiki import Wiki, edit, paper_pdf


def test_a_source_of_an_unknown_origin_opens_builds_and_is_exported(tmp_path):
    wiki = Wiki(tmp_path / "wiki")
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    (path,) = wiki.root.glob("records/sources/*/*.json")
    edit(path, '"origin": "pdf"', '"origin": "podcast"')

    assert (wiki.workspace.build().problems, wiki.workspace.doctor().findings) == ([], [])
    assert wiki.entry("lantern")["origin"] == wiki.exported("index.json")["sources"][0]["origin"] == "podcast"
    assert wiki.page("lantern").exists()
