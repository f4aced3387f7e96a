import json
import shutil

import pytest

from researchwiki import Workspace, WorkspaceError
from researchwiki.hashing import sha256
from researchwiki.settings.packaged import DEFAULTS
from tests.support.wiki import HEADINGS, broken_links, edit, paper_pdf


def test_the_demo_is_a_whole_wiki_that_says_it_is_invented(demo):
    assert demo.index["total_sources"] == 7
    assert broken_links(demo.vault) == []
    for page in (demo.vault / "wiki/sources").iterdir():
        assert all(heading in page.read_text() for heading in [*HEADINGS, "Invented sample"])


def test_the_demo_refuses_a_workspace_with_real_sources(wiki):
    wiki.workspace.ingest(wiki.file("real.pdf", paper_pdf()))
    assert wiki.run("demo", wiki.root).exit_code == 1
    assert wiki.index["total_sources"] == 1


def test_the_repository_is_the_empty_workspace_that_init_makes(tmp_path, pytestconfig):
    for name in ("config", "templates", "vault"):
        shutil.copytree(pytestconfig.rootpath / name, tmp_path / "clone" / name)
    for name in ("index.yaml", "CONVENTIONS.md"):
        shutil.copy(pytestconfig.rootpath / name, tmp_path / "clone")
    made = Workspace.init(tmp_path / "made").root

    def pages(root):
        return {path.relative_to(root): path.read_bytes() for path in (root / "vault").rglob("*") if path.is_file()}

    assert Workspace.open(tmp_path / "clone").status().total_sources == 0
    assert pages(tmp_path / "clone") == pages(made)


def test_an_upgrade_renews_untouched_defaults_and_leaves_edited_ones(wiki):
    untouched, edited = wiki.root / "templates/log.md.j2", wiki.root / "templates/index.md.j2"
    untouched.write_text("An earlier release's template\n")
    copied = json.loads((wiki.root / "records/defaults.json").read_bytes())
    copied["templates/log.md.j2"] = sha256(untouched.read_bytes())
    (wiki.root / "records/defaults.json").write_text(json.dumps(copied))
    edited.write_text("My own home page\n")

    wiki.workspace.build()

    assert untouched.read_bytes() == (DEFAULTS / "templates/log.md.j2").read_bytes()
    assert "My own home page" in (wiki.vault / "index.md").read_text()


def test_init_leaves_another_programs_index_alone(tmp_path):
    (tmp_path / "index.yaml").write_text("topic: theirs\n")
    with pytest.raises(WorkspaceError, match="did not write"):
        Workspace.init(tmp_path)


def test_a_newer_format_is_refused(wiki):
    edit(wiki.root / "records/workspace.json", '"format_version": 1', '"format_version": 2')
    with pytest.raises(WorkspaceError, match="format version 2"):
        wiki.workspace.build()
