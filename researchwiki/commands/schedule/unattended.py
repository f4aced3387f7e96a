"""`schedule run`: the daily run with nobody watching."""

import os
import socket
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import tenacity
from filelock import FileLock, Timeout

from researchwiki.commands.schedule.failure_notice import remember_vault, report_failure
from researchwiki.commands.schedule.key_file import read_variables, require_owner_only
from researchwiki.errors import ResearchWikiError
from researchwiki.net.offline import is_offline
from researchwiki.net.services import ARXIV
from researchwiki.reports import IngestReport, Progress
from researchwiki.settings.load import load_settings
from researchwiki.store.database import CacheError
from researchwiki.store.layout import Layout
from researchwiki.store.scaffold import LOCK_FILE

NETWORK_SECONDS = 300
LOCK_SECONDS = 2 * 3600
_LOOK_AGAIN_SECONDS = 5


def run_unattended(root: Path, key_file: Path | None, progress: Progress) -> IngestReport:
    with _shown_at_home(root):
        if key_file:
            os.environ.update(read_variables(key_file))
            require_owner_only(key_file)  # after, so that its failure is reported through the usual cache
        remember_vault(Layout.of(root, load_settings(root).vault))
        _wait_for_network(progress)
        _wait_for_lock(root, progress)
        # Only now: libraries read their variables as they load, and one that fails to load must be reported.
        from researchwiki.commands.ingest import IngestRequest, ingest

        return ingest(root, IngestRequest(), progress)


@contextmanager
def _shown_at_home(root: Path) -> Iterator[None]:
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        # If the page cannot be written either, the log must still name the first cause.
        with suppress(ResearchWikiError, OSError, CacheError):
            report_failure(root, *_explained(error))
        raise


def _explained(error: BaseException) -> tuple[str, str]:
    if isinstance(error, ResearchWikiError):
        return error.message, error.hint
    if isinstance(error, KeyboardInterrupt):
        return "It was stopped before it had finished.", "Finished work is kept, and the next run does the rest."
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror}.", "Check the free space and permissions."
    # The words of an unknown error could hold a key, so they go only to the log.
    return f"It ended with an unexpected {type(error).__name__}.", "Run `researchwiki ingest` in a terminal to see it."


def _wait_for_network(progress: Progress) -> None:
    """A computer that has just woken has none yet. If none comes, the run goes on and reports that."""
    if is_offline() or urllib.request.getproxies():
        return
    waiting = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(socket.gaierror),
        stop=tenacity.stop_after_delay(NETWORK_SECONDS),
        wait=tenacity.wait_fixed(_LOOK_AGAIN_SECONDS),
        before_sleep=lambda _: progress("Waiting for the network", 0, 0),
    )
    with suppress(tenacity.RetryError):
        waiting(socket.getaddrinfo, urlsplit(ARXIV.own_url or ARXIV.public_url).hostname, None)


def _wait_for_lock(root: Path, progress: Progress) -> None:
    lock = FileLock(root / LOCK_FILE)
    for seconds in (0, LOCK_SECONDS):
        with suppress(Timeout), lock.acquire(timeout=seconds, poll_interval=0.5):
            return
        progress("Waiting for another command to finish", 0, 0)
