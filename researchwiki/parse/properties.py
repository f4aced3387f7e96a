"""What a note's properties say, as plain text and as a work's metadata."""

import re
from typing import Any

from researchwiki.domain.identifiers import is_web_url
from researchwiki.domain.source import Metadata
from researchwiki.parse.fields import distinct, people, published_date
from researchwiki.text.front_matter import read_as_text

Properties = dict[str, tuple[str, ...]]

_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")


def split_properties(text: str) -> tuple[Properties, str]:
    """The properties by lower-case name, and the body."""
    properties, body = read_as_text(text)
    return {name.lower(): texts(value) for name, value in properties.items()}, body


def texts(value: Any) -> tuple[str, ...]:
    """A value, or each in a list. An unquoted `[[link]]` reaches us as a list in a list."""
    found = []
    for item in value if isinstance(value, list) else [value]:
        for _ in range(2):
            item = item[0] if isinstance(item, list) and item else item
        if isinstance(item, str):
            found.append(without_wikilinks(item))
    return distinct(found)


def without_wikilinks(text: str) -> str:
    return _WIKILINK.sub(r"\1", text)


def note_metadata(properties: Properties) -> Metadata:
    """It has no DOI or arXiv id, because a note about a paper is not that paper."""

    def values(*names: str) -> list[str]:
        return [value for name in names for value in properties.get(name, ())]

    dates = map(published_date, values("published", "published_date", "date", "year"))
    tags = (tag.strip("[] ").lstrip("#") for value in values("tags", "tag") for tag in re.split(r",| #", value))
    return Metadata(
        title=", ".join(values("title")),
        authors=distinct(name for value in values("author", "authors") for name in people(value)),
        published_date=next(filter(None, dates), None),
        publication=next(iter(values("publication", "site")), None),
        source_url=next(filter(is_web_url, values("source", "source_url", "url")), None),
        tags=distinct(tags),
        aliases=distinct(values("aliases", "alias")),
    )
