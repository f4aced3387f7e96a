"""However a run fails, every report of it agrees with its exit status, and names nothing private."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from filelock import FileLock

from researchwiki.ingest.scheduler import Scheduler
from researchwiki.serve.app import create_app
from researchwiki.store.scaffold import LOCK_FILE
from tests.support.arxiv import ArxivServer
from tests.support.loopback import Response
from tests.support.models import AnthropicServer
from tests.support.wiki import Wiki, edit, paper_pdf, unescaped

OUTCOMES = {1: "failed", 3: "partial", 130: "interrupted", -9: "killed"}
SECRET = "zanzibar"
DAILY, SCHEDULED, PAPER = ("ingest",), ("schedule", "run"), ("ingest", "2606.00009")
NOTE, PRIVATE = ("ingest", "hail.md"), ("ingest", "--private", f"{SECRET}.md")
KILL = """
import os, sys
from researchwiki.cli.main import main
from researchwiki.ingest.scheduler import Scheduler
Scheduler.run = lambda *_: os.kill(os.getpid(), 9)
main(sys.argv[1:])
"""


def note(title):
    return f"# {title}\n\nWe map {title} in small orchards with cheap sensors and a simple model.\n"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-09T08:00:00Z")
        wiki = Wiki(tmp_path_factory.mktemp("started") / "workspace")
        wiki.configure(time_zone="UTC", network={"retries": 0})
        wiki.workspace.ingest(wiki.file("frost.md", note("Frost")))
    return wiki.root


@pytest.fixture
def world(started, tmp_path, monkeypatch):
    """A wiki with one note and its API, beside an arXiv that has one old paper."""
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
    wiki = Wiki(shutil.copytree(started, tmp_path / "workspace"))
    for name in ("hail", "sleet", SECRET):
        monkeypatch.chdir(wiki.file(f"{name}.md", note(name)).parent)
    with ArxivServer() as arxiv:
        arxiv.use(monkeypatch)
        api = TestClient(create_app(wiki.root), base_url="http://127.0.0.1")
        yield SimpleNamespace(wiki=wiki, arxiv=arxiv, api=api)


def exit_status(world, arguments):
    try:
        return world.wiki.run(*arguments).exit_code
    except ValueError:
        return 1  # as Python ends


def reports(world):
    health, runs = (world.api.get(route).json() for route in ("/health", "/runs"))
    return SimpleNamespace(
        status=world.wiki.workspace.status(),
        health=health,
        runs=runs["items"],
        served=json.dumps([health, runs]),
        digest=unescaped(max(world.wiki.vault.glob("wiki/daily/*.md")).read_text()),
        home=unescaped((world.wiki.vault / "index.md").read_text()),
    )


def assert_green(world):
    seen = reports(world)
    assert (seen.status.outcome, seen.status.last_run_problems) == ("done", [])
    assert (seen.health["status"], seen.health["outcome"], seen.health["last_run_problems"]) == ("ok", "done", [])
    assert not any(sign in seen.digest + seen.home for sign in ("[!failure]", "did not finish"))


def typo(name, text):
    def run(world, _patch, arguments):
        path = world.wiki.root / name
        good = path.read_bytes()
        path.write_text(text)
        code = exit_status(world, arguments)
        path.write_bytes(good)
        return code

    return run


def in_the_middle(happen):
    def run(world, patch, arguments):
        patch.setattr(Scheduler, "run", lambda *_: happen())
        return exit_status(world, arguments)

    return run


def outage(world, patch, arguments):
    with ArxivServer() as down:
        down.use(patch)
        down.fail(Response(status=503), times=None)
        return exit_status(world, arguments)


def bad_key(world, patch, arguments):
    with AnthropicServer() as claude:
        claude.use(patch)
        claude.faults.append(claude.error(401))
        return exit_status(world, arguments)


def no_key(world, _patch, arguments):
    return exit_status(world, (*arguments, "--writer", "claude"))


def held_lock(world, _patch, arguments):
    with FileLock(world.wiki.root / LOCK_FILE):
        code = exit_status(world, arguments)
    world.wiki.workspace.build()  # as the command that held it does
    return code


def full_disk(under):
    def run(world, patch, arguments):
        replace = os.replace

        def refuse(staged, path):
            if str(path).startswith(str(world.wiki.root / under)):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
            replace(staged, path)

        patch.setattr(os, "replace", refuse)
        return exit_status(world, arguments)

    return run


def killed(world, _patch, arguments):
    code = subprocess.run([sys.executable, "-c", KILL, "-w", world.wiki.root, *arguments], check=False).returncode
    assert world.api.get("/health").json()["outcome"] == world.wiki.workspace.status().outcome == "killed"
    world.wiki.workspace.build()  # a dead process writes no page
    return code


def unreadable(world, _patch, arguments):
    world.wiki.file(f"{SECRET}.md", "")
    code = exit_status(world, arguments)
    world.wiki.file(f"{SECRET}.md", note(SECRET))
    return code


# The command, what befalls it, its exit status, the cause, and whether the API may give that cause.
FAILURES = {
    "watchlist": (SCHEDULED, typo("config/watchlist.json", '{"keywords": ['), 1, "watchlist.json", True),
    "settings": (DAILY, typo("config/settings.yaml", "vault: [oops"), 1, "settings.yaml", True),
    "template": (NOTE, typo("templates/source.md.j2", "{% if %}"), 1, "source.md.j2", True),
    "index": (NOTE, typo("index.yaml", f"sources: {{[{SECRET}"), 1, "index.yaml", False),
    "no key": (NOTE, no_key, 1, "ANTHROPIC_API_KEY", True),
    "bad key": (NOTE, bad_key, 3, "key", True),
    "bad key in a rewrite": (("rewrite", "frost", "--yes"), bad_key, 3, "key", True),
    "daily outage": (DAILY, outage, 1, "HTTP 503", True),
    "outage": (PAPER, outage, 1, "HTTP 503", True),
    "private outage": ((*PAPER, "--private"), outage, 1, "HTTP 503", False),
    "lock": (DAILY, held_lock, 1, "Another researchwiki command", True),
    "full disk": (PRIVATE, full_disk("vault/raw"), 1, "No space left", True),
    "bug": (PRIVATE, in_the_middle(lambda: int(SECRET)), 1, "unexpected ValueError", True),
    "Ctrl-C": (NOTE, in_the_middle(lambda: signal.default_int_handler(signal.SIGINT, None)), 130, "was stopped", True),
    "SIGTERM": (DAILY, in_the_middle(lambda: signal.raise_signal(signal.SIGTERM)), 130, "was stopped", True),
    "SIGKILL": (PRIVATE, killed, -9, "was killed", True),
    "private file": (PRIVATE, unreadable, 1, "empty", False),
    "one file of two": ((*NOTE, f"{SECRET}.md"), unreadable, 3, "empty", False),
}


@pytest.mark.parametrize(("arguments", "befall", "code", "cause", "is_public"), FAILURES.values(), ids=FAILURES)
def test_every_report_agrees_with_the_exit_status(world, monkeypatch, arguments, befall, code, cause, is_public):
    with monkeypatch.context() as patch:
        assert befall(world, patch, arguments) == code

    seen, outcome = reports(world), OUTCOMES[code]
    assert (seen.status.outcome, seen.health["outcome"], seen.health["status"]) == (outcome, outcome, "problems")
    (run,) = (run for run in seen.runs if run["outcome"] != "done")
    assert (run["outcome"], run["problems"]) == (outcome, seen.health["last_run_problems"])
    (problem,), (served,) = seen.status.last_run_problems, run["problems"]
    assert all((cause in problem.message, cause in world.wiki.run("status").stdout, problem.hint, served["hint"]))
    assert all(cause in page and problem.hint in page for page in (seen.digest, seen.home))
    assert ("[!failure]" in seen.digest, "no problems" in seen.digest) == (True, False)
    assert (cause in served["message"], SECRET in seen.served.lower()) == (is_public, False)
    if befall is not outage:  # those are cleared below
        assert exit_status(world, arguments) == 0
        assert_green(world)


def test_only_a_daily_run_clears_the_failure_of_one(world, monkeypatch):
    with monkeypatch.context() as patch:
        outage(world, patch, SCHEDULED)
    for unrelated in (PRIVATE, (*DAILY, "--private"), ("remove", SECRET, "--yes")):
        assert (exit_status(world, unrelated), reports(world).health["outcome"]) == (0, "failed")
    assert exit_status(world, DAILY) == 0
    assert_green(world)


def test_a_paper_that_failed_stands_until_it_is_added_under_any_name(world, monkeypatch):
    world.arxiv.add("2606.00009", title="Knots", submitted="2026-06-01T12:00Z", pdf=paper_pdf("Knots"))
    with monkeypatch.context() as patch:
        outage(world, patch, PAPER)
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    for unrelated in (DAILY, NOTE):
        assert (exit_status(world, unrelated), reports(world).health["outcome"]) == (0, "failed")
    assert ["[!failure]" in path.read_text() for path in sorted(world.wiki.vault.glob("wiki/daily/*"))] == [False, True]

    assert exit_status(world, ("ingest", "https://arxiv.org/abs/2606.00009", "sleet.md")) == 0

    assert_green(world)
    assert [run["outcome"] for run in reports(world).runs].count("failed") == 1


def test_a_failure_outlasts_its_namesakes_and_can_be_dismissed(world):
    assert exit_status(world, ("ingest", world.wiki.file("a/notes.md", ""))) == 1
    assert exit_status(world, ("ingest", world.wiki.file("b/notes.md", note("Dew")))) == 0
    assert reports(world).status.outcome == "failed"
    assert exit_status(world, ("status", "--dismiss")) == 0
    assert_green(world)


def test_a_disk_that_takes_no_byte_still_tells_of_the_run(world, monkeypatch):
    with monkeypatch.context() as patch:
        assert full_disk("")(world, patch, DAILY) == 1
    assert "disk was too full" in reports(world).health["last_run_problems"][0]["message"]


def test_a_run_under_way_a_dry_run_and_wrong_usage_are_no_failures(world, monkeypatch):
    monkeypatch.setattr(Scheduler, "run", lambda *_: assert_green(world))
    codes = [exit_status(world, more) for more in (NOTE, ("ingest", "gone.md", "--dry-run"), (*NOTE, "--query", "a"))]
    assert codes == [0, 1, 2]
    assert_green(world)


def test_a_damaged_record_of_a_failure_stops_nothing(world, monkeypatch):
    with monkeypatch.context() as patch:
        outage(world, patch, DAILY)
    (world.wiki.root / "records/failures/standing/daily.json").write_text("{")
    assert (reports(world).health["status"], exit_status(world, DAILY)) == ("problems", 0)
    assert_green(world)


def test_a_failure_that_an_earlier_release_stored_is_shown(world):
    trouble = '"troubles": [{"subject": "arXiv", "message": "It is down."}]'
    edit(world.wiki.root / "records/last-run.json", '"troubles": []', trouble)
    assert reports(world).health["last_run_problems"][0]["message"] == "It is down."
    world.wiki.workspace.status(dismiss=True)
    assert_green(world)


def test_an_unrelated_ingest_leaves_an_earlier_releases_failure_standing(world):
    trouble = '"troubles": [{"subject": "arXiv", "message": "It is down."}]'
    edit(world.wiki.root / "records/last-run.json", '"troubles": []', trouble)
    world.wiki.workspace.ingest(world.wiki.file("dew.md", note("Dew")), private=True)
    assert [problem.message for problem in world.wiki.workspace.status().last_run_problems] == ["It is down."]


def test_doctor_names_a_damaged_run(world):
    (damaged,) = world.wiki.root.glob("records/runs/*/*.json")
    damaged.write_text("")
    assert damaged.name in world.wiki.run("doctor").stdout
