import json
import os
import plistlib
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

import researchwiki
from tests.support.managers import Machine
from tests.support.models import KEY
from tests.support.wiki import Wiki

ANALYZE = shutil.which("systemd-analyze")
AWKWARD = """my 100% "réal" $HOME; it's a\\b & <c>"""
MANAGERS = pytest.mark.parametrize("manager", ["systemd", "launchd"])


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def schedule(wiki, command, manager, *options):
    result = wiki.run("schedule", command, "--manager", manager, "--json", *options)
    return result.exit_code, json.loads(result.stdout)


def test_the_exact_command_does_the_daily_run_in_an_empty_environment(wiki, arxiv, claude, machine):
    wiki.configure(feed={"look_back_days": 100_000}, search={"embedding_model": None})
    schedule(wiki, "install", "launchd")
    (agent,) = (plistlib.loads(path.read_bytes()) for path in machine.files("*.plist"))
    (keys,) = machine.files("*.env")
    keys.write_text(f"{keys.read_text()}RESEARCHWIKI_NOW={os.environ['RESEARCHWIKI_NOW']}\n")
    this_checkout = {"PYTHONPATH": str(Path(researchwiki.__file__).parent.parent)}

    done = subprocess.run(agent["ProgramArguments"], env=this_checkout, cwd="/", capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert wiki.workspace.status().writers == {"claude": 2}
    assert (agent["StartCalendarInterval"], agent["RunAtLoad"]) == ({"Hour": 8, "Minute": 0}, True)
    assert schedule(wiki, "install", "systemd")[1]["jobs"][0]["command"] == agent["ProgramArguments"]


@pytest.mark.skipif(not ANALYZE, reason="systemd is not installed")
def test_systemd_accepts_the_units_and_reads_an_awkward_path_as_it_is(tmp_path, machine):
    wiki = Wiki(tmp_path / AWKWARD)
    _, report = schedule(wiki, "install", "systemd", "--serve", "--at", "6:30pm")
    units = [path for job in report["jobs"] for path in job["files"]]

    def verify(**variables):
        with tempfile.TemporaryDirectory() as short:  # the system's own units put sockets here
            environment = {"HOME": str(machine.home), "XDG_RUNTIME_DIR": short, **variables}
            command = [ANALYZE, "--user", "verify", *units]
            return subprocess.run(command, env=environment, capture_output=True, text=True)

    checked = verify()
    assert (len(units), checked.returncode, checked.stderr) == (3, 0, "")
    dump = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    assert r"""my 100% \"réal\" \$\$HOME; it's a\\b & <c>" schedule run""" in dump
    assert "18:30:00" in dump
    assert "Persistent: yes" in dump
    assert all(str(wiki.root) in job["command"] for job in report["jobs"])


@MANAGERS
def test_install_status_and_remove(wiki, machine, manager, monkeypatch):
    assert schedule(wiki, "status", manager) == (0, schedule(wiki, "remove", manager)[1])
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)

    assert schedule(wiki, "install", manager, "--port", "9000")[0] == 0
    code, report = schedule(wiki, "status", manager)

    assert (code, [(job["at"], job["active"]) for job in report["jobs"]]) == (0, [("08:00", True), (None, True)])
    assert report["jobs"][1]["command"][-3:] == ["serve", "--port", "9000"]
    (holder,) = (path for path in machine.files() if KEY in path.read_text())
    assert (str(holder), holder.stat().st_mode & 0o777) == (report["environment_file"], 0o600)
    assert KEY not in str([report, machine.calls, wiki.files()])

    shutil.rmtree(wiki.root)
    assert schedule(wiki, "remove", manager)[0] == 0
    assert (machine.files(), (machine.programs / "state").read_text()) == ([], "")


@MANAGERS
def test_installing_again_replaces_the_jobs_and_keeps_the_key(wiki, machine, manager, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("ANTHROPIC_API_KEY", KEY)
        schedule(wiki, "install", manager, "--serve")

    _, report = schedule(wiki, "install", manager, "--at", "7.15")

    assert [job["at"] for job in report["jobs"]] == ["07:15"]
    assert KEY in Path(report["environment_file"]).read_text()


def test_two_workspaces_of_one_name_have_their_own_jobs(wiki, tmp_path):
    other = Wiki(tmp_path / "elsewhere" / wiki.root.name)
    for each in (wiki, other):
        schedule(each, "install", "systemd")

    schedule(other, "remove", "systemd")

    assert len(schedule(wiki, "status", "systemd")[1]["jobs"]) == 1


@MANAGERS
def test_a_manager_that_refuses_is_reported_with_the_command_for_cron(wiki, machine, manager):
    machine.lose_the_manager()

    code, report = schedule(wiki, "install", manager)

    assert (code, schedule(wiki, "status", manager)[0]) == (1, 1)
    assert "Failed to connect to bus" in report["problems"][0]["message"]
    assert "schedule run --env-file" in report["problems"][0]["hint"]


def test_status_notices_a_timer_that_has_gone_silent(wiki, machine):
    schedule(wiki, "install", "systemd")
    os.utime(machine.files("*.service")[0], (0, 0))

    assert "Nothing has run for" in wiki.run("schedule", "status", "--manager", "systemd").stdout


def test_a_dry_run_shows_the_files_and_touches_nothing(wiki, machine):
    result = wiki.run("schedule", "install", "--manager", "systemd", "--dry-run")

    assert "OnCalendar=*-*-* 08:00:00" in result.stdout
    assert "No ANTHROPIC_API_KEY is saved" in result.stdout
    assert (machine.files(), machine.calls) == ([], [])


@pytest.mark.parametrize(("folder", "words"), [("home", "inside the workspace"), ("two\nlines", "Rename")])
def test_a_workspace_that_cannot_be_scheduled_safely_is_refused(tmp_path, machine, folder, words):
    result = Wiki(tmp_path / folder).run("schedule", "install")

    assert (result.exit_code, words in result.stderr, machine.files("*.env"), machine.calls) == (1, True, [], [])
