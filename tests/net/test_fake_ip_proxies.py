import socket
from urllib.parse import urlsplit

import pytest
from urllib3.util import connection

from researchwiki.errors import RefusedAddress
from researchwiki.net import web as web_module
from researchwiki.net.web import Web
from tests.support.feed import impatient
from tests.support.loopback import Loopback, Response

FAKE = ["198.18.0.7"]


class Network(Loopback):
    """Stands in for the resolver and the connector, so that every connection ends at this server."""

    def __init__(self):
        super().__init__(lambda request: self.reply)
        self.reply, self.names, self.others, self.dialled = Response("fine"), {}, FAKE, []

    def resolve(self, host, *_, **__):
        return [(0, 0, 0, "", (address, 0)) for address in self.names.get(host, self.others)]

    def connect(self, address, *_, **__):
        self.dialled.append(address[0])
        own = socket.socket()
        own.connect(("127.0.0.1", urlsplit(self.url).port))
        return own


@pytest.fixture
def network(monkeypatch):
    with Network() as network:
        monkeypatch.setattr(socket, "getaddrinfo", network.resolve)
        monkeypatch.setattr(connection, "create_connection", network.connect)
        monkeypatch.setattr(web_module, "_SITE_DELAY", 0)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.delenv("RESEARCHWIKI_OFFLINE")
        yield network


def download(host):
    return Web(impatient()).download(f"http://{host}/a.pdf").data


@pytest.mark.parametrize("host", ["export.arxiv.org", "papers.example"])
@pytest.mark.parametrize("answer", [FAKE, ["fc00::7", *FAKE]])
def test_a_name_may_resolve_to_a_fake_address(network, host, answer):
    network.others = answer
    assert (download(host), network.dialled) == (b"fine", FAKE)


@pytest.mark.parametrize(
    "host", ["198.18.0.7", "3323068423", "0xc6.18.7", "198.18.0.7.", "[::ffff:198.18.0.7]", "router", "nas.local"]
)
def test_an_address_or_a_local_name_may_not_even_after_a_redirect(network, host):
    with pytest.raises(RefusedAddress):
        download(host)
    assert not network.dialled
    network.reply = Response(status=302, headers={"Location": f"http://{host}/"})
    with pytest.raises(RefusedAddress):
        download("papers.example")
    assert len(network.requests) == 1


@pytest.mark.parametrize("answer", [["10.0.0.7"], [*FAKE, "127.0.0.1"], [*FAKE, "::1"], ["fc00::7"]])
def test_other_private_addresses_stay_closed(network, answer):
    network.names["papers.example"] = answer
    with pytest.raises(RefusedAddress):
        download("papers.example")
    assert not network.dialled


def test_with_no_such_proxy_a_name_cannot_lead_into_the_range(network):
    network.others, network.names["papers.example"] = ["192.0.2.1"], FAKE
    with pytest.raises(RefusedAddress):
        download("papers.example")
    assert not network.dialled
