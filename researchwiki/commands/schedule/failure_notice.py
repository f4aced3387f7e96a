"""Puts a failed run on the home page, even when what broke keeps the wiki from being compiled."""

import os
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from researchwiki.build.pages.home import HOME, with_failure
from researchwiki.clock import Clock
from researchwiki.domain.run import Run, Trouble
from researchwiki.errors import ConfigError
from researchwiki.settings.load import load_settings
from researchwiki.store.catalog import Catalog
from researchwiki.store.files import read_if_present, write_file
from researchwiki.store.layout import Layout, workspace_cache
from researchwiki.store.page_bases import Bases
from researchwiki.store.runs import Runs
from researchwiki.store.scaffold import LOCK_FILE
from researchwiki.store.stores import open_clock
from researchwiki.vault.locations import PageLocations
from researchwiki.vault.page_writer import PageWriter

_VAULT_FILE = "vault-path"


def remember_vault(layout: Layout) -> None:
    """For the day when the settings, which name the vault, are what is broken."""
    write_file(layout.cache / _VAULT_FILE, os.fsencode(layout.vault), durable=False)


def report_failure(root: Path, message: str, hint: str) -> None:
    layout, clock = _as_far_as_known(root)
    message, hint = (text.replace(f"{root}{os.sep}", "").encode(errors="replace").decode() for text in (message, hint))
    run = Run(
        id=f"{clock.now().astimezone(clock.zone):%Y-%m-%d-%H%M%S}",
        command="ingest",
        started=clock.now(),
        troubles=(Trouble(subject="scheduled run", message=message, hint=hint),),
        failed=True,
    )
    Runs(layout).save(run)
    # Whoever holds the lock will compile, and that shows the failure too.
    with suppress(Timeout), FileLock(root / LOCK_FILE, timeout=0), closing(Catalog(layout)) as catalog:
        bases = Bases(layout)
        bases.recover()
        locations = PageLocations(layout, catalog, bases)
        locations.read_marks()
        if (base := bases.get(HOME)) and HOME in locations.paths:
            # Through the merge, the notice is ours and not the reader's, so the next good run takes it out.
            page = base.replace(path=locations.paths[HOME], text=with_failure(base.text, run, clock.zone))
            PageWriter(layout, catalog, bases).write(page)


def _as_far_as_known(root: Path) -> tuple[Layout, Clock]:
    try:
        settings = load_settings(root)
        return Layout.of(root, settings.vault), open_clock(settings)
    except ConfigError:
        remembered = read_if_present(workspace_cache(root) / _VAULT_FILE)
        return Layout.of(root, os.fsdecode(remembered or "vault")), Clock()
