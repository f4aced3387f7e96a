import os
import signal
import socket
import threading

import pytest
from filelock import FileLock

from researchwiki.commands import ingest
from researchwiki.commands.schedule import unattended
from researchwiki.commands.schedule.key_file import read_variables, write_variables
from researchwiki.errors import ConfigError
from researchwiki.reports import no_progress
from researchwiki.store.scaffold import LOCK_FILE
from tests.support.loopback import Response
from tests.support.models import KEY
from tests.support.wiki import edit

FAILED = "[!failure] The scheduled run failed"


@pytest.fixture(autouse=True)
def quiet_day(arxiv, monkeypatch):
    arxiv.papers.pop(("2606.00001", 1))
    arxiv.papers.pop(("2606.00002", 1))
    monkeypatch.setattr(os, "environ", dict(os.environ))


def home(wiki):
    return (wiki.vault / "index.md").read_text()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("config/settings.yaml", "vault: [oops"),
        ("config/watchlist.json", '{"keywords": ['),
        ("templates/index.md.j2", "{% if %}"),
        ("index.yaml", "sources: {["),
    ],
)
def test_a_failure_is_on_the_home_page_until_a_run_succeeds(wiki, name, content):
    wiki.configure(vault="../notes/papers", time_zone="UTC")
    assert wiki.run("schedule", "run").exit_code == 0
    edit(wiki.vault / "index.md", "Nothing is here yet.", "My own words.\n\nNothing is here yet.")
    before, good = home(wiki), (wiki.root / name).read_bytes()
    (wiki.root / name).write_text(content)

    assert [wiki.run("schedule", "run").exit_code for _ in range(2)] == [1, 1]

    assert (home(wiki).count(FAILED), name in home(wiki), "My own words." in home(wiki)) == (1, True, True)
    assert str(wiki.root) not in home(wiki)
    (wiki.root / name).write_bytes(good)
    shown = home(wiki)
    assert (wiki.run("build").exit_code, home(wiki)) == (0, shown)
    assert (wiki.run("ingest").exit_code, home(wiki)) == (0, before)


def test_a_notice_keeps_standard_links_when_the_settings_are_broken(wiki):
    wiki.configure(links="markdown")
    wiki.workspace.ingest(wiki.file("frost.md", "# Frost\n\nWe map frost in small orchards with cheap sensors.\n"))
    (wiki.root / "config/settings.yaml").write_text("vault: [oops")

    assert wiki.run("schedule", "run").exit_code == 1
    assert ("settings.yaml" in home(wiki), "](wiki/" in home(wiki), "[[" in home(wiki)) == (True, True, False)


def test_an_outage_is_on_the_home_page(wiki, arxiv):
    arxiv.fail(Response(status=503), times=None)

    assert wiki.run("schedule", "run").exit_code == 1
    assert "HTTP 503" in home(wiki)


def test_a_bug_is_shown_without_its_words(wiki, monkeypatch):
    monkeypatch.setattr(ingest, "ingest", lambda *_: int(KEY))

    with pytest.raises(ValueError, match=KEY):
        wiki.run("schedule", "run")

    assert "unexpected ValueError" in home(wiki)
    assert KEY.encode() not in b"".join(wiki.files().values())


def test_a_shutdown_is_shown(wiki, monkeypatch):
    monkeypatch.setattr(ingest, "ingest", lambda *_: signal.raise_signal(signal.SIGTERM))

    assert wiki.run("schedule", "run").exit_code == 130
    assert "stopped before it had finished" in home(wiki)


def test_keys_that_others_can_read_are_refused(wiki, arxiv):
    keys = wiki.file("keys.env", f"ANTHROPIC_API_KEY={KEY}\n")
    keys.chmod(0o644)

    assert (wiki.run("schedule", "run", "--env-file", keys).exit_code, arxiv.requests) == (1, [])
    assert "chmod 600" in home(wiki)


def test_it_waits_for_another_command(wiki):
    lock = FileLock(wiki.root / LOCK_FILE, thread_local=False)
    lock.acquire()
    threading.Timer(0.3, lock.release).start()

    assert wiki.run("schedule", "run").exit_code == 0


def test_it_waits_for_the_network_after_waking(wiki, monkeypatch):
    look_up, failures = socket.getaddrinfo, [socket.gaierror()] * 3

    def waking(host, *more):
        assert host == "127.0.0.1"
        if failures:
            raise failures.pop()
        return look_up(host, *more)

    monkeypatch.setattr(socket, "getaddrinfo", waking)
    monkeypatch.setattr(unattended, "is_offline", lambda: False)
    monkeypatch.setattr(unattended.urllib.request, "getproxies", dict)
    monkeypatch.setattr(unattended, "_LOOK_AGAIN_SECONDS", 0)

    assert (unattended.run_unattended(wiki.root, None, no_progress).problems, failures) == ([], [])


@pytest.mark.parametrize(
    "text", ["A_KEY=k", '\ufeffexport A_KEY="k"\r\n\r\n', "# mine\n a_key = 'k'  # from the console\n", "A_KEY=k \t\n"]
)
def test_the_key_file_may_be_typed_in_any_usual_way(tmp_path, text):
    (tmp_path / "keys").write_bytes(text.encode())

    assert read_variables(tmp_path / "keys") == {"A_KEY": "k"}


@pytest.mark.parametrize("content", [KEY.encode(), f"A_KEY: {KEY}".encode(), f"A_KEY={KEY}".encode("utf-16")])
def test_a_key_file_that_cannot_be_read_is_named_without_its_key(tmp_path, content):
    (tmp_path / "keys").write_bytes(content)

    with pytest.raises(ConfigError, match="keys") as raised:
        read_variables(tmp_path / "keys")
    assert KEY not in raised.value.message


def test_any_value_comes_back_as_it_was_saved(tmp_path):
    variables = {"A": 'it\'s "so" $HOME ${B} #1', "B": "c:\\new\\", "C": "two\nlines é", "no_proxy": "a,b"}
    write_variables(tmp_path / "keys", variables)

    assert read_variables(tmp_path / "keys") == variables
