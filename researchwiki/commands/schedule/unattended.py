"""`schedule run`: the daily run with nobody watching."""

import os
import socket
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import tenacity
from filelock import FileLock, Timeout

from researchwiki.build.failure_notice import remember_vault
from researchwiki.commands.schedule.key_file import read_variables, require_owner_only
from researchwiki.domain.run import DAILY
from researchwiki.ingest.attempt import attempting
from researchwiki.net.offline import is_offline
from researchwiki.net.services import ARXIV
from researchwiki.reports import IngestReport, Progress
from researchwiki.settings.load import load_settings
from researchwiki.store.layout import Layout
from researchwiki.store.scaffold import LOCK_FILE

NETWORK_SECONDS = 300
LOCK_SECONDS = 2 * 3600
_LOOK_AGAIN_SECONDS = 5


def run_unattended(root: Path, key_file: Path | None, progress: Progress) -> IngestReport:
    with attempting(root, "schedule", DAILY) as attempt:
        if key_file:
            os.environ.update(read_variables(key_file))
            require_owner_only(key_file)  # after, so that its failure is reported through the usual cache
        remember_vault(Layout.of(root, load_settings(root).vault))
        _wait_for_network(progress)
        _wait_for_lock(root, progress)
        # Only now: libraries read their variables as they load, and one that fails to load must be reported.
        from researchwiki.commands.ingest import IngestRequest, ingest

        return ingest(root, IngestRequest(), progress, attempt)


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
