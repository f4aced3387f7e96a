import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from researchwiki.cli.main import main
from researchwiki.cli.reference import reference
from tests.support.wiki import paper_pdf


@pytest.mark.parametrize("command", [["status"], ["build"], ["export"], ["query", "memory"], ["init"]])
def test_json_is_all_that_goes_to_stdout(demo, command):
    result = demo.run(*command, "--json")
    assert (result.exit_code, type(json.loads(result.stdout))) == (0, dict)


def test_the_workspace_is_found_from_a_folder_inside_it(demo, monkeypatch):
    monkeypatch.chdir(demo.vault / "wiki")
    assert "7 sources" in CliRunner().invoke(main, ["status"]).stdout


def test_no_workspace_is_an_error_with_a_remedy(tmp_path):
    result = CliRunner().invoke(main, ["-w", str(tmp_path), "status"])
    assert result.exit_code == 1
    assert "researchwiki init" in result.stderr


@pytest.mark.parametrize(
    "flags", [["x.pdf", "--query", "a"], ["--from", "2026-06-09", "--to", "2026-06-01"], ["--top=-1"]]
)
def test_wrong_usage_exits_with_2(wiki, flags):
    assert wiki.run("ingest", *flags).exit_code == 2


def test_a_file_name_cannot_steer_the_terminal(wiki):
    result = wiki.run("ingest", wiki.file("\x1b]0;owned\x07.pdf", b""))
    assert "owned" in result.output
    assert "\x1b" not in result.output


def test_a_script_with_no_main_guard_can_ingest(wiki):
    script = wiki.file(
        "script.py",
        "import sys, researchwiki\nprint(researchwiki.Workspace.open(sys.argv[1]).ingest(sys.argv[2]).added[0].id)",
    )
    command = [sys.executable, script, wiki.root, wiki.file("a.pdf", paper_pdf())]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "lantern-a-careful-web-agent\n"


def test_a_hint_quotes_its_command_in_the_terminal_and_keeps_markdown_in_json(wiki):
    assert "hint: Use 'researchwiki remove ID' or 'researchwiki remove --run RUN'." in wiki.run("remove").stderr
    hint = "Use `researchwiki remove ID` or `researchwiki remove --run RUN`."
    assert json.loads(wiki.run("remove", "--json").stdout)["hint"] == hint


@pytest.mark.parametrize("command", [["status"], ["init"], ["tasks", "list"], ["query", "memory"], ["doctor"]])
def test_advice_shows_no_backticks(wiki, command):
    assert "`" not in wiki.run(*command).output


def test_no_help_text_shows_backticks():
    assert "`" not in "".join(re.findall(r"```text\n(.*?)\n```", reference(), re.DOTALL))


def test_backticks_in_a_title_stay(wiki):
    wiki.workspace.ingest(wiki.file("paper.pdf", paper_pdf(title="Lantern: The `grep` Agent")))
    assert "The `grep` Agent" in wiki.run("query").stdout
