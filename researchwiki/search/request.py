"""What can be asked of a search."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import TypedDict, get_args

from researchwiki.errors import InvalidRequest
from researchwiki.search.query_result import Depth

Names = str | Iterable[str] | None

USUAL_LIMIT = 10
LIST_LIMIT = 200
LIST_OPENING = re.compile(
    r"\s*(?:(?P<asks>(?:in )?(?:which|what))(?: of)?|list)(?: all)?(?: of)?(?: (?:my|the|these|our))?"
    r" (?:papers|sources|articles|studies)(?: in (?:my|the|this|our) \w+)?(?: that)?\s+(?=\S)",
    re.IGNORECASE,
)


class Filters(TypedDict, total=False):
    """A source must pass every filter, and one name of each. A date may be a year or a month."""

    source: Names
    origin: Names
    author: Names
    tag: Names
    category: Names
    publication: Names
    published_from: str | date | None
    published_to: str | date | None
    added_from: str | date | None
    added_to: str | date | None
    min_relevance: float | None
    min_rating: float | None
    read: bool | None
    chosen: bool | None


class QueryOptions(Filters, total=False):
    whole_list: bool


@dataclass(frozen=True)
class Request:
    text: str
    limit: int = 10
    depth: Depth = "auto"
    lexical: bool = False
    filters: Filters = field(default_factory=Filters)
    public: bool = False  # leave out private sources, and all that the reader may have typed into the vault
    patient: bool = True  # may download the embedding model, and wait for many vectors
    readers_filters: bool = False  # even in a public search, they may name a private source or the reader's own tag
    whole_list: bool = False  # every source that the text fits, as for a text that opens with "which papers"
    every_word: bool = False  # only sources that hold all its terms, each with the passage that does
    thorough: bool = False  # for a model, which can read more passages than a person wants to
    generated: bool = False  # search what another tool's model wrote, and nothing else

    def __post_init__(self) -> None:
        if self.depth not in get_args(Depth):
            raise InvalidRequest(f"There is no depth {self.depth}.", f"Use one of {', '.join(get_args(Depth))}.")
        if self.limit < 1:
            raise InvalidRequest("The limit must be 1 or more.")
        if unknown := self.filters.keys() - Filters.__annotations__.keys():
            raise InvalidRequest(
                f"There is no filter {min(unknown)}.", f"The filters are {', '.join(Filters.__annotations__)}."
            )

    @property
    def wants_a_list(self) -> bool:
        return self.whole_list or bool(LIST_OPENING.match(self.text))
