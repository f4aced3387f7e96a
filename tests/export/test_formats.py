import csv
import io
import json

import pytest

from tests.support.wiki import Wiki, edit, paper_pdf


def rows(wiki, table, delimiter=","):
    return list(csv.reader(io.StringIO(wiki.run("export", "--table", table).stdout), delimiter=delimiter))


@pytest.mark.parametrize("name", ["library.bib", "library.json"])
def test_a_bibliography_comes_back_through_ingest_with_its_keys(demo, tmp_path, name):
    report = json.loads(demo.run("export", "-o", tmp_path / name, "--json").stdout)
    other = Wiki(tmp_path / "other")

    other.workspace.ingest(report["path"])

    def works(wiki):
        fields = ("citation_key", "title", "authors", "published_date")
        return sorted([entry[field] for field in fields] for entry in wiki.index["sources"])

    assert report["sources"] == 7
    assert works(other) == works(demo)
    assert demo.workspace.ingest(report["path"]).added == []


def test_no_cell_can_become_a_formula(wiki):
    wiki.workspace.ingest(wiki.file("a.pdf", paper_pdf(title="Lantern")))
    edit(next(wiki.root.glob("records/written/*/*.json")), '"quote": "', '"quote": "=cmd() ')
    edit(wiki.root / "index.yaml", "title: Lantern", 'title: "\\t=cmd();@SUM(1)"\n  doi: "+1"')

    for table in ("sources", "claims"):
        for delimiter in ",;":
            cells = [cell for row in rows(wiki, table, delimiter) for cell in row]
            assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
        assert "'=cmd();'@SUM(1)" in rows(wiki, table)[1]
    header, *claims = rows(wiki, "claims")
    assert any(claim[header.index("quote")].startswith("'=cmd()") for claim in claims)


def test_results_have_their_evidence_and_private_sources_are_left_out(demo):
    demo.workspace.ingest(demo.file("b.pdf", paper_pdf("Hushwing")), private=True)

    header, first, *_ = rows(demo, "results")

    result = dict(zip(header, first, strict=True))
    assert result["value"].rstrip("%") in result["quote"]
    for kind in ("bibtex", "csl-json", "csv"):
        text = demo.run("export", "--format", kind).stdout
        assert "Waymark" in text
        assert "hushwing" not in text.lower()


@pytest.mark.parametrize("options", [("-o", "x.txt"), ("--format", "bibtex", "--table", "claims")])
def test_options_that_clash_are_refused(wiki, options):
    assert wiki.run("export", *options).exit_code == 2
