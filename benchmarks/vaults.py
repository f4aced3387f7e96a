"""Builds a large workspace from arXiv metadata, 25 papers a day, through the writer, verifier and compiler.

Every tenth paper has a text of a real paper's length, made of other abstracts, and cites 30 papers of the listing.
The rest have their abstract. The last day has 100 papers.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.vaults SIZE DIR
"""

import gzip
import json
import os
import random
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path

from researchwiki import Workspace
from researchwiki.build.writing import writing
from researchwiki.clock import Clock
from researchwiki.domain.document import Block, Document
from researchwiki.domain.run import Run
from researchwiki.domain.source import Metadata, Pick
from researchwiki.fetch.arrival import Arrival, Text, Wanted
from researchwiki.ingest.author import Author
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.scheduler import Scheduler
from researchwiki.reports import no_progress
from researchwiki.store.call_log import CallLog

A_DAY = 25
SETTINGS = "time_zone: UTC\n"
LAST_DAY = datetime(2026, 12, 1, 8, tzinfo=UTC)
SECTIONS = ("1 Introduction", "2 Related Work", "3 Method", "4 Results", "5 Discussion", "Appendix A")
PARAGRAPHS = 5  # a section
REFERENCES = 30


@cache
def listing():
    with gzip.open(Path(os.environ["RESEARCHWIKI_CORPUS"], "arxiv-meta", "papers.jsonl.gz"), "rt") as lines:
        rows = list(map(json.loads, lines))
    random.Random(0).shuffle(rows)
    return rows


def blocks_of(number):
    rows, chance = listing(), random.Random(number)
    yield Block(kind="heading", text="Abstract", section=("Abstract",), page=1)
    yield Block(kind="paragraph", text=rows[number]["abstract"], section=("Abstract",), page=1)
    if number % 10:
        return
    for page, section in enumerate(SECTIONS, 2):
        yield Block(kind="heading", text=section, section=(section,), page=page)
        for row in chance.sample(rows, PARAGRAPHS):
            text = f"{row['abstract'].rstrip('.')} [{chance.randint(1, REFERENCES)}]."
            yield Block(kind="paragraph", text=text, section=(section,), page=page)
    for mark in range(1, REFERENCES + 1):
        cited = rows[int(len(rows) * chance.random() ** 4)]  # a few papers get most citations
        text = f"[{mark}] {', '.join(cited['authors'][:3])}. {cited['title']}. arXiv:{cited['id']}, 2026."
        yield Block(kind="reference", text=text, section=("References",), page=9)


def arrival(number):
    row = listing()[number]
    metadata = Metadata(
        title=row["title"],
        authors=row["authors"],
        abstract=row["abstract"],
        published_date=row["published"][:10],
        source_url=f"https://arxiv.org/abs/{row['id']}",
        arxiv_id=row["id"],
        arxiv_version=1,
        categories=row["categories"],
    )
    blocks = list(blocks_of(number))
    original = "\n\n".join(block.text for block in blocks).encode()
    document = Document.assemble(blocks, original=original, parser="benchmark/1")
    return Arrival("arxiv", f"arxiv://{row['id']}", metadata, Text(original, ".txt", document))


def build_vault(root, size):
    listing()  # before the threads that would each load it
    workspace = Workspace.init(root)
    (root / "config" / "settings.yaml").write_text(SETTINGS)
    with writing(workspace.root) as opened:
        for first in range(0, size, A_DAY):
            now = LAST_DAY - timedelta(days=max(0, (size - 1 - first) // A_DAY - 3))
            stores = replace(opened, clock=Clock(UTC, now))
            run = stores.runs.new_id(now)
            call_log = CallLog(stores.layout.audit, stores.clock, run)
            scheduler = Scheduler(
                Registrar(stores, run), Author(stores, call_log, "extractive", None), call_log, no_progress
            )
            scheduler.run(
                [
                    Wanted(str(n), partial(arrival, n), pick=Pick(score=10 + n % 60, reasons=("a test",)), chosen=False)
                    for n in range(first, min(first + A_DAY, size))
                ]
            )
            stores.runs.save(Run(id=run, command="ingest", started=now, added=tuple(scheduler.added)))
    return workspace.build()


if __name__ == "__main__":
    report = build_vault(Path(sys.argv[2]), int(sys.argv[1]))
    print(f"{report.sources} sources, {report.pages} pages")
