"""One run's sessions: one for each service and each site, so that each has its own pace and its own outages."""

import threading
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import requests

from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.net.addresses import lies_under, origin, require_web_url
from researchwiki.net.offline import is_loopback, is_offline
from researchwiki.net.services import Service, own_urls
from researchwiki.net.session import TRY_LATER, BadReply, GuardedSession
from researchwiki.settings.schema import Settings

_SITE_DELAY = 1.0


class Download(NamedTuple):
    url: str  # after redirects
    content_type: str
    data: bytes

    @property
    def is_pdf(self) -> bool:
        return b"%PDF-" in self.data[:1024]


class Web:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sessions: dict[tuple[str, str | None, float], GuardedSession] = {}
        self._lock = threading.Lock()

    def ask(self, service: Service, path: str, gap: float = 0.0, /, **query: str | None) -> dict[str, Any]:
        """The service's JSON reply. Raises PaperNotFound for a 404. `gap` is for a path with a lower rate limit."""
        return dict(self._json(service, path, dict, gap, query))

    def ask_for_list(self, service: Service, path: str, /, **query: str | None) -> list[Any]:
        return list(self._json(service, path, list, 0.0, query))

    def _json(self, service: Service, path: str, form: type, gap: float, query: dict[str, str | None]) -> Any:
        session = self.session(service)
        session.own_headers = service.headers
        session.key_variable = service.variable("KEY") if service.key_header and not service.headers else ""
        parameters = urlencode({name: value for name, value in query.items() if value})
        url = f"{service.own_url or service.public_url}{path}?{parameters}".removesuffix("?")
        check = partial(_check_json, form)
        response = session.fetch(url, accept="application/json", check=check, gap=0.0 if service.own_url else gap)
        if response.status_code == 404:
            raise PaperNotFound(f"{service.name} does not have it.", "Check the spelling.")
        if response.status_code == 401 and service.headers:
            raise SourceUnavailable(f"{service.name} did not accept the key.", f"Check {service.variable('KEY')}.")
        if response.status_code == 401 and service.key_header:
            raise SourceUnavailable(f"{service.name} needs a key (HTTP 401).", f"Set {service.variable('KEY')}.")
        if response.status_code != 200:
            raise SourceUnavailable(f"{service.name} answered HTTP {response.status_code}.", TRY_LATER)
        return response.json()

    def download(self, url: str, *, typed: bool = False) -> Download:
        """Only a URL that the user `typed` may name a private address."""
        require_web_url(url)
        site = urlsplit(url).hostname or ""
        own_url = origin(url) if typed and (is_loopback(url) or not is_offline()) else None
        delay = 0.0 if is_loopback(url) or lies_under(url, own_urls()) else _SITE_DELAY
        response = self._session(origin(url).partition("//")[2], own_url, delay).fetch(url, one_of_many=True)
        if response.status_code != 200:
            raise PaperNotFound(
                f"{site} answered HTTP {response.status_code}.",
                "Check the link. If it needs a sign-in, save the page from your browser and add the file.",
            )
        return Download(response.url, response.headers.get("Content-Type", "").lower(), response.content)

    def session(self, service: Service) -> GuardedSession:
        is_local = is_loopback(service.public_url) and not is_offline()
        own_url = service.own_url or (service.public_url if is_local else None)
        return self._session(service.name, own_url, 0.0 if own_url else service.delay)

    def _session(self, name: str, own_url: str | None, delay: float) -> GuardedSession:
        with self._lock:
            if (key := (name, own_url, delay)) not in self._sessions:
                self._sessions[key] = GuardedSession(name, self._settings, delay=delay, own_url=own_url)
            return self._sessions[key]


def _check_json(form: type, response: requests.Response) -> None:
    if response.status_code >= 500:
        raise BadReply(f"answered HTTP {response.status_code}", outage=True)
    try:
        if response.status_code == 200 and not isinstance(response.json(), form):
            raise BadReply("sent a reply of an unknown form")
    except (ValueError, RecursionError) as error:
        raise BadReply("sent a web page or other text in place of JSON", outage=True) from error
