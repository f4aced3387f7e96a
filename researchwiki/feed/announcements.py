"""arXiv's week. An announcement is named by its date in New York, where it goes out at 20:00."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

EASTERN = ZoneInfo("America/New_York")
DEADLINE = time(14)
ANNOUNCEMENT = time(20)
FRIDAY, SATURDAY = 4, 5
DAY = timedelta(days=1)
API_LAG = timedelta(hours=4)  # the query API may need until midnight to show an announcement


def scheduled_day(submitted: datetime) -> date:
    """When a paper is announced, unless moderation or a holiday holds it back."""
    local = submitted.astimezone(EASTERN)
    deadline = local.date() if local.time() < DEADLINE else local.date() + DAY
    while deadline.weekday() > FRIDAY:
        deadline += DAY
    return deadline + 2 * DAY if deadline.weekday() == FRIDAY else deadline


def last_evening(now: datetime) -> date:
    """The last day whose hour of announcement has passed."""
    local = now.astimezone(EASTERN)
    return local.date() if local.time() >= ANNOUNCEMENT else local.date() - DAY


def latest_announcement(now: datetime) -> date:
    day = last_evening(now)
    while day.weekday() in (FRIDAY, SATURDAY):
        day -= DAY
    return day


def announcement_days(first: date, now: datetime) -> tuple[date, ...]:
    """Those on arXiv's weekly schedule, from `first` up to the latest."""
    days = (first + number * DAY for number in range((last_evening(now) - first).days + 1))
    return tuple(day for day in days if day.weekday() not in (FRIDAY, SATURDAY))


def day_range(days: Sequence[date | str]) -> str:
    if len(days) == 1:
        return f"the announcement of {days[0]}"
    return f"the {len(days)} announcements from {days[0]} to {days[-1]}"


def days_visible(day: date, now: datetime) -> float:
    return max(0.0, (now - datetime.combine(day, ANNOUNCEMENT, EASTERN)) / DAY)
