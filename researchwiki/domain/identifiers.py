"""arXiv ids and DOIs, in the spellings that people paste."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_ARXIV_ID = r"(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z-]+)(?:\.[a-z]{2})?/(?P<number>\d{7}))(?:v(?P<version>\d+))?"
_ARXIV_PREFIX = (
    r"(?:arxiv\s*:\s*(?://)?"
    r"|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html|src)/"
    r"|(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:\s*)?10\.48550/arxiv\.)"
)
_ARXIV_REFERENCE = re.compile(rf"{_ARXIV_PREFIX}?{_ARXIV_ID}(?:\.pdf)?/?(?:[?#].*|\s*\[[\w.-]+\])?", re.IGNORECASE)
_ARXIV_MENTION = re.compile(rf"(?:{_ARXIV_PREFIX}|\babs/){_ARXIV_ID}", re.IGNORECASE)
_DOI_REFERENCE = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:?\s*)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


class ArxivId(NamedTuple):
    id: str
    version: int | None = None

    def __str__(self) -> str:
        return f"{self.id}v{self.version}" if self.version else self.id


def parse_arxiv_id(text: str) -> ArxivId | None:
    """The id that the whole text names: a bare id, an arXiv URL or arXiv's DOI."""
    return _arxiv_id(_ARXIV_REFERENCE.fullmatch(unquote(text.strip())))


def find_arxiv_id(text: str) -> ArxivId | None:
    """The first id in running text that is marked as arXiv's."""
    return _arxiv_id(_ARXIV_MENTION.search(text))


def parse_doi(text: str) -> str | None:
    match = _DOI_REFERENCE.fullmatch(unquote(text.strip()))
    return match[1].rstrip(".,;").lower() if match else None


def _arxiv_id(match: re.Match[str] | None) -> ArxivId | None:
    if not match:
        return None
    name = match["new"] or f"{match['archive'].lower()}/{match['number']}"
    return ArxivId(name, int(match["version"]) if match["version"] else None)
