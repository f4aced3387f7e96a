"""What Windows, macOS and a bare locale do differently."""

import json
import os
import subprocess
import sys

import pytest

from researchwiki.store import files
from tests.support.managers import Machine
from tests.support.wiki import Wiki

TITLE = "Señal → α 雨"
BARE_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def piped(wiki, *arguments, **environment):
    command = [sys.executable, "-X", "warn_default_encoding", "-m", "researchwiki", "-w", wiki.root, *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, "EncodingWarning" in done.stderr) == (0, False), done.stderr
    return done.stdout


def test_a_title_is_stored_and_printed_whatever_the_locale_or_the_code_page(wiki):
    note = wiki.file(f"{TITLE}.md", f"# {TITLE}\n\nRain falls on the plain in most weeks of the year.")
    json.loads(piped(wiki, "ingest", note, "--json", **BARE_LOCALE))
    assert (wiki.vault / "wiki" / "sources" / f"{TITLE}.md").is_file()
    assert TITLE in piped(wiki, "query", "雨", PYTHONIOENCODING="cp1252")


class Holder:
    """Another program, which has the file open during the first pauses."""

    def __init__(self, monkeypatch, pauses, then=lambda: None):
        self.waited = []
        replace = os.replace

        def refuse(*paths):
            if len(self.waited) < pauses:
                raise PermissionError(13, "Access is denied")
            replace(*paths)

        monkeypatch.setattr(os, "replace", refuse)
        monkeypatch.setattr(files.time, "sleep", lambda seconds: (self.waited.append(seconds), then()))


@pytest.fixture
def page(tmp_path):
    files.write_file(tmp_path / "page.md", "old")
    return tmp_path / "page.md"


def test_a_file_that_is_held_for_a_moment_is_replaced(page, monkeypatch):
    Holder(monkeypatch, 3)
    assert (files.write_file(page, "new"), page.read_bytes()) == (True, b"new")


def test_a_file_that_stays_held_is_left_as_it_was(page, monkeypatch):
    holder = Holder(monkeypatch, 1000)
    with pytest.raises(PermissionError, match=r"page\.md"):
        files.write_file(page, "new")
    assert (page.read_bytes(), list(page.parent.iterdir())) == (b"old", [page])
    assert 2 < sum(holder.waited) < 10


def test_what_the_holder_saves_meanwhile_is_not_overwritten(page, monkeypatch):
    Holder(monkeypatch, 1, then=lambda: page.write_bytes(b"typed"))
    assert (files.swap_file(page, b"new", expected=b"old"), page.read_bytes()) == (False, b"typed")


@pytest.mark.parametrize(
    ("folder", "vault", "warned"),
    [
        ("Documents/research", "vault", "denies Documents"),
        ("research", "../Library/Mobile Documents/notes", "denies iCloud Drive"),
        ("Desktop-old/research", "vault", None),
    ],
)
def test_scheduling_warns_of_a_folder_that_launchd_is_denied(tmp_path, monkeypatch, folder, vault, warned):
    wiki = Wiki(Machine(tmp_path, monkeypatch).home / folder)
    wiki.configure(vault=vault)

    def warnings(manager):
        report = json.loads(wiki.run("schedule", "install", "--dry-run", "--manager", manager, "--json").stdout)
        return [note for note in report["notes"] if "Full Disk Access" in note]

    assert [warned in note for note in warnings("launchd")] == ([True] if warned else [])
    assert warnings("systemd") == []
