"""Settings and a reader for tests of the feed."""

from datetime import datetime
from pathlib import Path

from researchwiki.clock import Clock
from researchwiki.feed.arxiv_client import ArxivClient
from researchwiki.feed.selection import Feed
from researchwiki.settings.load import load_settings
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.schema import Watchlist

SETTINGS = load_settings(Path(DEFAULTS))


def impatient(megabytes=200, **network):
    return SETTINGS.replace(
        network=SETTINGS.network.replace(**{"retries": 1, "longest_wait_seconds": 0.01, **network}),
        limits=SETTINGS.limits.replace(megabytes=megabytes),
    )


def ids(candidates):
    return [candidate.metadata.arxiv_id for candidate in candidates]


class Reader:
    """Runs the feed as `ingest` does, with a set for a vault."""

    def __init__(self, folder):
        self.folder = folder
        self.vault = set()
        self.settings = SETTINGS.feed
        self.watchlist = Watchlist(keywords=("agent",))

    def feed(self, now):
        clock = Clock(fixed=datetime.fromisoformat(now) if isinstance(now, str) else now)
        return Feed(ArxivClient(impatient()), self.folder, self.settings, self.watchlist, clock)

    def daily(self, now, top=2, crash=False):
        feed = self.feed(now)
        return self._ingest(feed, feed.daily(top, self.vault.__contains__), crash)

    def search(self, now, query=None, start=None, end=None, top=2, crash=False):
        feed = self.feed(now)
        return self._ingest(feed, feed.search(query, start, end, top, self.vault.__contains__), crash)

    def _ingest(self, feed, selection, crash):
        feed.commit(selection)
        picked = ids(selection.picks)
        assert len(set(picked) - self.vault) == len(picked), "a paper was picked twice"
        if not crash:
            self.vault.update(picked)
        return selection
