"""What a normal morning asks of arXiv when the wiki is large, at arXiv's own pace.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.feed_requests WORKSPACE     (it is copied first)
"""

import os
import shutil
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from benchmarks.feed_replay import june
from benchmarks.vaults import LAST_DAY, listing
from researchwiki import Workspace
from tests.support.arxiv import ArxivServer
from tests.support.feed import SETTINGS

WEEKS_LATER = timedelta(weeks=(LAST_DAY - datetime(2026, 6, 9, tzinfo=UTC)).days // 7)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ArxivServer() as server:
        os.environ.pop("ANTHROPIC_API_KEY", None)
        os.environ.update(
            RESEARCHWIKI_OFFLINE="1", RESEARCHWIKI_CACHE=f"{folder}/cache", RESEARCHWIKI_ARXIV_URL=server.url
        )
        workspace = Workspace.open(shutil.copytree(sys.argv[1], Path(folder, "wiki")))
        for row in listing():
            server.add(row["id"], title=row["title"], submitted="2026-01-05T12:00Z")
        for day, delay in ((17, "0"), (18, "3")):
            now = datetime(2026, 6, day, 12, tzinfo=UTC)
            for number, (paper, visible) in enumerate(june(SETTINGS.feed.categories)):
                if visible <= now:
                    moved = {"id": f"2612.{number:05}", "submitted": paper.submitted + WEEKS_LATER}
                    server.add(**{key: value for key, value in vars(paper).items() if key != "minute"} | moved)
            os.environ.update(RESEARCHWIKI_NOW=(now + WEEKS_LATER).isoformat(), RESEARCHWIKI_ARXIV_DELAY=delay)
            server.requests.clear()
            report = workspace.ingest()
        checks = sum("id_list" in query for query in server.queries)
        gap = min(later.at - earlier.at for earlier, later in pairwise(server.requests))
        print(
            f"{workspace.status().total_sources} sources; {report.considered} papers ranked, {len(report.added)} added"
        )
        print(f"{len(server.queries)} queries, {checks} of them for new versions; {gap:.2f} s apart or more")
