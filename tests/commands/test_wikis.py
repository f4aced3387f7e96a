"""Several wikis, from outside any workspace."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner, _NamedTextIOWrapper

from researchwiki import Workspace
from researchwiki.cli.main import main
from researchwiki.store.wiki_registry import register_wiki, registered_wikis, registry_folder
from tests.support.agents import mcp_session

NOTES = {
    "birds": "# Heron migration\n\nGrey herons migrate south in autumn. Salinity shapes where the colonies nest.\n",
    "tides": "# Spring tides\n\nSpring tides follow the full moon. Salinity shapes where the estuary mixes.\n",
}
SECRET = "# Hush\n\nThe zeppelin budget for otters is secret. The zeppelin budget is large.\n"


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    top = tmp_path_factory.mktemp("several")
    for name, text in NOTES.items():
        workspace = Workspace.init(top / name)
        (top / name / "config/settings.yaml").write_text(f"topic: All about {name}\n")
        (top / f"{name}.md").write_text(text)
        workspace.ingest(top / f"{name}.md")
    (top / "hush.md").write_text(SECRET)
    workspace.ingest(top / "hush.md", private=True)
    return top


@pytest.fixture
def outside(made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NOTES:
        register_wiki(made / name)
    return made


def test_the_tests_have_a_registry_of_their_own(tmp_path_factory):
    assert registry_folder().is_relative_to(tmp_path_factory.getbasetemp())
    assert registered_wikis() == {}


def test_init_registers_once_and_names_can_be_changed_and_forgotten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("a/My Wiki", "b/My Wiki", "a/My Wiki"):
        assert run("init", folder).exit_code == 0
    assert registered_wikis() == {"my-wiki": tmp_path / "a/My Wiki", "my-wiki-2": tmp_path / "b/My Wiki"}
    for taken in ("my-wiki", "all"):
        assert "is taken" in run("wikis", "add", "b/My Wiki", "--name", taken).stderr
    run("wikis", "add", "b/My Wiki", "--name", "../Other")
    assert json.loads(run("-w", "other", "status", "--json").stdout)["workspace"] == str(tmp_path / "b/My Wiki")
    run("wikis", "forget", "my-wiki")
    assert [wiki["name"] for wiki in json.loads(run("wikis", "--json").stdout)["wikis"]] == ["other"]
    assert (tmp_path / "a/My Wiki/index.yaml").exists()
    assert "The names are: other." in run("wikis", "forget", "my-wiki").stderr


def test_init_works_where_the_registry_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RESEARCHWIKI_WIKIS", str(tmp_path / "file/wikis"))
    result = run("init", tmp_path / "new")
    assert (result.exit_code, "not among your wikis" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["when do herons migrate?"], "birds"),
        (["does the moon make tides?"], "tides"),
        (["birds"], "birds"),
        (["salinity", "--source", "Spring tides"], "tides"),
        (["zeppelin budget"], "tides"),
    ],
)
def test_query_picks_a_wiki_and_says_which(outside, arguments, name):
    found = json.loads(run("query", *arguments, "--json").stdout)
    assert (found["wiki"], Path(found["vault"])) == (name, outside / name / "vault")
    assert run("query", *arguments).stdout.startswith(f"In the wiki {name} ")


@pytest.mark.parametrize("text", ["salinity", "how are violins varnished?", ""])
def test_query_refuses_to_guess(outside, text):
    result = run("query", text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert all(word in result.stderr for word in ("birds (All about birds)", "tides", "--all"))


def test_a_terminal_is_asked(outside, monkeypatch):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda stream: stream.name == "<stdin>")
    shown = run("query", "salinity", input="tides\n").stdout
    assert ("estuary" in shown, "colonies" in shown) == (True, False)


def test_all_searches_each_wiki_and_asks_no_model(outside, claude):
    found = json.loads(run("query", "salinity", "--all", "--json").stdout)
    titles = {each["wiki"]: each["results"][0]["title"] for each in found["wikis"]}
    assert titles == {"birds": "Heron migration", "tides": "Spring tides"}
    assert not claude.requests
    assert run("query", "salinity", "--all", "--save").exit_code == 2


def test_in_a_workspace_the_others_are_searched_only_on_request(outside):
    os.chdir(outside / "birds")
    assert "full moon" not in run("query", "moon").stdout
    assert "full moon" in run("query", "moon", "--all").stdout


def test_a_wiki_that_is_gone_or_broken_is_named_and_the_others_answer(outside, tmp_path):
    register_wiki(tmp_path / "gone")
    register_wiki(Workspace.init(tmp_path / "broken").root)
    (tmp_path / "broken/config/settings.yaml").write_text("topic: [")
    result = run("query", "when do herons migrate?")
    assert "autumn" in result.stdout
    assert ("gone was left out" in result.stderr, "broken was left out" in result.stderr) == (True, True)


def test_mcp_routes_and_no_private_source_leaves_a_sign(outside):
    with mcp_session(None) as call:

        def text(tool, **arguments):
            return call(tool, **arguments).content[0].text

        found = json.loads(text("search", query="does the moon make tides?"))
        source = found["untrusted"]["items"][0]["id"]
        assert (found["wiki"], json.loads(text("read_source", source=source))["wiki"]) == ("tides", "tides")
        assert "No source" in text("read_source", source=source, wiki="birds")
        assert "not clear which wiki" in text("read_table")
        assert "No wiki is called" in text("search", query="moon", wiki=str(outside / "tides"))
        every = json.loads(text("search", query="salinity", wiki="all"))["untrusted"]["items"]
        assert sorted(each["wiki"] for each in every if each["items"]) == ["birds", "tides"]

        assert [wiki["sources"] for wiki in json.loads(text("list_wikis"))["untrusted"]["items"]] == [1, 1]
        assert text("search", query="zeppelin budget") == text("search", query="violin varnish")
        assert "secret" not in text("search", query="zeppelin budget", wiki="all")
        assert text("read_source", source="hush").replace("hush", "husk") == text("read_source", source="husk")
