"""Keeps a URL that came from a paper, a service or an export away from this computer and its network."""

import ipaddress
import socket
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote, urlsplit

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, NewConnectionError

from researchwiki.domain.identifiers import is_web_url
from researchwiki.errors import RefusedAddress

FETCH_IT_YOURSELF = "If you trust the link, download the file yourself and add that."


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
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    for address in map(ipaddress.ip_address, addresses):
        plain = getattr(address, "ipv4_mapped", None) or address
        if not plain.is_global or plain.is_multicast:
            raise RefusedAddress(f"{host} is a private address, so it was not contacted.", FETCH_IT_YOURSELF)
    return addresses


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


class PublicAdapter(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        self.poolmanager.pool_classes_by_scheme = {"http": _PublicPool, "https": _PublicTlsPool}

    def send(self, request: Any, *arguments: Any, **options: Any) -> Any:
        public_addresses(urlsplit(request.url).hostname or "")  # a proxy would connect in our place
        return super().send(request, *arguments, **options)
