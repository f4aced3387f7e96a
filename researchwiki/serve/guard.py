"""Keeps other web pages out. Any page in the reader's browser can send requests to loopback."""

import re
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from researchwiki.domain.identifiers import is_web_url
from researchwiki.errors import ConfigError

# A name that an attacker owns can be made to resolve to loopback, but it still shows in `Host`.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Or another site could learn which papers are here, from which of their pages load as images.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def as_origin(text: str) -> str:
    """As a browser sends it, however it was pasted."""
    url = text if "://" in text else f"http://{text}"
    if "*" in url or not is_web_url(url):
        raise ConfigError(f"{text} is not the origin of a web page.", "Name each one, like http://localhost:3000.")
    parts = urlsplit(url.lower())
    return f"{parts.scheme}://{parts.netloc}".removesuffix(":80" if parts.scheme == "http" else ":443")


class Guard:
    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app = app
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> Response | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not _LOOPBACK.fullmatch(host):
            return refusal(400, "The Host header names another server.", "Use 127.0.0.1 or localhost.")
        if origin is not None and origin != f"http://{host}" and origin not in self._origins:
            return refusal(403, "That Origin is not allowed.", "Add it to `serve.origins` in config/settings.yaml.")
        return None


def refusal(status: int, detail: str, hint: str = "") -> Response:
    return JSONResponse({"detail": detail, "hint": hint}, status)
