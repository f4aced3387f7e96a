"""What is to be run, in terms that every service manager shares."""

import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import time
from pathlib import Path
from typing import Protocol

from researchwiki.errors import ResearchWikiError

_PATIENCE_SECONDS = 120


class ManagerRefused(ResearchWikiError):
    """The service manager is absent, or did not do as asked."""


@dataclass(frozen=True)
class Job:
    name: str
    command: tuple[str, ...]
    at: time | None = None  # daily; with no time it is kept running
    environment: Mapping[str, str] = field(default_factory=dict)  # anyone may read these, so never a key


@dataclass(frozen=True)
class JobState:
    name: str
    files: list[str]
    at: str | None
    active: bool
    command: list[str]
    log: str


class Manager(Protocol):
    name: str
    advice: str  # what the reader should know after an install

    def files(self, job: Job) -> dict[Path, bytes]: ...

    def start(self, job: Job) -> None:
        """Once its files are written. A job that was started before takes up the new files."""

    def state(self, name: str) -> JobState | None:
        """None if the job has no files."""

    def remove(self, name: str) -> list[Path]:
        """Stops the job and deletes its files, which it returns."""


def control(*command: str) -> None:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_SECONDS,
        )
    except FileNotFoundError:
        raise ManagerRefused(f"This computer has no `{command[0]}`.") from None
    except subprocess.TimeoutExpired:
        raise ManagerRefused(f"`{' '.join(command)}` did not answer.") from None
    if done.returncode:
        said = " ".join(done.stderr.split()).rstrip(".") or f"exit status {done.returncode}"
        raise ManagerRefused(f"`{' '.join(command)}` failed: {said}.")


def succeeds(*command: str) -> bool:
    try:
        control(*command)
    except ManagerRefused:
        return False
    return True
