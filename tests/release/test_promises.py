"""What was released keeps working: its public names, and the workspaces that it stored."""

import json
import pkgutil
import re
import shutil

import pytest

import researchwiki
from researchwiki.store.layout import FORMAT_VERSION
from tests.release.freeze import HERE, interface
from tests.release.stored_defaults import shape, value_classes
from tests.support.models import AnthropicServer
from tests.support.wiki import Wiki, broken_links, paper_pdf

EDITS = ("rating: 5\nproject: thesis", "cannot (yet!) undo", "Written after the last run.")


def test_no_public_name_has_gone_and_each_new_one_is_pinned():
    # `**filters` was pinned with a place, which no caller can use.
    lines = re.sub(r"\(filters at \d+\)", "(filters)", (HERE / "interface.txt").read_text()).splitlines()
    pinned, present = set(lines), set(interface())
    assert sorted(pinned - present) == []
    assert sorted(present - pinned) == [], "Run: python -m tests.release.freeze interface"


@pytest.mark.parametrize(
    "name",
    [
        *researchwiki.__all__,
        *(f"Workspace.{method}" for method in ("open", "ingest", "build", "export", "query")),
        # A released manual showed these.
        "domain.record.Evidence",
        "verify.verifier.Verifier",
        "verify.publish.publish",
        "parse.pdf.reader.read_pdf",
        "parse.pdf.figures.crop_figure",
    ],
)
def test_each_public_import_works(name):
    assert pkgutil.resolve_name(f"researchwiki.{name}") is not None


def test_a_key_that_a_released_file_left_out_still_means_the_same():
    """The first release wrote no default. Classes are matched by their keys, so that they may move or be renamed."""
    released = json.loads((HERE / "format-1-defaults.json").read_text())
    present = [shape(kind) for kind in value_classes()]

    def reads(now, then):
        return now["required"] == then["required"] and all(
            key in now["defaults"] and now["defaults"][key] == was for key, was in then["defaults"].items()
        )

    changed = [name for name, then in released.items() if not any(reads(now, then) for now in present)]
    assert changed == [], "Old files need a migration first: see researchwiki/store/migrations.py"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_workspace_opens_whole_and_goes_on(tmp_path, monkeypatch, version):
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-11T12:00:00Z")
    shutil.unpack_archive(HERE / f"format-{version}.tar.gz", tmp_path / "old", filter="data")
    wiki = Wiki(tmp_path / "old")
    with AnthropicServer() as claude:
        claude.use(monkeypatch)
        report = wiki.workspace.ingest(wiki.file("new.pdf", paper_pdf("Quill")))

    assert (report.problems, len(claude.writes), wiki.workspace.doctor().findings) == ([], 1, [])
    assert sorted(entry["id"][:4] for entry in wiki.index["sources"]) == ["hush", "lant", "marr", "quil"]
    assert ["mine"] in [entry["tags"] for entry in wiki.index["sources"]]
    assert all(words in wiki.page("lantern").read_text() for words in (*EDITS, "71.4% → **66.2%**"))
    assert (wiki.page("marrow").name, broken_links(wiki.vault)) == ("Renamed.md", [])
    assert wiki.workspace.query("Ask Bo", writer="extractive").results[0].passages[0].kind == "note"
    assert "Do herons dream?" in (wiki.vault / "wiki/open-questions.md").read_text()
    assert "otters" not in str(wiki.files("export"))
    status = wiki.workspace.status()
    assert (status.covered_through, status.writers) == ("2026-06-08", {"claude": 3, "extractive": 1})
