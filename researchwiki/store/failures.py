"""`records/failures/`: each run that fell short, those of them that still stand, and a mark for each run under way.

A run that is refused the workspace's lock must be recorded too, so every file here has one writer and needs no lock.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from researchwiki.domain.run import DAILY, Failure, Run, Trouble
from researchwiki.errors import WorkspaceError
from researchwiki.store.files import read_value, write_value
from researchwiki.store.stamps import stamps_under

ID_TIME = "%Y-%m-%d-%H%M%S"

_MARK = re.compile(r"(?P<id>(?P<time>\d{4}-\d\d-\d\d-\d{6})-\w+)\.(?P<command>\w+)\.(?P<job>\w+)\.begun")
_OTHER_READER_SECONDS = 0.03  # one that is trying the same lock
_KILLED = Trouble(
    subject="run",
    message="It was killed before it had finished, or the disk was too full to record why it stopped.",
    hint="Check the free space and memory, and run it again. Finished work is kept.",
)


class Failures:
    def __init__(self, records: Path) -> None:
        self._folder = records / "failures"
        self._standing = self._folder / "standing"
        self._marks = self._folder / "running"
        self._last_ingest = records / "last-run.json"

    @contextmanager
    def marked(self, run: Failure) -> Iterator[None]:
        """Unless the block calls `unmark`, the run counts as killed from the moment that it lets go of its lock.

        The mark is an empty file whose name says it all, since a full disk still takes one of those.
        """
        mark = self._mark(run)
        self._marks.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(_lock_of(mark)):
                mark.touch()
                yield
        finally:
            with suppress(OSError):
                _lock_of(mark).unlink()

    def unmark(self, run: Failure) -> None:
        self._mark(run).unlink(missing_ok=True)

    def add(self, failure: Failure) -> None:
        """It takes the place of the last failure of its job."""
        self._keep_in_history(failure)
        write_value(self._standing / f"{failure.job}.json", failure, inherit=False)

    def clear(self, job: str, done: Collection[str] = (), *, but: str = "") -> None:
        """Clears the failures of a job, `but` for one, and what others say of sources that have been done since."""
        for failure in self._stored():
            left = tuple(trouble for trouble in failure.troubles if (trouble.place or trouble.subject) not in done)
            path = self._standing / f"{failure.job}.json"
            if failure.id == but:
                continue
            if failure.job == job or not (left or failure.stopped):
                path.unlink(missing_ok=True)
            elif left != failure.troubles and not failure.stopped:
                write_value(path, failure.replace(troubles=left))
        for failure in self._killed():
            if failure.job == job:
                self._keep_in_history(failure)
                self.unmark(failure)
                _lock_of(self._mark(failure)).unlink(missing_ok=True)

    def keep_earlier_release(self) -> None:
        """Called before the last run's file is replaced. A later failure of the daily run takes precedence."""
        for failure in self._of_earlier_release():
            if not any(other.job == failure.job for other in self._stored()):
                self.add(failure)

    def dismiss(self) -> None:
        for failure in self.standing():
            self.clear(failure.job)
        if self._of_earlier_release():
            write_value(self._last_ingest, read_value(self._last_ingest, Run).replace(troubles=(), failed=False))

    def standing(self) -> list[Failure]:
        """Newest first."""
        killed = {failure.id: failure for failure in self._killed()}
        found = {failure.id: failure for failure in (*self._stored(), *self._of_earlier_release())} | killed
        return sorted(found.values(), key=lambda failure: (failure.started, failure.id), reverse=True)

    def history_stamps(self) -> dict[Path, str]:
        found = stamps_under(self._folder, (".json",), skip=(self._standing, self._marks))
        return {self._folder / path: stamp for path, stamp in found.items()}

    def _stored(self) -> Iterator[Failure]:
        for path in sorted(self._standing.glob("*.json")):
            with suppress(FileNotFoundError):  # it was cleared this instant
                yield read_failure(path).replace(job=path.stem)  # so a sync tool's copy can be dismissed too

    def _killed(self) -> Iterator[Failure]:
        for mark in sorted(self._marks.glob("*.begun")):
            if (named := _MARK.fullmatch(mark.name)) and not _is_held(_lock_of(mark)) and mark.exists():
                yield Failure(
                    id=named["id"],
                    command=named["command"],
                    job=named["job"],
                    started=datetime.strptime(named["time"], ID_TIME).replace(tzinfo=UTC),
                    outcome="killed",
                    troubles=(_KILLED.replace(public=_KILLED),),
                    stopped=True,
                )

    def _of_earlier_release(self) -> list[Failure]:
        """Those kept a failure in the last run's file. This one keeps none there."""
        with suppress(FileNotFoundError, WorkspaceError):
            last = read_value(self._last_ingest, Run)
            if last.troubles:
                failure = Failure(id=last.id, command=last.command, job=DAILY, started=last.started, run=last.id)
                outcome = "partial" if last.added or last.updated else "failed"
                return [failure.replace(outcome=outcome, troubles=last.troubles, stopped=last.failed)]
        return []

    def _keep_in_history(self, failure: Failure) -> None:
        write_value(self._folder / failure.id[:7] / f"{failure.id}.json", failure)

    def _mark(self, run: Failure) -> Path:
        return self._marks / f"{run.id}.{run.command}.{run.job}.begun"


def read_failure(path: Path) -> Failure:
    """A damaged file still tells of a failure, and must not stop the run that would clear it."""
    try:
        return read_value(path, Failure)
    except WorkspaceError:
        trouble = Trouble(subject="run", message="The record of its failure is damaged.", hint="Run it again.")
        return Failure(
            id=path.stem,
            command="ingest",
            job=path.stem,
            started=datetime.fromtimestamp(int(path.stat().st_mtime), UTC),
            troubles=(trouble.replace(public=trouble),),
        )


def _lock_of(mark: Path) -> Path:
    return mark.with_suffix(".lock")


def _is_held(lock: Path) -> bool:
    try:
        if lock.exists():
            with FileLock(lock, timeout=_OTHER_READER_SECONDS, poll_interval=_OTHER_READER_SECONDS / 3):
                pass
    except Timeout:
        return True
    except PermissionError:  # a copy that can only be read has no run under way
        pass
    return False
