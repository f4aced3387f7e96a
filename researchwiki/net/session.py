"""A `requests` session that is polite to one service, and gives up on it in bounded time."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import requests
import tenacity
import urllib3
from filelock import FileLock

from researchwiki.errors import ResearchWikiError, SourceUnavailable, UnreadableFile
from researchwiki.net.addresses import PublicAdapter, lies_under, origin, require_web_url
from researchwiki.net.deadline import Deadline, DeadlineAdapter, Overdue
from researchwiki.net.offline import is_loopback, is_offline
from researchwiki.net.retry_after import retry_after, stated_gap, until_allowance_renews
from researchwiki.net.services import own_urls
from researchwiki.settings.schema import Settings
from researchwiki.version import __version__

THROTTLED = (406, 429, 503)
TIMEOUTS_PER_DOWNLOAD = 10
SLOWEST_DOWNLOAD = 2000  # bytes a second that keep a download going past `timeout_seconds`
FAILED_ITEMS_WHEN_DOWN = 3
_MARGIN = 1.02  # keeps the gap whole as the service sees it, when one request travels slower than the next
TRY_LATER = "Nothing was lost. Run the same command again later."

Check = Callable[[requests.Response], None]


class BadReply(Exception):
    """One attempt failed, and another may not. The text follows the service's name: "timed out"."""

    def __init__(self, what: str, *, outage: bool = False) -> None:
        super().__init__(what)
        self.outage = outage  # it may be the whole service that is failing


def reject_server_errors(response: requests.Response) -> None:
    if response.status_code >= 500:
        raise BadReply(f"answered HTTP {response.status_code}")


class GuardedSession(requests.Session):
    """Requests go one at a time, from any thread, and start `delay` seconds apart.

    `own_url` is a base URL that the user set. Only such URLs may be private, or be contacted offline.
    Sessions with the same `pace_file` keep one pace, in any process.
    """

    def __init__(
        self,
        service: str,
        settings: Settings,
        *,
        delay: float = 0.0,
        own_url: str | None = None,
        pace_file: Path | None = None,
    ) -> None:
        super().__init__()
        self.service = service
        self.delay = delay
        self.own_headers: dict[str, str] = {}  # such as a key, which a redirect must not carry to another host
        self.key_variable = ""  # where the user can set a key, if the service takes one and has none
        self._own_urls = [*own_urls(), *([origin(own_url)] if own_url else [])]
        self._public = PublicAdapter()
        self.mount("http://", DeadlineAdapter())
        self.mount("https://", DeadlineAdapter())
        self._network = settings.network
        self._megabytes = settings.limits.megabytes
        self._turn = threading.RLock()
        self._last_start = self._next_start = 0.0
        self._pace_file = pace_file
        self._turned_away = False  # the service itself told us to stay away
        self._failed_items = self._failed_extras = 0
        self._down: SourceUnavailable | None = None
        self.headers["User-Agent"] = _user_agent(settings.network.contact)

    def fetch(
        self,
        url: str,
        *,
        accept: str = "*/*",
        check: Check = reject_server_errors,
        one_of_many: bool = False,
        gap: float = 0.0,
        absent: tuple[int, ...] = (),
    ) -> requests.Response:
        """The whole reply, which may be a 404. `check` raises BadReply for one that is worth asking for again.

        A request that fails to the end marks the service as down, unless it is `one_of_many`, such as one paper's
        PDF: of those it takes several in a row. `gap` is for a kind of request with a lower rate than the service's.
        The `absent` statuses are left to the caller to explain.
        """
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(BadReply),
            stop=tenacity.stop_after_attempt(self._network.retries + 1),
            wait=self._back_off,
            reraise=True,
        )
        with self._turn:
            if self._down:
                raise SourceUnavailable(self._down.message, self._down.hint)
            try:
                response = retrying(self._attempt, url, accept, check, gap, absent)
            except BadReply as failure:
                message = f"{self.service} {failure}."
                self._failed_items += failure.outage
                if failure.outage and (not one_of_many or self._failed_items >= FAILED_ITEMS_WHEN_DOWN):
                    raise self.give_up(message, TRY_LATER) from failure
                raise SourceUnavailable(message, TRY_LATER) from failure
            self._failed_items = 0
            return response

    def fetch_despite_outage(self, url: str, *, accept: str, check: Check) -> requests.Response:
        """One try at another part of a service that is down. If that answers, the service may be asked again."""
        with self._turn:
            if self._down and self._turned_away:
                raise SourceUnavailable(self._down.message, self._down.hint)
            try:
                response = self._attempt(url, accept, check)
            except BadReply as failure:
                raise SourceUnavailable(f"{self.service} {failure}.", TRY_LATER) from failure
            self._down, self._failed_items = None, 0
            return response

    def fetch_extra(self, url: str, *, accept: str, absent: tuple[int, ...] = ()) -> requests.Response | None:
        """One try at something that the caller can do without. Failures end only the asking for such things.

        `absent` are the statuses that would else be taken for a refusal of all requests.
        """
        with self._turn:
            if self._down or self._failed_extras >= FAILED_ITEMS_WHEN_DOWN:
                return None
            try:
                response = self._attempt(url, accept, reject_server_errors, absent=absent)
            except (BadReply, ResearchWikiError) as failure:
                self._failed_extras += isinstance(failure, BadReply) and failure.outage
                return None
            self._failed_extras = 0
            return response

    def post_once(self, url: str, body: object, *, answer_seconds: float) -> requests.Response:
        """With no retry, which is for the caller to decide on, and with no redirect. Raises Overdue if it is late."""
        # Neither a proxy nor a redirect may carry off text that was meant for this computer.
        self.trust_env = not is_loopback(url)
        timeout = (self._network.timeout_seconds, answer_seconds)
        with (
            Deadline(answer_seconds),
            self.post(
                url, json=body, headers=self.own_headers, timeout=timeout, allow_redirects=False, stream=True
            ) as response,
        ):
            response._content = b"".join(self._chunks(response))
        return response

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        # Redirects pass through here too, so they are paced and cannot lead an offline run elsewhere.
        url = request.url or ""
        require_web_url(url)
        if is_offline() and not lies_under(url, self._own_urls):
            host = urlsplit(url).netloc.rpartition("@")[2]
            where = "" if host == self.service else f" at {host}"
            raise SourceUnavailable(
                f"{self.service} was not contacted{where}, because RESEARCHWIKI_OFFLINE is set.",
                "Unset RESEARCHWIKI_OFFLINE to go online.",
            )
        with self._turn:
            time.sleep(max(0.0, self._next_start - time.monotonic()))
            if self._pace_file and self.delay:
                _wait_for_turn(self._pace_file, self.delay * _MARGIN)
            self._last_start = time.monotonic()
            self._keep_gap(self.delay)
            options["timeout"] = options.get("timeout") or self._network.timeout_seconds
            return super().send(request, **options)

    def get_adapter(self, url: str) -> requests.adapters.BaseAdapter:
        return super().get_adapter(url) if lies_under(url, self._own_urls) else self._public

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        require_web_url(prepared_request.url or "")
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]
        if origin(prepared_request.url or "") != origin(response.url):
            for name in self.own_headers:
                prepared_request.headers.pop(name, None)

    def _attempt(
        self, url: str, accept: str, check: Check, gap: float = 0.0, absent: tuple[int, ...] = ()
    ) -> requests.Response:
        try:
            with (
                Deadline(self._network.timeout_seconds) as deadline,
                self.get(url, headers={"Accept": accept, **self.own_headers}, stream=True) as response,
            ):
                self._keep_gap(max(gap, min(stated_gap(response.headers), self._network.longest_wait_seconds)))
                if response.status_code not in absent:
                    self._check_status(response)
                response._content = self._download(response, deadline)
        except (Overdue, requests.Timeout, urllib3.exceptions.TimeoutError) as error:
            raise BadReply("timed out", outage=True) from error
        except requests.ConnectionError as error:
            raise BadReply(f"could not be reached at {urlsplit(url).netloc}", outage=True) from error
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise BadReply("sent a broken or cut-off reply") from error
        check(response)
        return response

    def _keep_gap(self, seconds: float) -> None:
        self._next_start = max(self._next_start, self._last_start + seconds * _MARGIN)

    def _check_allowance(self, response: requests.Response) -> None:
        """GitHub says "later" with a 403 too."""
        pause = until_allowance_renews(response.headers)
        if pause is None and response.status_code == 403:
            pause = retry_after(response.headers.get("Retry-After"))
        if pause is None or (response.status_code == 429 and 0 < pause <= self._network.longest_wait_seconds):
            self._next_start = max(self._next_start, time.monotonic() + (pause or 0))
            return
        self._turned_away = True
        more = f", or set {self.key_variable} to a key or token for a higher limit" if self.key_variable else ""
        raise self.give_up(
            f"{self.service}'s limit on requests is reached (HTTP {response.status_code}).",
            f"Nothing was lost. Run the same command again in {max(1, math.ceil(pause / 60))} min{more}.",
        )

    def _check_status(self, response: requests.Response) -> None:
        status = response.status_code
        if status in (403, 429):
            self._check_allowance(response)
        if status == 403:
            self._turned_away = True
            raise self.give_up(
                f"{self.service} refused access (HTTP 403), so it is not asked again in this run.",
                "Nothing was lost. Wait some hours, and set `network.contact` in config/settings.yaml.",
            )
        if status not in (*THROTTLED, 502, 504):
            return
        what = f"is {'limiting requests' if status in (406, 429) else 'unavailable'} (HTTP {status})"
        pause = retry_after(response.headers.get("Retry-After")) or 0
        if pause > self._network.longest_wait_seconds:
            self._turned_away = True
            raise self.give_up(f"{self.service} {what} and asks for a pause of {pause:.0f} s.", TRY_LATER)
        self._next_start = max(self._next_start, time.monotonic() + pause)
        raise BadReply(what, outage=True)

    def _chunks(self, response: requests.Response) -> Iterator[bytes]:
        declared = response.headers.get("Content-Length", "")
        self._check_size(int(declared) if declared.isdecimal() else 0)
        size = 0
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            self._check_size(size := size + len(chunk))
            yield chunk

    def _download(self, response: requests.Response, deadline: Deadline) -> bytes:
        latest = time.monotonic() + self._network.timeout_seconds * TIMEOUTS_PER_DOWNLOAD
        body = bytearray()
        for chunk in self._chunks(response):
            body += chunk
            deadline.extend(len(chunk) / SLOWEST_DOWNLOAD)
            if time.monotonic() > latest:
                raise SourceUnavailable(
                    f"{self.service} timed out: its reply came too slowly.",
                    "Try again later, or raise `network.timeout_seconds` in config/settings.yaml.",
                )
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._megabytes * 1e6:
            raise UnreadableFile(
                f"The file from {self.service} is larger than the limit of {self._megabytes:g} MB.",
                "Raise `limits.megabytes` in config/settings.yaml.",
            )

    def _back_off(self, state: tenacity.RetryCallState) -> float:
        first = max(self.delay, 0.1)
        return tenacity.wait_exponential(multiplier=first, max=self._network.longest_wait_seconds)(state)

    def give_up(self, message: str, hint: str) -> SourceUnavailable:
        """The service is not asked again in this run."""
        self._down = SourceUnavailable(message, hint)
        return self._down


def _wait_for_turn(pace_file: Path, gap: float) -> None:
    """The file's time is when the last request started."""
    pace_file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(pace_file.with_suffix(".lock")):
        if pace_file.exists():
            # A clock that was put back must not lengthen the wait.
            time.sleep(min(max(0.0, pace_file.stat().st_mtime + gap - time.time()), gap))
        pace_file.touch()


def _user_agent(contact: str | None) -> str:
    address = quote((contact or "").strip().removeprefix("mailto:"), safe="@+")
    return f"researchwiki/{__version__}" + (f" (mailto:{address})" if address else "")
