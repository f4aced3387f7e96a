import json
import shlex
import sys

import psutil
import pytest

from researchwiki.errors import ConfigError, ModelError, ModelRefused, ModelUnusable
from researchwiki.llm.task import Task
from tests.support.model_bench import QUESTION, model_in
from tests.support.wiki import paper_pdf

VARIABLE = "RESEARCHWIKI_MODEL_COMMAND"


def python(code):
    return shlex.join([sys.executable, "-c", code])


def test_a_program_writes_and_checks_a_page(wiki, monkeypatch, pytestconfig):
    code = (
        f"import json, sys; sys.path.append({str(pytestconfig.rootpath)!r}); from tests.support.models import reply_to"
    )
    monkeypatch.setenv(VARIABLE, python(f"{code}; print(json.dumps(reply_to(json.load(sys.stdin))))"))

    report = wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()), writer="command")

    assert (report.exit_code, report.model_calls, report.cost_usd) == (0, 2, 0)
    assert "Written by your command" in wiki.page("lantern").read_text()


def test_a_task_reaches_the_program_as_text_on_stdin(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, "cat | cat")
    task = Task("write", "s", "Be brief.", "$(echo ran) `echo ran` é", QUESTION.schema)

    given = json.loads(model_in(tmp_path, "command").ask(task))

    assert (
        given.items() >= {"kind": "write", "system": task.system, "prompt": task.prompt, "schema": task.schema}.items()
    )


@pytest.mark.parametrize(
    ("command", "error", "words"),
    [
        ("", ConfigError, f"{VARIABLE} is not set"),
        ("no-such-program-here", ModelUnusable, "could not be started"),
        ("echo out of credit >&2; exit 4", ModelError, "exit status 4: out of credit"),
        (python("print('x' * 2_000_000)"), ModelError, "printed more than"),
    ],
)
def test_a_program_that_fails_is_reported_in_its_own_words(tmp_path, monkeypatch, command, error, words):
    monkeypatch.setenv(VARIABLE, command)
    with pytest.raises(error, match=words):
        model_in(tmp_path, "command").ask(QUESTION)


def test_a_program_that_hangs_is_stopped_with_what_it_started(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, f"sleep 60 & echo $! > {tmp_path}/pid; wait")
    with pytest.raises(ModelError, match="timed out"):
        model_in(tmp_path, "command", command={"timeout_seconds": 1}).ask(QUESTION)
    child = int((tmp_path / "pid").read_text())
    started = [process for process in psutil.process_iter() if process.pid == child]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(started, timeout=2)[1])


def test_a_program_is_remote_until_it_is_said_to_be_local(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, "echo hello")
    private = Task("write", "s", "", "Secret.", QUESTION.schema, private=True)
    with pytest.raises(ModelRefused, match="private"):
        model_in(tmp_path, "command").ask(private)
    assert model_in(tmp_path, "command", command={"local": True}).ask(private) == "hello\n"


def test_a_workspace_cannot_name_a_program(tmp_path):
    with pytest.raises(ConfigError, match="unknown key"):
        model_in(tmp_path, "command", command={"command": "echo hello"})
