"""Reads PDFs in processes of their own, so that one that hangs or crashes the parser costs only itself.

`multiprocessing` would run the caller's script again in each process, which breaks a script with no main guard.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

from researchwiki.domain.document import Document
from researchwiki.domain.placement import Piece
from researchwiki.errors import UnreadableFile
from researchwiki.settings.schema import Limits

Answer = TypeVar("Answer")

_PROCESSES = 2  # each holds the layout model, and arXiv's pace keeps no more than two busy
_COMMAND = (sys.executable, "-P", "-m", "researchwiki.parse.worker")


class ParsedPdf(NamedTuple):
    document: Document
    figure: bytes | None
    seconds: float
    crops: dict[Piece, bytes]


class PdfPool:
    """Safe to share between threads. A process starts when it is first needed."""

    def __init__(
        self, limits: Limits, command: Sequence[str] = _COMMAND, *, ocr_languages: tuple[str, ...] = ("eng",)
    ) -> None:
        self._ocr_languages = ocr_languages
        self._limits = limits
        self._command = command
        self._started: list[subprocess.Popen[bytes]] = []
        self._closed = False
        self._idle: queue.LifoQueue[subprocess.Popen[bytes] | None] = queue.LifoQueue()
        for _ in range(_PROCESSES):
            self._idle.put(None)

    def read(self, data: bytes) -> ParsedPdf:
        (document, figure, crops), seconds = self._do((data, self._limits.pages, self._ocr_languages))
        return ParsedPdf(document, figure, seconds, crops)

    def run(self, job: Callable[[], Answer]) -> Answer:
        """Any other work on a PDF, as a `partial` of a module's function."""
        return cast(Answer, self._do(job)[0])

    def _do(self, job: object) -> tuple[Any, float]:
        process = self._idle.get()
        try:
            if process is None or process.poll() is not None:
                process = self._start()
            return self._ask(process, job)
        finally:
            self._idle.put(process)

    def close(self) -> None:
        self._closed = True
        for process in self._started:
            process.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout):
                with suppress(OSError):
                    if pipe:
                        pipe.close()

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise UnreadableFile("The run was stopped before the PDF was read.", "Run the command again.")
        process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        self._started.append(process)
        return process

    def _ask(self, process: "subprocess.Popen[bytes]", job: object) -> tuple[Any, float]:
        assert process.stdin and process.stdout
        started = time.monotonic()
        timer = threading.Timer(self._limits.parse_seconds, process.kill)
        timer.start()
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            process.kill()
            process.wait()
            if time.monotonic() - started >= self._limits.parse_seconds:
                raise UnreadableFile(
                    f"Reading the PDF took longer than the limit of {self._limits.parse_seconds:g} seconds.",
                    "Raise `limits.parse_seconds` in config/settings.yaml, or try another copy.",
                ) from None
            raise UnreadableFile("The PDF crashed the parser.", "Try another copy of the file.") from None
        finally:
            timer.cancel()
        if isinstance(answer, UnreadableFile):
            raise answer
        return answer, time.monotonic() - started
