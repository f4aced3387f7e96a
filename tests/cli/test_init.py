import os
import pty
import re
import subprocess
import sys

from click.testing import CliRunner

from researchwiki.cli.main import main
from researchwiki.settings.load import load_settings, load_watchlist
from tests.support.arxiv import ArxivServer


def init_in_a_terminal(root, *answers):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
    command = [sys.executable, "-m", "researchwiki", "init", str(root)]
    subprocess.run(command, stdin=terminal, stdout=terminal, stderr=subprocess.DEVNULL, check=True, timeout=120)
    shown = ""
    while "as a vault" not in shown:
        shown += os.read(keyboard, 10_000).decode(errors="replace")
    os.close(terminal)
    os.close(keyboard)
    return shown


def test_init_asks_and_shows_what_it_would_have_picked(tmp_path, monkeypatch):
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
    (tmp_path / "Notes" / ".obsidian").mkdir(parents=True)
    root, interests = tmp_path / "workspace", "Robot grasping: tactile sensors"
    with ArxivServer() as arxiv:
        arxiv.use(monkeypatch)
        arxiv.add("2606.00001", title="Tactile sensors for robot grasping", categories=("cs.RO",))
        arxiv.add("2606.00002", title="An LLM agent", abstract="It plans.", categories=("cs.RO",))
        shown = init_in_a_terminal(root, interests, "gripper; slip", "", "robots!", "CS.ro", "../Notes", "Ollama", "")

    settings, watchlist = load_settings(root), load_watchlist(root)
    assert (settings.feed.categories, settings.vault, settings.writer) == (("cs.RO",), "../Notes/Research", "ollama")
    assert (watchlist.interests, watchlist.keywords, watchlist.labs) == (interests, ("gripper", "slip"), ())
    assert "# papers for each announcement day" in (root / "config/settings.yaml").read_text()
    assert ("Tactile sensors for robot grasping" in shown, "An LLM agent" in shown) == (True, False)
    assert "is not an arXiv category" in shown
    assert (arxiv.downloads, (tmp_path / "Notes/Research/index.md").exists()) == ([], True)


def test_a_workspace_that_is_set_up_is_asked_nothing(wiki):
    before = wiki.files("config")
    assert "interests, in a sentence" not in init_in_a_terminal(wiki.root)
    assert wiki.files("config") == before


def test_init_says_what_a_month_costs_with_each_model(tmp_path):
    shown = CliRunner().invoke(main, ["init", str(tmp_path / "new")]).stdout
    costs = {name: int(usd) for usd, name in re.findall(r"(\d+) USD  ([\w-]+)", shown)}
    assert costs["extractive"] == costs["agent"] == 0 < costs["claude-haiku-5-5"] < costs["claude-sonnet-5-6"] < 50
