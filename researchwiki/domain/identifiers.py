"""arXiv ids, DOIs and URLs, in the spellings that people paste."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_ARXIV_ID = r"(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z-]+)(?:\.[a-z]{2})?/(?P<number>\d{7}))(?:v(?P<version>\d+))?"
_ARXIV_PAGE = r"arxiv\.org/(?:abs|pdf|html|src|ps|format|e-print)/(?:arxiv:)?"
# A university's proxy makes `doi-org.proxy.example.edu` of the resolver's address.
_DOI_PREFIX = r"(?:(?:https?://)?(?:(?:dx|www)[.-])?doi[.-]org(?:\.[\w.-]+)?(?::\d+)?/|(?:info:|urn:)?doi[:/]?\s*){0,2}"
_ARXIV_PREFIX = (
    rf"(?:arxiv(?:\s*:\s*(?://)?|\s+)|(?:https?://)?(?:\w+\.){{0,2}}{_ARXIV_PAGE}|{_DOI_PREFIX}10\.48550/arxiv\.)"
)
_ARXIV_REFERENCE = re.compile(rf"{_ARXIV_PREFIX}?{_ARXIV_ID}(?:\.pdf)?/?(?:[?#].*|\s*\[[\w.-]+\])?", re.IGNORECASE)
_ARXIV_MENTION = re.compile(
    rf"(?=[a1])(?:arxiv\s*:\s*(?://)?|{_ARXIV_PAGE}|10\.48550/arxiv\.|\babs/){_ARXIV_ID}", re.IGNORECASE
)
_DOI_REFERENCE = re.compile(rf"{_DOI_PREFIX}(10\.\d{{4,9}}/\S+)", re.IGNORECASE)
_VIDEO = re.compile(
    r"(?:https?://)?(?:(?:www|m|music)\.)?"
    r"(?:youtu\.be/|youtube(?:-nocookie)?\.com/(?:watch/?\?(?:[^#]*&)?v=|(?:embed|live|shorts|v)/))"
    r"(?!videoseries)([\w-]{11})(?:[/?&#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
_TRACKING = re.compile(r"utm_.*|fbclid|gclid|mc_[ce]id|igshid|ref_src|triedredirect", re.IGNORECASE)


class ArxivId(NamedTuple):
    id: str
    version: int | None = None

    def __str__(self) -> str:
        return f"{self.id}v{self.version}" if self.version else self.id

    @property
    def month(self) -> str:
        """Of the first version, as YYYY-MM."""
        digits = self.id.rpartition("/")[2]
        return f"{'19' if '/' in self.id and digits[0] == '9' else '20'}{digits[:2]}-{digits[2:4]}"


def parse_arxiv_id(text: str) -> ArxivId | None:
    """The id that the whole text names: a bare id, an arXiv URL or arXiv's DOI."""
    return _arxiv_id(_ARXIV_REFERENCE.fullmatch(unquote(text.strip())))


def find_arxiv_id(text: str) -> ArxivId | None:
    """The first id in running text that is marked as arXiv's."""
    return _arxiv_id(_ARXIV_MENTION.search(text))


def parse_doi(text: str) -> str | None:
    match = _DOI_REFERENCE.fullmatch(unquote(text.strip()))
    return match[1].rstrip(".,;").lower() if match else None


def parse_video_id(text: str) -> str | None:
    """Of the YouTube video that a URL names."""
    match = _VIDEO.fullmatch(text.strip())
    return match[1] if match else None


def video_url(video_id: str) -> str:
    return f"https://www.youtube.com/watch?v={video_id}"


def is_web_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False


def url_key(url: str) -> str:
    """Equal for the spellings of one page's address."""
    parts = urlsplit(video_url(video) if (video := parse_video_id(url)) else url)
    host = (parts.hostname or "").removeprefix("www.") + ("" if parts.port in (None, 80, 443) else f":{parts.port}")
    path = re.sub(r"/index\.html?$", "", unquote(parts.path)).rstrip("/")
    query = sorted(pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0]))
    return f"url:{host}{path}?{urlencode(query)}".removesuffix("?")


def _arxiv_id(match: re.Match[str] | None) -> ArxivId | None:
    if not match:
        return None
    name = match["new"] or f"{match['archive'].lower()}/{match['number']}"
    return ArxivId(name, int(match["version"]) if match["version"] else None)
