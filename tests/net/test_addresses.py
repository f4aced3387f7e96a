import socket

import pytest

from researchwiki.errors import RefusedAddress, SourceUnavailable
from researchwiki.net.services import OPENALEX
from researchwiki.net.web import Web
from researchwiki.settings.load import load_settings
from tests.support.loopback import Loopback, Response


@pytest.fixture
def web(wiki, monkeypatch):
    """Online, so that the address guard and not the offline switch does the refusing."""
    monkeypatch.delenv("RESEARCHWIKI_OFFLINE")
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
    return Web(load_settings(wiki.root))


@pytest.fixture
def private():
    with Loopback(lambda request: Response("{}")) as server:
        yield server


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_refused_however_it_is_spelt(web, private, host):
    with pytest.raises(RefusedAddress):
        web.download(private.url.replace("127.0.0.1", host))
    assert not private.requests


def test_a_typed_address_is_fetched_but_cannot_redirect_to_another_private_one(web, private):
    assert web.download(private.url, typed=True).data == b"{}"
    redirect = Response(status=302, headers={"Location": private.url})
    with Loopback(lambda request: redirect) as site, pytest.raises(RefusedAddress):
        web.download(site.url, typed=True)
    assert len(private.requests) == 1


def test_a_name_is_checked_again_as_it_is_connected_to(web, private, monkeypatch):
    look_up, answers = socket.getaddrinfo, iter([[]])
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **named: next(answers, look_up(*given, **named)))
    with pytest.raises(RefusedAddress):
        web.download(private.url)
    assert not private.requests


def test_only_what_lies_under_a_base_url_is_trusted(web, private, monkeypatch):
    monkeypatch.setenv("RESEARCHWIKI_OPENALEX_URL", f"{private.url}/api")
    web.download(f"{private.url}/api/a.pdf")
    for path in ("/api2", "/api/../admin", "/api/%2e%2e/admin"):
        with pytest.raises(SourceUnavailable):
            web.download(private.url + path)
    assert len(private.requests) == 1


def test_a_key_does_not_follow_a_redirect_to_another_host(web, private, monkeypatch):
    with Loopback(lambda request: Response(status=302, headers={"Location": private.url})) as service:
        monkeypatch.setenv("RESEARCHWIKI_OPENALEX_URL", service.url)
        monkeypatch.setenv("RESEARCHWIKI_OPENALEX_KEY", "invented")
        monkeypatch.setenv("RESEARCHWIKI_CROSSREF_URL", private.url)
        web.ask(OPENALEX._replace(key_header="x-api-key"), "/works")
    assert service.requests[0].headers["x-api-key"] == "invented" and "x-api-key" not in private.requests[0].headers
