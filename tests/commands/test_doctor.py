import gzip
import json
import shutil

import pytest

from tests.support.wiki import broken_links, edit


def one(wiki, pattern):
    return next(wiki.root.glob(pattern))


def source_file(wiki):
    return one(wiki, "records/sources/*/waymark*")


def change_json(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


def copy_source(wiki, new_id):
    copy = shutil.copy(source_file(wiki), source_file(wiki).with_stem(new_id))
    change_json(copy, lambda source: source.update(id=new_id))


def change_document(wiki):
    path = one(wiki, "records/documents/*/waymark*")
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"58.3", b"85.3")))


def misquote(record):
    record["claims"][0]["evidence"][0]["quote"] = "Something else."


# check, whether --fix mends it, and how to break the workspace
BREAKS = {
    "misspelt setting": (1, False, lambda w: edit(w.root / "config/settings.yaml", "topic:", "topik:")),
    "broken template": (1, False, lambda w: (w.root / "templates/log.md.j2").write_text("{% if %}")),
    "half-synced record": (2, False, lambda w: one(w, "records/written/*/waymark*").write_text('{"prov')),
    "id that is no slug": (3, False, lambda w: copy_source(w, "Not A Slug")),
    "history without a start": (4, False, lambda w: change_json(source_file(w), lambda s: s["history"].pop(0))),
    "lost record": (4, False, lambda w: one(w, "records/written/*/waymark*").unlink()),
    "one work twice": (5, False, lambda w: copy_source(w, "twin")),
    "changed original": (6, False, lambda w: one(w, "records/originals/*/waymark*").write_bytes(b"%PDF-")),
    "changed document": (6, False, change_document),
    "changed quote": (6, False, lambda w: change_json(one(w, "records/written/*/waymark*"), misquote)),
    "changed snapshot": (6, True, lambda w: edit(one(w, "vault/raw/*/waymark*.md"), "58.3", "85.3")),
    "lost snapshot": (7, True, lambda w: one(w, "vault/raw/*/waymark*.md").unlink()),
    "lost full text": (7, False, lambda w: shutil.rmtree(w.root / "records/documents")),
    "stray file": (8, False, lambda w: (w.vault / "raw/stray.md").write_text("?")),
    "lost index": (9, True, lambda w: (w.root / "index.yaml").unlink()),
    "conflict marks": (9, True, lambda w: edit(w.root / "index.yaml", "sources:\n-", "<<<<<<< HEAD\nsources:\n-")),
    "lost entries": (9, True, lambda w: (w.root / "index.yaml").write_text("sources: []\n")),
    "lost wiki": (10, True, lambda w: shutil.rmtree(w.vault / "wiki")),
    "conflict copy": (10, False, lambda w: shutil.copy(w.page("waymark"), w.vault / "wiki/Waymark 2.md")),
    "renamed page": (11, True, lambda w: w.page("waymark").rename(w.vault / "Mine.md")),
    "reader's dead link": (11, False, lambda w: edit(w.page("waymark"), "### My notes\n", "### My notes\n[[Nope]]\n")),
    "dead block link": (11, False, lambda w: edit(w.page("waymark"), "#^", "#^gone")),
    "lost export": (12, True, lambda w: shutil.rmtree(w.root / "export")),
}


def test_a_sound_workspace_has_no_findings_and_is_not_changed(demo):
    before = demo.files()
    result = demo.run("doctor")
    assert (result.exit_code, "all is well" in result.stdout, demo.files()) == (0, True, before)


def test_every_check_has_a_break(demo):
    assert {check for check, _, _ in BREAKS.values()} == set(range(1, len(demo.workspace.doctor().checks) + 1))


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_is_found_with_its_remedy_and_fixed_if_that_is_safe(demo, name):
    check, is_fixable, spoil = BREAKS[name]
    index = demo.index
    spoil(demo)

    found = [finding for finding in demo.workspace.doctor().findings if finding.check == check]

    assert found
    assert all(finding.remedy and finding.fixable == is_fixable for finding in found)
    after = demo.workspace.doctor(fix=True)
    assert (after.findings == []) == is_fixable
    if is_fixable:
        assert broken_links(demo.vault) == []
        assert demo.index == index or name == "renamed page"


def test_a_clone_fetches_its_full_text_again_with_no_model_call(wiki, arxiv, claude):
    wiki.run("ingest")
    pages, raw = wiki.files("vault/wiki"), wiki.files("vault/raw")
    for folder in ("vault/raw", "records/originals", "records/documents"):
        shutil.rmtree(wiki.root / folder)
    assert wiki.run("doctor").exit_code == 0

    assert wiki.workspace.doctor(fetch=True).findings == []
    assert (wiki.files("vault/wiki"), wiki.files("vault/raw"), len(claude.requests)) == (pages, raw, 4)
