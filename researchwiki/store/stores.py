"""Opens a workspace for one command."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from filelock import FileLock, Timeout
from tzlocal import get_localzone

from researchwiki.clock import Clock
from researchwiki.errors import WorkspaceBusy, WorkspaceError
from researchwiki.settings.load import load_settings
from researchwiki.settings.schema import Settings
from researchwiki.store.catalog import CATALOG_FILE, Catalog
from researchwiki.store.database import discard_cache, is_busy, is_damage
from researchwiki.store.index_file import IndexYaml
from researchwiki.store.layout import Layout
from researchwiki.store.library import Library
from researchwiki.store.migrations import migrate, refuse_other_format
from researchwiki.store.runs import Runs
from researchwiki.store.scaffold import LOCK_FILE, Manifest, open_manifest


@dataclass(frozen=True)
class Stores:
    layout: Layout
    settings: Settings
    clock: Clock
    manifest: Manifest
    catalog: Catalog
    library: Library
    index: IndexYaml
    runs: Runs


@contextmanager
def reading(root: Path) -> Iterator[Stores]:
    """Changes nothing in the workspace, and never waits for a writer."""
    refuse_other_format(root)
    with _opened(root, wait_seconds=0) as stores:
        yield stores


@contextmanager
def unless_busy() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if not is_busy(error):  # a writer is bringing the catalogue up to date already
            raise


@contextmanager
def locked(root: Path, *, wait_seconds: float = 0) -> Iterator[Stores]:
    """Holds the workspace's lock. The system lets go of it when the process ends, so it is never stale."""
    if sys.getfilesystemencoding() != "utf-8":
        raise WorkspaceError(
            "Pages are named after titles, and this locale does not store file names as UTF-8.",
            "Set PYTHONUTF8=1, or use a UTF-8 locale.",
        )
    try:
        lock = FileLock(root / LOCK_FILE).acquire(timeout=wait_seconds)
    except Timeout:
        raise WorkspaceBusy(
            "Another researchwiki command is writing to this workspace.", "Try again when it has finished."
        ) from None
    with lock:
        migrate(root)
        with _opened(root, wait_seconds=600) as stores:
            yield stores


def open_clock(settings: Settings) -> Clock:
    try:
        zone = settings.time_zone or get_localzone()
    except (LookupError, ValueError):  # TZ holds a POSIX rule and not a name
        return Clock.from_environment(UTC)
    return Clock.from_environment(zone)


@contextmanager
def _opened(root: Path, *, wait_seconds: float) -> Iterator[Stores]:
    settings = load_settings(root)
    clock = open_clock(settings)
    manifest = open_manifest(root, clock.now())
    layout = Layout.of(root, settings.vault)
    try:
        library = _refreshed_library(layout, wait_seconds)
        with closing(library.catalog) as catalog:
            yield Stores(layout, settings, clock, manifest, catalog, library, IndexYaml(layout, catalog), Runs(layout))
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        discard_cache(layout.cache / CATALOG_FILE)
        raise WorkspaceError(
            "The cache was damaged, and has been cleared. Nothing is lost.", "Run the command again."
        ) from error


def _refreshed_library(layout: Layout, wait_seconds: float, *, may_heal: bool = True) -> Library:
    library = Library(layout, Catalog(layout, wait_seconds=wait_seconds))
    try:
        with nullcontext() if wait_seconds else unless_busy():
            library.refresh()
    except sqlite3.DatabaseError as error:
        library.catalog.close()
        if not (may_heal and is_damage(error)):
            raise
        discard_cache(layout.cache / CATALOG_FILE)
        return _refreshed_library(layout, wait_seconds, may_heal=False)
    return library
