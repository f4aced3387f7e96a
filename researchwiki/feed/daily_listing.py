"""arXiv's RSS listing of its newest announcement, which often answers while the query API is throttled."""

import re
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from xml.etree import ElementTree

from researchwiki.domain.identifiers import find_arxiv_id, parse_doi
from researchwiki.domain.source import Metadata
from researchwiki.feed.announcements import last_evening
from researchwiki.feed.paper_fields import plain_title
from researchwiki.net.session import BadReply
from researchwiki.text.plain import one_line

_ARXIV = "{http://arxiv.org/schemas/atom}"
_CREATOR = "{http://purl.org/dc/elements/1.1/}creator"


@dataclass(frozen=True)
class DailyListing:
    day: date  # of the announcement
    papers: list[Metadata]  # with no time of submission, comment or affiliations


def read_listing(content: bytes) -> DailyListing:
    """The new and cross-listed papers. Raises BadReply for what is no listing."""
    try:
        root = ElementTree.fromstring(content.lstrip())
        published = parsedate_to_datetime(root.findtext("channel/pubDate") or root.findtext("channel/item/pubDate", ""))
    except (ElementTree.ParseError, ValueError) as error:
        raise BadReply("sent something other than its daily listing") from error
    day = last_evening(published)  # it is dated the midnight after the announcement
    return DailyListing(day, [paper for item in root.iterfind("channel/item") if (paper := _paper(item, day))])


def _paper(item: ElementTree.Element, day: date) -> Metadata | None:
    found = find_arxiv_id(item.findtext("guid", "").replace("oai:arXiv.org:", "arXiv:"))
    if not found or item.findtext(f"{_ARXIV}announce_type", "new") not in ("new", "cross"):
        return None
    return Metadata(
        title=plain_title(item.findtext("title", "")),
        authors=_authors(item.findtext(_CREATOR, "")),
        abstract=one_line(item.findtext("description", "").split("Abstract:", 1)[-1]),
        published_date=day.isoformat(),
        publication=one_line(item.findtext(f"{_ARXIV}journal_reference", "")) or None,
        source_url=f"https://arxiv.org/abs/{found.id}",
        doi=parse_doi(item.findtext(f"{_ARXIV}DOI", "").partition(" ")[0]),
        arxiv_id=found.id,
        arxiv_version=found.version or 1,
        categories=tuple(dict.fromkeys(category.text for category in item.iterfind("category") if category.text)),
    )


def _authors(line: str) -> tuple[str, ...]:
    """The listing gives one line, with accents in LaTeX and affiliations in brackets."""
    if "\\" in line:
        from pylatexenc.latex2text import LatexNodes2Text

        line = LatexNodes2Text().latex_to_text(line)
    return tuple(filter(None, map(one_line, re.split(", | and ", re.sub(r"\([^()]*\)", "", line)))))
