"""Keeps a URL that came from a paper, a service or an export away from this computer and its network."""

import ipaddress
import socket
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote, urlsplit

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, NewConnectionError

from researchwiki.domain.identifiers import is_web_url
from researchwiki.errors import RefusedAddress
from researchwiki.net.deadline import DeadlineAdapter, watch_pools
from researchwiki.net.services import SERVICES

FETCH_IT_YOURSELF = "If you trust the link, download the file yourself and add that."

# Proxies such as Clash, Surge and sing-box answer every look-up from these, and then connect to the name themselves.
_FAKE_IPS = ipaddress.ip_network("198.18.0.0/15")
_FAKE_IPV6 = ipaddress.ip_network("fc00::/7")
_LOCAL_DOMAINS = ("arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost")

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def require_web_url(url: str) -> None:
    if not is_web_url(url):
        raise RefusedAddress("The link is not an http or https address, so it was not followed.", FETCH_IT_YOURSELF)


def origin(url: str) -> str:
    parts = urlsplit(url)
    port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
    host = parts.hostname or ""
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def lies_under(url: str, bases: Iterable[str]) -> bool:
    path = f"{unquote(urlsplit(url).path)}/"
    return "/../" not in path and any(
        origin(url) == origin(base) and path.startswith(urlsplit(base).path.rstrip("/") + "/") for base in bases
    )


def public_addresses(host: str) -> list[str]:
    """What a host resolves to, which is nothing for an unknown one. Raises if any of it is private."""
    addresses = _resolve(host)
    is_proxied = _has_fake_ip(addresses) and _is_public_name(host) and _is_behind_fake_ip_proxy()
    if is_proxied:
        addresses = [address for address in addresses if address not in _FAKE_IPV6]
    for address in addresses:
        if (not address.is_global or address.is_multicast) and not (is_proxied and address in _FAKE_IPS):
            raise RefusedAddress(f"{host} is a private address, so it was not contacted.", FETCH_IT_YOURSELF)
    return list(map(str, addresses))


def _resolve(host: str) -> list[Address]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    addresses = (ipaddress.ip_address(entry[4][0]) for entry in found)
    return list(dict.fromkeys(getattr(address, "ipv4_mapped", None) or address for address in addresses))


def _has_fake_ip(addresses: list[Address]) -> bool:
    return any(address in _FAKE_IPS for address in addresses)


def _is_public_name(host: str) -> bool:
    """An address is no name however it is spelt, since a top-level domain starts with a letter."""
    name, _, domain = host.lower().rstrip(".").rpartition(".")
    return bool(name) and ":" not in host and domain[:1].isalpha() and domain not in _LOCAL_DOMAINS


def _is_behind_fake_ip_proxy() -> bool:
    """A stranger can point a name of theirs into the range, but not the names of the services."""
    has_real_answer = False
    for service in SERVICES:
        addresses = _resolve(urlsplit(service.public_url).netloc)
        if _has_fake_ip(addresses):
            return True
        has_real_answer |= bool(addresses)
    return not has_real_answer


class _PublicConnection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Connects to the very address that was checked, since a second look-up may answer differently."""
        name = self._dns_host
        failure: Exception = NewConnectionError(self, f"{name} is not known")
        for address in public_addresses(name):
            self._dns_host = address
            try:
                return super()._new_conn()
            except ConnectTimeoutError as error:
                failure = error
            finally:
                self._dns_host = name
        raise failure


class _PublicTlsConnection(_PublicConnection, HTTPSConnection):
    pass


class _PublicPool(HTTPConnectionPool):
    ConnectionCls = _PublicConnection


class _PublicTlsPool(HTTPSConnectionPool):
    ConnectionCls = _PublicTlsConnection


class PublicAdapter(DeadlineAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        watch_pools(self.poolmanager, {"http": _PublicPool, "https": _PublicTlsPool})

    def send(self, request: Any, *arguments: Any, **options: Any) -> Any:
        public_addresses(urlsplit(request.url).hostname or "")  # a proxy would connect in our place
        return super().send(request, *arguments, **options)
