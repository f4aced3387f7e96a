"""Puts failures on the home page and the newest digest, even when what broke keeps the wiki from being compiled."""

import os
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from researchwiki.build.pages.digests import digest_id
from researchwiki.build.pages.failure_callouts import with_notice
from researchwiki.build.pages.home import HOME
from researchwiki.clock import Clock
from researchwiki.errors import ConfigError
from researchwiki.settings.load import load_settings
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import FAILURES
from researchwiki.store.failures import Failures
from researchwiki.store.files import read_if_present, write_file
from researchwiki.store.layout import Layout, workspace_cache
from researchwiki.store.listings import digest_days
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import look_again
from researchwiki.store.scaffold import LOCK_FILE
from researchwiki.store.stores import open_clock
from researchwiki.vault.link_style import LinkStyle, link_targets, style_of
from researchwiki.vault.locations import PageLocations
from researchwiki.vault.page_writer import PageWriter

_VAULT_FILE = "vault-path"


def remember_vault(layout: Layout) -> None:
    """For the day when the settings, which name the vault, are what is broken."""
    write_file(layout.cache / _VAULT_FILE, os.fsencode(layout.vault), durable=False)


def show_failures(root: Path) -> None:
    layout, clock = _as_far_as_known(root)
    # Whoever holds the lock will compile, and that shows the failure too.
    with suppress(Timeout), FileLock(root / LOCK_FILE, timeout=0), closing(Catalog(layout)) as catalog:
        bases = Bases(layout)
        bases.recover()
        locations = PageLocations(layout, catalog, bases)
        locations.read_marks()
        catalog.observe_gone(FAILURES)
        failures = Failures(layout.records).standing()
        newest_digest = digest_id(max(digest_days(catalog), default=""))
        for page_id, shown in ((HOME, [each for each in failures if each.stopped]), (newest_digest, failures)):
            if (base := bases.get(page_id)) and page_id in locations.paths:
                # Through the merge, the notice is ours and not the reader's, so the next good run takes it out.
                page = base.replace(path=locations.paths[page_id], text=with_notice(base.text, shown, clock.zone))
                style = LinkStyle(layout, style_of(layout.vault / page.path) or "", lambda: link_targets(layout))
                with catalog.transaction():
                    PageWriter(layout, catalog, bases, style).write(page)
                    look_again(catalog, page_id)  # what it depends on may have gone with the failed build


def _as_far_as_known(root: Path) -> tuple[Layout, Clock]:
    try:
        settings = load_settings(root)
        return Layout.of(root, settings.vault), open_clock(settings)
    except ConfigError:
        remembered = read_if_present(workspace_cache(root) / _VAULT_FILE)
        return Layout.of(root, os.fsdecode(remembered or "vault")), Clock()
