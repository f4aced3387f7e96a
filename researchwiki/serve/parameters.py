"""What the routes can be asked. A misspelt name is refused, and an empty value is the same as none."""

import datetime
from typing import Annotated, Any, Literal

from fastapi import Depends, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from researchwiki.serve.published import Json, Published


async def _published(request: Request) -> Published:
    published: Published = request.app.state.published
    return published


def _iso_day(text: Any) -> datetime.date:
    """pydantic would also take a number, as seconds since 1970."""
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise ValueError("Input should be a day, such as 2026-06-09") from None


Wiki = Annotated[Published, Depends(_published)]
Day = Annotated[datetime.date, BeforeValidator(_iso_day)]
Word = Annotated[str, Field(max_length=200)]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value != ""}


class Paging(Parameters):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)

    def of(self, items: list[Any]) -> list[Any]:
        return items[self.offset : self.offset + self.limit]


class PaperFilters(Paging):
    date: Day | None = Field(None, description="The day ingested. Default: today, in the workspace's time zone.")
    category: Word | None = Field(None, description="Such as `cs.AI`, or `cs` for all below it.")
    min_score: float | None = Field(None, description="A paper with no `rank_score` counts as 0.")
    summarized: bool = Field(True, description="False lists the papers that have no summary yet.")
    limit: int = Field(1000, ge=1, le=1000)


class CommonFilters(Paging):
    origin: Word | None = Field(None, description="Such as `arxiv` or `web`, or any other that a source has.")
    category: Word | None = Field(None, description="Such as `cs.AI`, or `cs` for all below it.")
    tag: Word | None = None
    added_from: Day | None = None
    added_to: Day | None = None
    min_rating: float | None = None
    read: bool | None = None

    @model_validator(mode="after")
    def _in_order(self) -> "CommonFilters":
        if self.added_from and self.added_to and self.added_from > self.added_to:
            raise ValueError("added_from is after added_to")
        return self

    def passes(self, source: Json) -> bool:
        """All but `origin`, which only the whole index can tell from a misspelling."""
        return (
            self.read in (None, source["read"])
            and is_under(self.category, source.get("categories", ()))
            and is_under(self.tag, source["tags"])
            and (self.added_from is None or (source["added"] or "") >= str(self.added_from))
            and (self.added_to is None or (source["added"] or "~") <= str(self.added_to))
            and (self.min_rating is None or (source["rating"] is not None and source["rating"] >= self.min_rating))
        )


class SourceFilters(CommonFilters):
    concept: Word | None = Field(None, description="A concept's id.")
    sort: Literal["newest", "score", "rating"] = "newest"


class Search(CommonFilters):
    q: str = Field(min_length=1, max_length=500)
    limit: int = Field(10, ge=1, le=50)
    offset: int = Field(0, ge=0, le=200)
    every_word: bool = Field(False, description="Unless `q` is a question, only sources that hold all its words.")


class AroundDay(CommonFilters):
    date: Day


class Days(Paging):
    since: Day | None = None
    until: Day | None = None

    def holds(self, day: str) -> bool:
        return str(self.since or "") <= day <= str(self.until or "~")


class Quote(Parameters):
    link: str = Field(max_length=500, description="As a piece of evidence or a passage gives it.")
    quote: str = Field("", max_length=2000)


class Text(Parameters):
    model_config = ConfigDict(str_strip_whitespace=False)

    text: str = Field(max_length=4000)


class Named(Paging):
    q: Word = Field("", description="A part of the name.")

    def matches(self, *names: str) -> bool:
        return any(self.q.casefold() in name.casefold() for name in names)


class ExplanationFilters(Named):
    whole_wiki: bool | None = Field(None, description="True lists only the overview and the synthesis.")


class ConflictFilters(Named):
    status: Literal["open", "deferred", "agree", "not_comparable", "dismissed", "ruled"] | None = None


class Period(Parameters):
    weeks: int = Field(12, ge=1, le=260)


def is_under(wanted: str | None, names: list[str]) -> bool:
    if not wanted:
        return True
    wanted = wanted.casefold()
    return any(f"{name.casefold()}.".startswith((f"{wanted}.", f"{wanted}/")) for name in names)
