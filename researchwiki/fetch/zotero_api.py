"""The local API of a running Zotero. It is only ever read."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import url2pathname

import requests

from researchwiki.errors import SourceUnavailable
from researchwiki.fetch.tools import Tools
from researchwiki.net.offline import is_loopback
from researchwiki.net.services import ZOTERO
from researchwiki.net.session import TRY_LATER, BadReply, Check, reject_server_errors

Json = dict[str, Any]

MY_LIBRARY = "users/0"

_PAGE = 2000  # Zotero searches the whole library for each page, and all at once could time out
_SWITCH_IT_ON = (
    "In Zotero, open Settings, Advanced, and tick "
    '"Allow other applications on this computer to communicate with Zotero".'
)


class ZoteroApi:
    def __init__(self, tools: Tools) -> None:
        self._url = ZOTERO.own_url or ZOTERO.public_url
        self._session = tools.web.session(ZOTERO)
        self._session.trust_env = not is_loopback(self._url)  # a proxy has another loopback

    def groups(self) -> dict[str, str]:
        """Each group library's place in the API, with its name."""
        response = self._get(f"{MY_LIBRARY}/groups", _check_list)
        return {f"groups/{int(group['id'])}": group["data"]["name"] for group in response.json()} if response.ok else {}

    def collections(self, library: str) -> list[Json]:
        return self._all(f"{library}/collections")

    def items(self, library: str) -> list[Json]:
        """All of them, oldest first. `since` would not do: before mid-2026 it is blind to edits that are not synced."""
        order = {"sort": "dateAdded", "direction": "asc"}
        listed = (
            *self._all(f"{library}/items", **order),
            *self._all(f"{library}/items", itemType="annotation", **order),
        )
        return list({item["key"]: item for item in listed}.values())

    def file(self, library: str, attachment: Json) -> Path | None:
        """None if it has not been downloaded to this computer."""
        url = (attachment.get("links", {}).get("enclosure") or {}).get("href") or ""
        if not url.startswith("file:"):
            response = self._get(f"{library}/items/{quote(attachment['key'], safe='')}/file/view/url")
            url = response.content.decode(errors="replace").strip() if response.ok else ""
        parts = urlsplit(url)
        share = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
        path = Path(url2pathname(share + parts.path))
        try:
            return path if parts.scheme == "file" and path.is_file() else None
        except OSError:
            return None

    def _all(self, path: str, **query: str) -> list[Json]:
        found: list[Json] = []
        while True:
            response = self._get(f"{path}?{urlencode({**query, 'start': len(found), 'limit': _PAGE})}", _check_list)
            if not response.ok:
                raise SourceUnavailable(
                    f"Zotero answered HTTP {response.status_code}.",
                    f"It needs Zotero 7 or later. If you set {ZOTERO.variable('URL')}, end it with /api.",
                )
            page = response.json()
            total = int(response.headers.get("Total-Results", 0))
            # Part of a library would look as if the reader had deleted the other notes and annotations.
            if page[:1] == found[:1] != [] or (not page and len(found) < total):
                raise SourceUnavailable(f"Zotero listed only {len(found):,} of its {total:,} items.", TRY_LATER)
            found += page
            if not page or (len(found) >= total and "next" not in response.links):
                return found

    def _get(self, path: str, check: Check = reject_server_errors) -> requests.Response:
        try:
            response = self._session.fetch(f"{self._url}/{path}", check=check, absent=(403,))
        except SourceUnavailable as error:
            if error.hint != TRY_LATER or "limiting" in error.message:
                raise
            hint = (
                "Nothing was lost. Start Zotero if it is closed, and run the same command again. "
                f"Its local API must be switched on. {_SWITCH_IT_ON}"
            )
            raise SourceUnavailable(error.message, hint) from error
        if response.status_code == 403:
            raise self._session.give_up("Zotero's local API is switched off.", _SWITCH_IT_ON)
        if response.status_code == 401:
            hint = f"The app's own API needs no key. Check {ZOTERO.variable('URL')}. {_SWITCH_IT_ON}"
            raise self._session.give_up("Zotero refused access (HTTP 401).", hint)
        return response


def _check_list(response: requests.Response) -> None:
    reject_server_errors(response)
    try:
        if response.ok and not isinstance(response.json(), list):
            raise BadReply("sent a reply of an unknown form")
    except (ValueError, RecursionError) as error:
        raise BadReply("sent a broken or cut-off reply") from error
