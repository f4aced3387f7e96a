"""Disturbs a command at one moment, runs it again, and compares the result with that of an undisturbed run."""

import difflib
import errno
import multiprocessing
import os
import re
import shutil
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager

from click.testing import CliRunner

from researchwiki import Workspace
from researchwiki.cli.main import main
from researchwiki.store.layout import workspace_cache
from tests.support.wiki import edit, paper_pdf

EDITS = ("rating: 4", "Ask Bo about this.", "cannot (yet!) undo")
_COST = re.compile(rb"\d+\.\d\d USD")
_WRITING = os.O_WRONLY | os.O_RDWR


class _Disk:
    """Sees every change to a file through Python's audit events, whichever code makes it."""

    def __init__(self):
        self.root = None
        self._lock = threading.Lock()
        sys.addaudithook(self._see)

    @contextmanager
    def failing(self, root, at=None, kill_at=None):
        """The change numbered `at` fails. The process is killed before step `kill_at`, of which staging is one too."""
        self.root, self.at, self.kill_at, self.changes, self.steps = f"{root}{os.sep}", at, kill_at, 0, 0
        try:
            yield self
        finally:
            self.root = None

    def _see(self, event, arguments):
        if self.root is None or event not in ("open", "os.rename", "os.remove"):
            return
        path = str(arguments[event == "os.rename"])
        is_change = event != "open" or arguments[2] & _WRITING
        if not (is_change and path.startswith(self.root)):
            return
        with self._lock:
            if self.steps == self.kill_at:
                os.kill(os.getpid(), signal.SIGKILL)
            self.steps += 1
            # A staged file counts once, when it is moved into place.
            if not path.endswith((".rwtmp", ".lock")):
                self.changes += 1
                if self.changes - 1 == self.at:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)


DISK = _Disk()


def run(root, arguments):
    return CliRunner().invoke(main, ["-w", str(root), *arguments], catch_exceptions=False)


def _run_in_child(root, arguments, environment, started, step):
    os.environ.clear()
    os.environ.update(environment)
    started.set()
    with DISK.failing(root, kill_at=step):
        run(root, arguments)


def add_paper(arxiv, number, name, **fields):
    arxiv.add(
        f"2606.0000{number}",
        title=f"{name}: A Careful Web Agent",
        abstract=f"We propose {name}, a web agent that checks each click before making it.",
        pdf=paper_pdf(name, stamp=f"2606.0000{number}v1", references=("Ada Example. Lantern: A Careful Web Agent.",)),
        **fields,
    )


def prepare(wiki, arxiv, monkeypatch, command):
    """Yesterday's wiki, with the reader's edits. Returns the arguments of today's command."""
    add_paper(arxiv, 1, "Lantern")
    add_paper(arxiv, 2, "Marrow")
    assert wiki.run("ingest", "--writer", "extractive" if command == "rewrite" else "claude").exit_code == 0
    page = wiki.page("lantern")
    edit(page, "rating:", EDITS[0])
    edit(page, "### My notes\n", f"### My notes\n{EDITS[1]}\n")
    edit(page, "cannot undo", EDITS[2])
    edit(wiki.root / "index.yaml", "tags: []", "tags: [mine]")
    add_paper(arxiv, 3, "Nettle", submitted="2026-06-09T12:00Z")
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    return {"ingest": ["ingest"], "rewrite": ["rewrite", "--yes"], "remove": ["remove", "2606.00001", "--yes"]}[command]


class Trials:
    """Each trial works on its own copy of the workspace and of its cache."""

    def __init__(self, wiki, claude, arguments):
        self._template, self._claude, self._arguments = wiki.root, claude, arguments
        self._root = wiki.root.with_name("trial")
        self._fresh_copy()
        started = time.monotonic()
        with DISK.failing(self._root) as disk:
            outcome = run(self._root, arguments)
        assert outcome.exit_code == 0, outcome.output
        self.seconds, self.changes, self.expected = time.monotonic() - started, disk.changes, self._outputs()
        self.steps = disk.steps

    def fail_write(self, nth):
        self._fresh_copy()
        with DISK.failing(self._root, at=nth):
            outcome = run(self._root, self._arguments)
        assert outcome.exit_code == 0 or "No space left" in outcome.output, outcome.output
        self._recover()
        assert not (differences := _differences(self._outputs(), self.expected)), differences
        assert max(self._asked().values(), default=1) == 1

    def kill(self, after_seconds=None, *, step=None):
        """After some time, or just before a step on the disk. Says whether the process was still at work."""
        self._fresh_copy()
        processes = multiprocessing.get_context("forkserver")
        processes.set_forkserver_preload(
            [
                __name__,
                "researchwiki.commands.rewrite.rewrite_records",
                "researchwiki.llm.providers.claude",
                "researchwiki.feed.selection",
            ]
        )
        started = processes.Event()
        arguments = (self._root, self._arguments, dict(os.environ), started, step)
        child = processes.Process(target=_run_in_child, args=arguments)
        child.start()
        assert started.wait(120)
        child.join(after_seconds)
        child.kill()
        child.join()
        stored = len(self._replies() - self._replies(self._template))
        asked_before = self._asked().total()
        self._recover()
        assert self._asked().total() - asked_before <= len(self._asked()) - stored
        # A call that was in flight is paid for twice, and the pages say what was spent.
        assert not (differences := _differences(*map(_without_costs, (self._outputs(), self.expected)))), differences
        return child.exitcode != 0

    def _recover(self):
        outcome = run(self._root, self._arguments)
        assert outcome.exit_code == 0, outcome.output
        assert not (findings := Workspace(self._root).doctor().findings), findings
        assert not list(self._root.rglob("*.rwtmp"))
        notes = b"".join(self._outputs().values()).decode(errors="replace")
        assert all(mine in notes for mine in EDITS)

    def _fresh_copy(self):
        shutil.rmtree(self._root, ignore_errors=True)
        shutil.copytree(self._template, self._root)
        cache = workspace_cache(self._root)
        shutil.rmtree(cache, ignore_errors=True)
        shutil.copytree(workspace_cache(self._template), cache)
        self._claude.requests.clear()

    def _asked(self):
        return Counter(self._claude.prompts)

    def _replies(self, root=None):
        return {path.name for path in (root or self._root).glob("records/replies/*/*.json")}

    def _outputs(self):
        paths = [self._root / "index.yaml", *self._root.glob("vault/**/*"), *self._root.glob("export/**/*")]
        return {str(path.relative_to(self._root)): path.read_bytes() for path in paths if path.is_file()}


def _differences(found, expected):
    lines = []
    for name in sorted({name for name, _ in found.items() ^ expected.items()}):
        texts = (files.get(name, b"").decode(errors="replace").splitlines() for files in (expected, found))
        lines += difflib.unified_diff(*texts, name, n=0, lineterm="")
    return "\n".join(lines)


def _without_costs(files):
    return {name: _COST.sub(b"", content) for name, content in files.items()}
