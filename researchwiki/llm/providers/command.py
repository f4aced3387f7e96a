"""The user's own program, which gets a task's JSON on stdin and prints the reply."""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from typing import IO

from researchwiki.errors import ConfigError
from researchwiki.llm.faults import Contact, Fault
from researchwiki.llm.providers.base import AnswersNow
from researchwiki.llm.reply_store import task_id
from researchwiki.llm.task import Image, Json, Reply, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.settings.schema import CommandSettings, Settings

# Never a setting: a workspace may be a stranger's, and must not name a program to run.
VARIABLE = "RESEARCHWIKI_MODEL_COMMAND"

_NOT_RUNNABLE = (126, 127)  # the shell's own statuses
_LONGEST_REPLY = 1_000_000  # bytes
_LAST_WORDS = 300


class Command(AnswersNow):
    contact = Contact("command", "The model command", address=VARIABLE)
    needs_price = False

    own: CommandSettings

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.own = settings.command.with_model(model)
        self._command = os.environ.get(VARIABLE, "").strip()
        if not self._command:
            raise ConfigError(
                f"The command writer needs a program to run, and {VARIABLE} is not set.",
                "Set it to a command that reads a task's JSON on stdin and prints the reply.",
            )
        self.remote = not self.own.local

    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        # Another program is another model, so the command is part of the name that a reply is stored under.
        return {"command": self._command, "task": {"model": self.own.model, **task.as_json()}}

    def send(self, body: Json) -> Reply:
        task = body["task"]
        given = json.dumps({"id": task_id(task["kind"], body), **task})
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            status = self._run(given.encode(), output, errors)
            if status:
                errors.seek(max(errors.tell() - _LAST_WORDS, 0))
                detail = f"exit status {status}: {errors.read().decode(errors='replace')}".rstrip(": ")
                raise Fault("not_runnable" if status in _NOT_RUNNABLE else "failed", detail)
            if output.tell() > _LONGEST_REPLY:
                raise Fault("failed", f"it printed more than {_LONGEST_REPLY:,} bytes")
            output.seek(0)
            text = output.read().decode(errors="replace")
        tokens_in = estimate_tokens(task["system"] + task["prompt"] + json.dumps(task["schema"]))
        tokens_in += sum(Image(**image).tokens for image in task.get("images", ()))
        return Reply(text=text, ending="done", tokens_in=tokens_in, tokens_out=estimate_tokens(text))

    def _run(self, given: bytes, output: IO[bytes], errors: IO[bytes]) -> int:
        """The shell sees only the user's own words: a paper's text goes through stdin."""
        with subprocess.Popen(
            self._command, shell=True, stdin=subprocess.PIPE, stdout=output, stderr=errors, start_new_session=True
        ) as process:
            try:
                process.communicate(given, timeout=self.own.timeout_seconds)
            except subprocess.TimeoutExpired:
                raise Fault("timeout") from None
            finally:
                if process.poll() is None:
                    _stop(process)
        return process.returncode


def _stop(process: subprocess.Popen[bytes]) -> None:
    """With all that it started, such as the other end of a pipe."""
    with suppress(ProcessLookupError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()


PROVIDER = Command
