"""What the feed keeps between runs. Reading it needs no network library."""

from datetime import date, datetime
from pathlib import Path

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.source import Metadata, Pick
from researchwiki.store.files import read_value, write_value


class Candidate(Value):
    metadata: Metadata
    pick: Pick


class Coverage(Value):
    """The mark. It moves only when every page of a listing has arrived."""

    through: date  # the newest announcement that was seen whole
    checked: datetime
    categories: tuple[str, ...]
    look_from: datetime  # the next listing starts at this time of submission
    listed: int  # the papers from `look_from` on: while arXiv counts as many, none has appeared late


class Announcement(Value):
    quota: int = 0
    picks: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()


class PastSearch(Value):
    picks: tuple[str, ...] = ()
    newest: datetime | None = None  # a hit submitted after this has newly appeared


class FeedState(Value):
    """One file, so that a crash cannot leave a paper seen and its pick forgotten."""

    coverage: Coverage | None = None
    pending: tuple[Candidate, ...] = ()  # picked, and not yet in the vault at the last look
    searches: dict[str, PastSearch] = Field(default_factory=dict)  # the most recent last
    announcements: dict[date, Announcement] = Field(default_factory=dict)  # those that the next listing can still hold


class DayReport(Value):
    """What the feed did on one of the workspace's days, for that day's digest."""

    considered: int = 0
    covered_through: date | None = None
    runners_up: tuple[Candidate, ...] = ()  # with no abstracts


def read_coverage(folder: Path) -> Coverage | None:
    return read_state(folder).coverage


def read_day(folder: Path, day: date) -> DayReport:
    path = _day_path(folder, day)
    return read_value(path, DayReport) if path.exists() else DayReport()


def read_state(folder: Path) -> FeedState:
    path = folder / "state.json"
    return read_value(path, FeedState) if path.exists() else FeedState()


def write_state(folder: Path, state: FeedState) -> None:
    write_value(folder / "state.json", state)


def write_day(folder: Path, day: date, report: DayReport) -> None:
    write_value(_day_path(folder, day), report)


def _day_path(folder: Path, day: date) -> Path:
    return folder / "days" / f"{day}.json"
