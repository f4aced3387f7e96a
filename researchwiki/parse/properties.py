"""The properties at the top of a note. Every value stays text, so a title of `yes` or `1e3` is kept as it is."""

import re
from typing import Any

import yaml

from researchwiki.domain.identifiers import is_web_url
from researchwiki.domain.source import Metadata
from researchwiki.parse.fields import distinct, people, published_date

Properties = dict[str, tuple[str, ...]]

_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_PROPERTY = re.compile(r"^([\w-]+):[ \t]*(.*)", re.MULTILINE)
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")


def split_properties(text: str) -> tuple[Properties, str]:
    """The properties by lower-case name, and the body. Prose between two rules is body."""
    front = _FRONT.match(text)
    if not front:
        return {}, text
    try:
        loaded = yaml.load(front[1], yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError):
        loaded = None
    if not isinstance(loaded, dict):
        loaded = {name: value.strip().strip("\"'") for name, value in _PROPERTY.findall(front[1])}
    is_prose = not any(re.fullmatch(r"[\w-]+(?: [\w-]+)?", name) for name in loaded) and front[1].strip()
    if is_prose:
        return {}, text
    return {name.lower(): texts(value) for name, value in loaded.items()}, text[front.end() :]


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
    )
