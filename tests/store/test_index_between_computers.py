"""What is typed into index.yaml lasts: through runs, syncs between warm caches, and the loss of the cache."""

import shutil

import pytest
import yaml

from researchwiki.store.index_comments import HEADER
from researchwiki.store.index_reader import load_index_and_comments
from tests.support.wiki import Wiki, edit


def note(wiki, name):
    return wiki.file(f"{name}.md", f"# {name}\n\nThe {name} hunts in shallow water at dawn, and rests by day.\n")


def sync(origin, target, only=""):
    theirs, ours = origin.files(), target.files()
    for path in (path for path in {*theirs, *ours} if path.startswith(only) and theirs.get(path) != ours.get(path)):
        if path in theirs:
            (target.root / path).parent.mkdir(parents=True, exist_ok=True)
            (target.root / path).write_bytes(theirs[path])
        else:
            (target.root / path).unlink()


@pytest.fixture
def birds(wiki):
    wiki.workspace.ingest([note(wiki, "Heron"), note(wiki, "Stork")])
    return wiki


@pytest.mark.parametrize("first", ["", "index.yaml", "records/"])
def test_an_edit_and_its_taking_back_reach_a_warm_cache(birds, tmp_path, first):
    other = Wiki(shutil.copytree(birds.root, tmp_path / "other"))
    other.workspace.build()
    for old, new in (("title: Heron", "title: Egret # mine"), ("title: Egret # mine", "title: Heron")):
        edit(birds.root / "index.yaml", old, new)
        birds.workspace.build()
        for only in (first, ""):
            sync(birds, other, only)
            other.workspace.build()
        sync(other, birds)
        birds.workspace.build()
        for computer in (birds, other):
            assert f"  {new}\n" in (computer.root / "index.yaml").read_text()
            assert computer.exported("sources/heron.json")["title"] == yaml.safe_load(new)["title"]
    assert birds.files("records")["index-edits.json"].split() == [b"{", b"}"]


def test_an_edit_saved_during_a_run_is_kept(birds):
    def type_once(*_):
        index = birds.root / "index.yaml"
        if "Egret" not in index.read_text():
            edit(index, "title: Heron", "title: Egret")

    birds.workspace.ingest(note(birds, "Ibis"), progress=type_once)
    assert [entry["title"] for entry in birds.index["sources"]] == ["Egret", "Ibis", "Stork"]


def test_comments_stay_where_they_were_typed(birds, monkeypatch, tmp_path):
    index = birds.root / "index.yaml"
    edit(index, "format_version: 1\n", "# top\n# of the file\nformat_version: 1  # beside a top key\n# between keys\n")
    edit(index, "sources:\n- id: heron\n", "sources: # the list\n# above Heron\n- id: heron # its id\n  # in Heron\n")
    edit(index, "  tags: []\n", "  tags:\n  # first tag\n  - 'a # b' # é\n")
    edit(index, "- id: stork\n", "  # ends Heron\n# above Stork\n- id: stork\n")
    index.write_text(typed := index.read_text() + "  # ends Stork\n# the end\n")
    birds.workspace.build()
    assert index.read_text() == typed

    index.unlink()
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "new cache"))
    birds.workspace.build()
    assert index.read_text() == typed

    birds.workspace.ingest(note(birds, "Ibis"))
    assert "# above Stork\n- id: stork\n" in index.read_text()
    edit(index, "# between keys\n", "")
    birds.workspace.remove("heron")
    comments = [line for line in index.read_text().splitlines() if line.startswith("#")]
    assert "# between keys" not in comments
    assert comments[-7:] == [
        "# the end",
        "# above Heron",
        "# its id",
        "# in Heron",
        "# first tag",
        "# é",
        "# ends Heron",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_comment_is_told_from_a_hash_sign_in_any_style_of_yaml(tmp_path, encoding):
    text = """--- # one
topic: "深度 # no" # two
sources:
  - {id: a, url: 'x#no', tags: [b, # three
      c]}
  - id: d
    summary: | # four
      # no
    note: "first
      # no" # five
"""
    (tmp_path / "index.yaml").write_text(text, encoding=encoding, newline="\r\n")
    _, comments = load_index_and_comments(tmp_path / "index.yaml")
    found = {owner: [comment["text"].strip(" #") for comment in own] for owner, own in comments.items()}
    assert found == {HEADER: ["one", "two"], "a": ["three"], "d": ["four", "five"]}


def test_an_entry_that_was_typed_in_can_be_removed(birds):
    edit(birds.root / "index.yaml", "sources:\n", "sources:\n- id: book\n")
    birds.workspace.build()
    birds.workspace.remove("book")
    assert [entry["id"] for entry in birds.index["sources"]] == ["heron", "stork"]
