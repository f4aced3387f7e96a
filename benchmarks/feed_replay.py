"""Replays 1 to 24 June 2026 through a loopback arXiv, beside a daily query for the last 24 hours.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.feed_replay [--picks]
"""

import calendar
import gzip
import json
import os
import random
import sys
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from researchwiki.feed.announcements import ANNOUNCEMENT, EASTERN, scheduled_day
from researchwiki.feed.feed_files import read_state
from researchwiki.settings.load import load_watchlist
from researchwiki.settings.packaged import DEFAULTS
from tests.support.arxiv import ArxivServer, Paper
from tests.support.feed import Reader, ids
from tests.support.loopback import Response

DAY = timedelta(days=1)
LATE_SHARE = 0.03
MISSED = range(10, 15)
THROTTLED_ALL_DAY = 17
THROTTLED_AFTER_ONE_PAGE = 19


def june(categories):
    """Each paper, with the time when it becomes visible."""
    chance = random.Random(0)
    with gzip.open(Path(os.environ["RESEARCHWIKI_CORPUS"], "arxiv-meta/papers.jsonl.gz"), "rt") as lines:
        for row in map(json.loads, lines):
            submitted = datetime.fromisoformat(row["published"])
            if not submitted.tzinfo:  # only the day of the listing is known, which follows the announcement
                submitted = submitted.replace(hour=12, tzinfo=UTC) - DAY
                if submitted.weekday() == calendar.SUNDAY:
                    submitted -= 2 * DAY
            day = scheduled_day(submitted)
            if not date(2026, 5, 31) <= day <= date(2026, 6, 23) or not set(categories) & set(row["categories"]):
                continue
            if chance.random() < LATE_SHARE:
                day = scheduled_day(submitted + chance.randint(1, 7) * DAY)
            fields = {name: row[name] for name in ("id", "title", "abstract", "authors", "categories", "comment")}
            yield Paper(submitted=submitted, **fields), datetime.combine(day, ANNOUNCEMENT, EASTERN)


def replay(server, reader):
    papers = list(june(reader.settings.categories))
    seen, seen_in_24_hours, picked, requests, seconds = set(), set(), [], [], []
    for number in range(1, 26):
        now = datetime(2026, 6, number, 12, tzinfo=UTC)
        server.papers = {(paper.id, 1): paper for paper, visible in papers if visible <= now}
        if number in MISSED:
            continue
        server.recover()
        server.requests.clear()
        if number in (THROTTLED_ALL_DAY, THROTTLED_AFTER_ONE_PAGE):
            server.fail(Response(status=429), times=None, after=int(number == THROTTLED_AFTER_ONE_PAGE))
        else:
            seen_in_24_hours |= {paper.id for paper in server.papers.values() if paper.submitted >= now - DAY}
        began = time.thread_time()
        selection = reader.daily(now, top=25)
        seconds.append(time.thread_time() - began)
        requests.append(len(server.requests))
        picked += ids(selection.picks)
        seen.update(*(day.seen for day in read_state(reader.folder).announcements.values()))
        print(f"June {number:2}: {selection.considered:5} ranked {len(selection.picks):4} picked", end=" ")
        print(f"{requests[-1]:2} requests, covered through {selection.covered_through}", selection.problem or "")
        for candidate in selection.picks if "--picks" in sys.argv else ():
            print(f"    {candidate.pick.score:6.1f} {candidate.metadata.title} ({'; '.join(candidate.pick.reasons)})")
    print(f"visible {len(server.papers)}, seen {len(seen)}, seen by a 24-hour query {len(seen_in_24_hours)}")
    print(f"picked {len(picked)}, picked twice {len(picked) - len(set(picked))}")
    print(f"most requests in a run {max(requests)}, most CPU in a run {max(seconds):.1f} s")
    print(f"state.json {(reader.folder / 'state.json').stat().st_size / 1000:.0f} kB")


def main():
    with ArxivServer() as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(RESEARCHWIKI_OFFLINE="1", RESEARCHWIKI_ARXIV_URL=server.url, RESEARCHWIKI_ARXIV_DELAY="0")
        reader = Reader(Path(folder))
        reader.watchlist = load_watchlist(DEFAULTS)
        replay(server, reader)


if __name__ == "__main__":
    main()
