"""Stored files outlive the release that wrote them."""

import json
import shutil
from contextlib import closing
from datetime import date

import pytest
from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.store.database import Cache
from researchwiki.store.files import read_value, write_value
from tests.release.freeze import HERE
from tests.support.wiki import Wiki, edit, paper_pdf


class Leaf(Value):
    name: str = ""


class Tree(Value):
    top: Leaf = Leaf()
    listed: tuple[Leaf, ...] = ()
    by_day: dict[date, Leaf] = Field(default_factory=dict)


STORED = {
    "top": {"name": "t", "later": 1},
    "listed": [{"name": "a", "later": [2]}, {"name": "b"}],
    "by_day": {"2026-06-09": {"name": "d", "later": None}},
    "later": {"deep": "é"},
}


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "tree.json").write_text(json.dumps(STORED))
    return tmp_path / "tree.json"


def test_unknown_keys_follow_their_value_through_a_change(stored):
    tree = read_value(stored, Tree)
    first, second = tree.listed
    moved = stored.with_name("moved.json")
    write_value(moved, tree.replace(listed=(Leaf(name="new"), second, first.replace(name="z"))))
    listed = [{"name": "new"}, {"name": "b"}, {"name": "z", "later": [2]}]
    assert json.loads(moved.read_bytes()) == STORED | {"listed": listed}


def test_a_value_made_anew_inherits_unknown_keys_except_by_its_place_in_a_list(stored):
    write_value(stored, Tree(listed=(Leaf(name="new"),), by_day={date(2026, 6, 9): Leaf(name="d")}))
    assert json.loads(stored.read_bytes()) == STORED | {"top": {"name": "", "later": 1}, "listed": [{"name": "new"}]}


def test_another_thing_in_the_same_file_inherits_nothing_and_spells_out_its_defaults(stored):
    write_value(stored, Tree(), inherit=False)
    assert json.loads(stored.read_bytes()) == {"top": {"name": ""}, "listed": [], "by_day": {}}


def test_only_the_file_sees_unknown_keys(stored):
    tree = read_value(stored, Tree)
    assert (tree.top, hash(tree.top), dict(tree.top)) == (Leaf(name="t"), hash(Leaf(name="t")), {"name": "t"})
    assert "later" not in tree.model_dump_json() + repr(tree)


def test_a_workspace_keeps_unknown_keys_and_shows_them_nowhere(tmp_path, monkeypatch):
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-11T12:00:00Z")
    shutil.unpack_archive(HERE / "format-1.tar.gz", tmp_path / "old", filter="data")
    wiki = Wiki(tmp_path / "old")
    folders = ("sources", "written", "runs", "bases/pages")
    paths = [path for folder in folders for path in wiki.root.glob(f"records/{folder}/*/*.json")]
    for path in paths:
        content = json.loads(path.read_bytes()) | {"later": "zebra"}
        for key in content.keys() & {"metadata", "provenance"}:
            content[key]["later"] = "zebra"
        for item in (*content.get("claims", ()), *content.get("history", ())):
            item["later"] = "zebra"
        path.write_text(json.dumps(content))
    before = {path: path.read_text().count("zebra") for path in paths}

    assert wiki.workspace.release("hush").problems == []

    assert {path: path.read_text().count("zebra") for path in paths if path.exists()} == {
        path: found for path, found in before.items() if path.exists()
    }
    assert json.loads((wiki.root / "records/sources/2026-06/hush.json").read_bytes())["private"] is False
    assert "zebra" not in str([wiki.files("export"), wiki.files("vault"), wiki.index])


@pytest.mark.parametrize(
    ("schema", "revision", "rows"),
    [("CREATE TABLE t (a)", 1, [(1,)]), ("CREATE TABLE t (a)", 2, []), ("CREATE TABLE t (a, b)", 1, [])],
)
def test_a_cache_lasts_as_long_as_its_schema_and_revision(tmp_path, schema, revision, rows):
    with closing(Cache(tmp_path / "cache", "CREATE TABLE t (a)", 1)) as cache:
        cache.execute("INSERT INTO t VALUES (1)")
    with closing(Cache(tmp_path / "cache", schema, revision)) as cache:
        assert cache.rows("SELECT a FROM t") == rows


def test_a_source_of_an_unknown_origin_opens_builds_and_is_exported(tmp_path):
    wiki = Wiki(tmp_path / "wiki")
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    (path,) = wiki.root.glob("records/sources/*/*.json")
    edit(path, '"origin": "pdf"', '"origin": "podcast"')

    assert (wiki.workspace.build().problems, wiki.workspace.doctor().findings) == ([], [])
    assert wiki.entry("lantern")["origin"] == wiki.exported("index.json")["sources"][0]["origin"] == "podcast"
    assert wiki.page("lantern").exists()
    assert wiki.workspace.query("", origin="podcast").total == 1
