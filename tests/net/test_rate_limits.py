import time
from types import SimpleNamespace

import pytest

from researchwiki.errors import SourceUnavailable
from researchwiki.fetch.catalogues import crossref_search
from researchwiki.fetch.crossref_notices import crossref_standings
from researchwiki.net import session
from researchwiki.net.services import CROSSREF, GITHUB, Service
from researchwiki.net.web import Web
from tests.support.feed import impatient
from tests.support.loopback import Loopback, Response

NO_WORKS = '{"message": {"items": []}}'


@pytest.fixture
def waits(monkeypatch):
    """On a clock that moves only by sleeping."""
    taken = []
    monkeypatch.setattr(session, "time", SimpleNamespace(sleep=taken.append, monotonic=lambda: sum(taken)))
    return taken


def test_crossref_gets_one_list_a_second(waits, monkeypatch):
    with Loopback(lambda _: Response(NO_WORKS)) as server:
        monkeypatch.setattr("researchwiki.fetch.catalogues.CROSSREF", Service("Crossref", server.url, CROSSREF.delay))
        monkeypatch.setattr(session, "own_urls", lambda: [server.url])
        tools = SimpleNamespace(web=Web(impatient()), contact=None)
        crossref_search("Tides", tools)
        crossref_standings(["10.1234/a"], tools)
        crossref_search("Kettles", tools)
    assert waits == pytest.approx([0, 1.02, 1.02])


def test_a_stated_rate_is_kept(waits, monkeypatch):
    rate = {"x-rate-limit-limit": "2", "x-rate-limit-interval": "5s"}
    with Loopback(lambda _: Response(NO_WORKS, headers=rate)) as server:
        monkeypatch.setenv("RESEARCHWIKI_CROSSREF_URL", server.url)
        web = Web(impatient(longest_wait_seconds=60))
        for _ in range(2):
            web.ask(CROSSREF, "/works")
    assert waits == pytest.approx([0, 2.55])


@pytest.mark.parametrize(("status", "is_secondary"), [(403, False), (429, False), (403, True)])
@pytest.mark.parametrize("key", ["", "invented"])
def test_githubs_limit_means_later_or_a_token(status, is_secondary, key, monkeypatch):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 1800)}
    with Loopback(lambda _: Response("{}", status, headers={"retry-after": "1800"} if is_secondary else spent)) as hub:
        monkeypatch.setenv("RESEARCHWIKI_GITHUB_URL", hub.url)
        monkeypatch.setenv("RESEARCHWIKI_GITHUB_KEY", key)
        web = Web(impatient())
        for name in ("a/b", "c/d"):
            with pytest.raises(SourceUnavailable, match="limit on requests") as raised:
                web.ask(GITHUB, f"/repos/{name}")
    assert len(hub.requests) == 1
    assert "in 30 min" in raised.value.hint
    assert ("RESEARCHWIKI_GITHUB_KEY" in raised.value.hint) == (not key)


def test_a_bad_key_is_named(monkeypatch):
    with Loopback(lambda _: Response("{}", 401)) as hub:
        monkeypatch.setenv("RESEARCHWIKI_GITHUB_URL", hub.url)
        monkeypatch.setenv("RESEARCHWIKI_GITHUB_KEY", "expired")
        with pytest.raises(SourceUnavailable) as raised:
            Web(impatient()).ask(GITHUB, "/repos/a/b")
    assert raised.value.hint == "Check RESEARCHWIKI_GITHUB_KEY."
