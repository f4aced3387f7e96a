import json

import pytest

from researchwiki.errors import WorkspaceError
from researchwiki.store import layout
from researchwiki.store.files import write_file
from researchwiki.store.migrations import MIGRATIONS
from tests.support.wiki import Wiki, edit


@pytest.fixture
def wiki(tmp_path):
    wiki = Wiki(tmp_path / "wiki")
    wiki.workspace.ingest(*(wiki.file(f"{name}.md", f"# {name}\n\nWe propose {name}.\n") for name in ("Ash", "Birch")))
    return wiki


def format_of(wiki):
    return json.loads((wiki.root / layout.MANIFEST).read_bytes())["format_version"]


def test_each_format_after_the_first_has_its_migration():
    assert sorted(MIGRATIONS) == list(range(2, layout.FORMAT_VERSION + 1))


def test_migrations_run_in_order_and_once_and_go_on_after_a_crash(wiki, monkeypatch):
    now, done, crashes = layout.FORMAT_VERSION, [], [OSError("The power failed.")]

    def tag_sources(root):
        for path in sorted(root.glob("records/sources/*/*.json")):
            source = json.loads(path.read_bytes())
            if "migrated" not in source["metadata"]["tags"]:
                source["metadata"]["tags"].append("migrated")
                write_file(path, json.dumps(source))
                done.append(source["id"])
                if crashes:
                    raise crashes.pop()

    monkeypatch.setattr(layout, "FORMAT_VERSION", now + 2)
    monkeypatch.setitem(MIGRATIONS, now + 2, tag_sources)
    monkeypatch.setitem(MIGRATIONS, now + 1, lambda root: done.append("first"))

    with pytest.raises(OSError, match="power"):
        wiki.workspace.build()
    assert (done, format_of(wiki)) == (["first", "ash"], now + 1)
    with pytest.raises(WorkspaceError, match="earlier release"):
        wiki.workspace.status()

    assert wiki.workspace.build().problems == wiki.workspace.build().problems == []
    assert (done, format_of(wiki)) == (["first", "ash", "birch"], now + 2)
    assert [entry["tags"] for entry in wiki.index["sources"]] == [["migrated"], ["migrated"]]


@pytest.mark.parametrize("command", ["build", "status"])
def test_a_newer_format_is_refused_before_its_settings_are_read(wiki, command):
    now = layout.FORMAT_VERSION
    edit(wiki.root / layout.MANIFEST, f'"format_version": {now}', f'"format_version": {now + 1}')
    wiki.configure(a_later_setting=True)
    before = wiki.files()
    with pytest.raises(WorkspaceError, match=f"format version {now + 1}"):
        getattr(wiki.workspace, command)()
    assert wiki.files() == before
