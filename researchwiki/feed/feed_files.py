"""What the feed keeps between runs. Reading it needs no network library."""

from datetime import date, datetime
from pathlib import Path

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.source import Metadata, Pick
from researchwiki.feed.announcements import API_LAG, DAY, announcement_days, last_evening
from researchwiki.store.files import read_value, write_value


class RankedPaper(Value):
    metadata: Metadata
    pick: Pick
    near_copy: bool = False  # of a better paper, so it stands behind all the others
    private: bool = False  # picked by a private run, so that only such a run may finish it


class Coverage(Value):
    """The mark. It moves only when every page of a listing has arrived."""

    since: date | None = None  # the first announcement that papers were taken from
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


class DayReport(Value):
    """What the feed did on one of the workspace's days, for that day's digest."""

    considered: int = 0
    excluded: int = 0
    covered_through: date | None = None
    not_covered: tuple[date, ...] = ()
    runners_up: tuple[RankedPaper, ...] = ()  # with no abstracts


class FeedState(Value):
    """One file, so that a crash cannot leave a paper seen and its pick forgotten."""

    coverage: Coverage | None = None
    pending: tuple[RankedPaper, ...] = ()  # picked, and not yet in the vault at the last look
    searches: dict[str, PastSearch] = Field(default_factory=dict)  # the most recent last
    announcements: dict[date, Announcement] = Field(default_factory=dict)  # those that the next listing can still hold
    last_report: tuple[date, DayReport] | None = None  # copied to that day's file

    def not_covered(self, now: datetime) -> tuple[date, ...]:
        """The announcements that went out after the last listing which arrived whole."""
        if self.coverage:
            # A day that was looked for and had no papers, such as a holiday, is covered.
            first = max(self.coverage.through, last_evening(self.coverage.checked - API_LAG)) + DAY
        else:
            first = min(self.announcements, default=date.max)
        return announcement_days(first, now)


class Turn(Value):
    """How far one kind of daily check has come through the wiki."""

    day: date | None = None  # of its last whole turn
    after: str = ""  # the next turn starts after this identifier


class Rechecks(Value):
    versions: Turn = Turn()
    notices: Turn = Turn()
    journals: Turn = Turn()


def read_rechecks(folder: Path) -> Rechecks:
    path = folder / "rota.json"
    return read_value(path, Rechecks) if path.exists() else Rechecks()


def write_rechecks(folder: Path, rechecks: Rechecks) -> None:
    write_value(folder / "rota.json", rechecks)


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
