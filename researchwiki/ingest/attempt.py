"""Records how a run ends, from before it reads the settings to after its last page."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC
from pathlib import Path

from researchwiki.build.failure_notice import show_failures
from researchwiki.clock import Clock
from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.domain.run import Failure, Run, Trouble
from researchwiki.errors import ConfigError, ResearchWikiError, WorkspaceBusy
from researchwiki.hashing import digest
from researchwiki.reports import IngestReport, Problem
from researchwiki.store.database import CacheUnusable
from researchwiki.store.failures import ID_TIME, Failures
from researchwiki.store.layout import MANIFEST, refuse_newer_format
from researchwiki.store.library import Library
from researchwiki.text.plain import storable

_ASKING_ARXIV = ("arXiv", "New versions")  # the subjects of the feed's problems


class Attempt:
    def __init__(self, root: Path, command: str, job: str, *, private: bool) -> None:
        clock = Clock()
        with suppress(ConfigError):  # the run meets this too, and it is recorded then
            clock = Clock.from_environment(UTC)
        now = clock.now()
        self._root = root
        self.failures = Failures(root / "records")
        self.record = Failure(
            id=f"{now:{ID_TIME}}-{secrets.token_hex(3)}", command=command, job=job, started=now, private=private
        )

    def settle(self, report: IngestReport, library: Library, stored: Run | None, done: set[str]) -> None:
        """For a run whose work is over. `done` has the names of the sources that it dealt with."""
        troubles = tuple(self._trouble(problem, library) for problem in report.problems)
        outcome = "failed" if report.exit_code == 1 else "partial"
        self.record = self.record.replace(outcome=outcome, troubles=troubles, run=stored and stored.id)
        if troubles:
            self.failures.add(self.record)
        self.failures.clear(self.record.job, {_place(name) or storable(name) for name in done}, but=self.record.id)

    def stop(self, error: BaseException) -> None:
        cause = _explained(error)
        cause = self._portable(cause).replace(public=cause.public and self._portable(cause.public))
        outcome = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
        self.record = self.record.replace(outcome=outcome, troubles=(cause, *self.record.troubles), stopped=True)
        self.failures.add(self.record)
        self.failures.unmark(self.record)
        self.failures.clear(self.record.job, but=self.record.id)

    def _trouble(self, problem: Problem, library: Library) -> Trouble:
        trouble = self._portable(trouble_of(problem)).replace(place=_place(problem.source))
        # A paper that could not even be looked up has a problem that is arXiv's, and names no source.
        paper = parse_arxiv_id(problem.source)
        is_arxivs = problem.source in _ASKING_ARXIV or (paper and not library.find([f"arxiv:{paper.id}"]))
        return (
            trouble.replace(public=trouble.replace(subject="arXiv"))
            if is_arxivs and not self.record.private
            else trouble
        )

    def _portable(self, trouble: Trouble) -> Trouble:
        message, hint = (
            storable(text.replace(f"{self._root}{os.sep}", "")) for text in (trouble.message, trouble.hint)
        )
        return trouble.replace(message=message, hint=hint)


@contextmanager
def attempting(root: Path, command: str, job: str, *, private: bool = False) -> Iterator[Attempt]:
    """An error is recorded and shown in the vault as far as the disk allows, and then raised as it was."""
    with suppress(OSError, ValueError, LookupError, TypeError):  # the run names a damaged manifest
        refuse_newer_format(json.loads((root / MANIFEST).read_bytes())["format_version"], root)
    attempt = Attempt(root, command, job, private=private)
    with ExitStack() as stack:
        try:
            stack.enter_context(attempt.failures.marked(attempt.record))
            yield attempt
            attempt.failures.unmark(attempt.record)
        except (Exception, KeyboardInterrupt) as error:
            with suppress(Exception):  # a second error must not hide the first, and the mark still tells of it
                attempt.stop(error)
                show_failures(root)
            raise


def trouble_of(problem: Problem) -> Trouble:
    """What is stored names a file without its folder, so that the workspace stays portable."""
    subject = Path(problem.source).name if Path(problem.source).is_absolute() else problem.source
    return Trouble(subject=storable(subject), message=storable(problem.message), hint=storable(problem.hint))


def _place(label: str) -> str:
    return digest(ascii(label)) if Path(label).is_absolute() else ""


def _explained(error: BaseException) -> Trouble:
    def trouble(message: str, hint: str, public: str | None) -> Trouble:
        shared = Trouble(subject="run", message=public, hint=hint) if public else None
        return Trouble(subject="run", message=message, hint=hint, public=shared)

    if isinstance(error, ResearchWikiError):
        # Other errors may name a source or quote its entry, and so may one that a template met while it ran.
        is_safe = isinstance(error, ConfigError | WorkspaceBusy)
        of_template = error.message.startswith("templates/")
        public = f"There is a mistake in {error.message.partition(': ')[0]}." if of_template else error.message
        return trouble(error.message, error.hint, public if is_safe else None)
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return trouble(f"{where}{error.strerror}.", "Check the free space and permissions.", f"{error.strerror}.")
    if isinstance(error, KeyboardInterrupt):
        message, hint = "It was stopped before it had finished.", "Run it again. Finished work is kept."
    elif isinstance(error, CacheUnusable):
        message, hint = f"The cache cannot be used: {error}.", "Free some space, or set RESEARCHWIKI_CACHE."
    else:  # the words of an unknown error could hold a key, so they go only to the terminal or the log
        message, hint = f"It ended with an unexpected {type(error).__name__}.", "Run it again in a terminal to see it."
    return trouble(message, hint, message)
