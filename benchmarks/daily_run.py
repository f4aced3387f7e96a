"""Times a daily run of 25 real PDFs with arXiv's pacing and a slow model, beside the floor that those two set.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.daily_run [--no-html]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from researchwiki import Workspace
from tests.support.arxiv import ArxivServer
from tests.support.models import AnthropicServer

PAPERS = 25
PACE_SECONDS = 3
MODEL_SECONDS = 20


def main() -> None:
    with_html = "--no-html" not in sys.argv
    pdfs = sorted(Path(os.environ["RESEARCHWIKI_CORPUS"], "pdfs").glob("2*.pdf"))[-PAPERS:]
    with tempfile.TemporaryDirectory() as folder, ArxivServer() as arxiv, AnthropicServer(MODEL_SECONDS) as claude:
        for number, pdf in enumerate(pdfs):
            pages = pdf.parent.parent.glob(f"arxiv-html/{pdf.stem.partition('v')[0]}v*.html")
            html = next(map(Path.read_bytes, pages), None)
            arxiv.add(f"2606.{number:05}", title=f"LLM agent {pdf.stem}", pdf=pdf.read_bytes(), html=html)
        os.environ.update(
            claude.environment,
            RESEARCHWIKI_OFFLINE="1",
            RESEARCHWIKI_CACHE=f"{folder}/cache",
            RESEARCHWIKI_NOW="2026-06-09T12:00:00Z",
            RESEARCHWIKI_ARXIV_URL=arxiv.url,
            RESEARCHWIKI_ARXIV_DELAY=str(PACE_SECONDS),
        )
        root = Workspace.init(f"{folder}/workspace").root
        (root / "config" / "settings.yaml").write_text(f"network: {{arxiv_html: {with_html}}}")
        started = time.monotonic()
        run = psutil.Popen(
            [sys.executable, "-m", "researchwiki", "-w", root, "ingest", "--json"],
            stdout=(printed := Path(folder, "report.json")).open("wb"),  # a pipe that nobody reads can fill
            stderr=subprocess.DEVNULL,
        )
        peak = 0
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in [run, *run.children(recursive=True)]))
            time.sleep(0.1)
        seconds = time.monotonic() - started
        report = json.loads(printed.read_bytes())

    # One listing, then each PDF and each page a pace later, then the writer and the critic on the last of them.
    # Upkeep needs all the papers, and takes two more calls in a row.
    floor = PAPERS * (1 + with_html) * PACE_SECONDS + 4 * MODEL_SECONDS
    print(f"{len(report['added'])} papers, {report['model_calls']} model calls, {len(arxiv.requests)} arXiv requests")
    print(f"wall time {seconds:.1f} s; floor {floor} s; ratio {seconds / floor:.2f}")
    print(f"peak memory of all processes together {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
