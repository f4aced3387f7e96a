from datetime import datetime

import pytest

from researchwiki.feed.announcements import latest_announcement, scheduled_day


@pytest.mark.parametrize(
    ("submitted", "announced"),
    [
        ("2026-06-08T17:59Z", "2026-06-08"),
        ("2026-06-08T18:00Z", "2026-06-09"),
        ("2026-01-12T18:30Z", "2026-01-12"),  # the deadline is an hour later in winter
        ("2026-06-11T19:00Z", "2026-06-14"),
        ("2026-06-12T19:00Z", "2026-06-15"),
        ("2026-06-14T10:00Z", "2026-06-15"),
    ],
)
def test_submission_is_announced_on_the_schedule(submitted, announced):
    assert str(scheduled_day(datetime.fromisoformat(submitted))) == announced


def test_thursday_stays_the_latest_announcement_until_sunday_evening():
    assert str(latest_announcement(datetime.fromisoformat("2026-06-14T23:59Z"))) == "2026-06-11"
    assert str(latest_announcement(datetime.fromisoformat("2026-06-15T00:00Z"))) == "2026-06-14"
