"""A GitHub repository's README and docs, as text. Nothing is cloned or run."""

import base64
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from researchwiki.domain.identifiers import url_key
from researchwiki.domain.source import Metadata
from researchwiki.errors import PaperNotFound, UnreadableFile
from researchwiki.fetch.arrival import Arrival
from researchwiki.fetch.catalogues import understood
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools
from researchwiki.net.services import GITHUB
from researchwiki.text.front_matter import read_as_text

_REPOSITORY = re.compile(
    r"(?:https?://(?:www\.)?github\.com/|git@github\.com:)(?!(?:orgs|topics|features|about|settings)/)"
    r"([\w-]+/(?!\.+(?:/|$))[\w.-]+?)(?:\.git)?(?:/tree/[^/]+|/blob/[^/]+/readme\.\w+)?/?(?:[?#].*)?",
    re.IGNORECASE,
)
_DOC = re.compile(r"(?:docs?|documentation)/.+\.(?:md|markdown|mdx|rst|txt)", re.IGNORECASE)
_MOST_DOCS = 20  # with no key, GitHub answers 60 requests an hour


class Repositories(SourceKind):
    origin = "github"

    def claims_address(self, url: str) -> str | None:
        """`owner/name`."""
        match = _REPOSITORY.fullmatch(url)
        return match[1] if match else None

    def fetch_address(self, name: str, tools: Tools) -> Arrival:
        with understood(GITHUB):
            about = tools.web.ask(GITHUB, f"/repos/{name}")
            parts = _texts(name, about.get("default_branch") or "HEAD", tools)
            address = f"https://github.com/{about.get('full_name') or name}"
            metadata = Metadata(
                title=about.get("full_name") or name,
                authors=(name.partition("/")[0],),
                abstract=about.get("description") or "",
                published_date=(about.get("created_at") or "")[:10] or None,
                publication="GitHub",
                source_url=address,
                tags=tuple(about.get("topics") or ()),
            )
        if not parts:
            raise UnreadableFile("The repository has no README and no docs.", "Write a note about it, and add that.")
        text = parse_original("\n\n".join(parts).encode(), ".md", tools)
        return Arrival("github", address, metadata, text, (url_key(address.lower()),))


def _texts(name: str, branch: str, tools: Tools) -> list[str]:
    parts, tree = [], []
    with suppress(PaperNotFound, UnreadableFile):
        parts.append(_body(tools.web.ask(GITHUB, f"/repos/{name}/readme")))
    with suppress(PaperNotFound, UnreadableFile):
        tree = tools.web.ask(GITHUB, f"/repos/{name}/git/trees/{quote(branch, safe='')}", recursive="1")["tree"]
    docs = [item["path"] for item in tree if item.get("type") == "blob" and _DOC.fullmatch(item["path"])]
    for path in sorted(docs, key=lambda path: (path.count("/"), path))[:_MOST_DOCS]:
        with suppress(PaperNotFound, UnreadableFile):
            body = _body(tools.web.ask(GITHUB, f"/repos/{name}/contents/{quote(path)}"))
            parts.append(body if body.startswith("# ") else f"# {path}\n\n{body}")
    return parts


def _body(file: dict[str, Any]) -> str:
    from researchwiki.parse.decoding import decode

    return read_as_text(decode(base64.b64decode(file["content"])))[1].strip()
