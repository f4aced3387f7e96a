"""`/papers` with 100 rows in a large vault, beside an empty FastAPI route on the same server.

Run: python -m benchmarks.api_speed WORKSPACE     (one from `python -m benchmarks.vaults 10000 DIR`)
"""

import http.client
import json
import multiprocessing
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

from fastapi import FastAPI

from researchwiki.serve.server import listen, new_server, url_of
from tests.support.serving import serving

REQUESTS = 1000


def timed(url, path):
    """The milliseconds of each request on one connection, and the last reply."""
    times = []
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        for _ in range(REQUESTS):
            started = time.perf_counter()
            connection.request("GET", path)
            body = connection.getresponse().read()
            times.append(1000 * (time.perf_counter() - started))
    return times, json.loads(body)


def serve_nothing(listener):
    app = FastAPI()

    @app.get("/empty")
    async def empty():
        return []

    new_server(app).run([listener])


if __name__ == "__main__":
    root = Path(sys.argv[1])
    sources = json.loads((root / "export/index.json").read_bytes())["sources"]
    ((day, _),) = Counter(source["added"] for source in sources if source.get("arxiv_id")).most_common(1)
    with serving(root) as url:
        ours, papers = timed(url, f"/papers?date={day}&limit=100")
    with listen(0) as listener:
        peer = multiprocessing.Process(target=serve_nothing, args=(listener,))
        peer.start()
        empty, _ = timed(url_of(listener), "/empty")
        peer.terminate()
    p95, floor = (quantiles(times, n=20)[-1] for times in (ours, empty))
    print(f"{len(papers)} rows of {len(sources)} sources: the first request took {ours[0]:.0f} ms")
    print(f"p95 {p95:.2f} ms, {p95 / floor:.1f} times the {floor:.2f} ms of an empty route")
