"""What `discover` finds among real abstracts, beside one search for the topic. An arXiv category is the truth.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.discovery [--lexical] [TOPIC...]
With a TOPIC, it prints that topic's searches and candidates.
"""

import gzip
import json
import os
import re
import sqlite3
import sys
import tempfile
from pathlib import Path
from statistics import mean

from researchwiki.commands.discover.discovery import DiscoverRequest, discovery
from researchwiki.feed.arxiv_queries import text_query
from researchwiki.reports import no_progress
from tests.support.arxiv import ArxivServer
from tests.support.wiki import Wiki

TOP = 50
TOPICS = {
    "robot learning": {"cs.RO"},
    "search and recommender systems": {"cs.IR"},
    "software engineering": {"cs.SE"},
    "computer security": {"cs.CR"},
    "speech and audio": {"cs.SD", "eess.AS"},
    "game theory": {"cs.GT"},
    "quantum computing": {"quant-ph"},
    "database systems": {"cs.DB"},
    "human-computer interaction": {"cs.HC"},
    "computer networks": {"cs.NI"},
    "hardware architecture": {"cs.AR"},
    "evolutionary computation": {"cs.NE"},
}


class SearchingArxiv(ArxivServer):
    """Stems words and orders hits by BM25, as a search engine does."""

    def __init__(self):
        super().__init__()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE papers USING fts5(id UNINDEXED, title, abstract, tokenize=porter)")
        with gzip.open(Path(os.environ["RESEARCHWIKI_CORPUS"], "arxiv-meta/papers.jsonl.gz"), "rt") as lines:
            for row in map(json.loads, lines):
                self.add(row["id"], **{name: row[name] for name in ("title", "abstract", "authors", "categories")})
                self._index.execute("INSERT INTO papers VALUES (:id, :title, :abstract)", row)

    def _search(self, text):
        match = re.sub(r"all:(\w+)", r'"\1"', text).replace("all:", "")
        found = self._index.execute("SELECT id FROM papers WHERE papers MATCH ? ORDER BY rank LIMIT 200", (match,))
        return [self.papers[arxiv_id, 1] for (arxiv_id,) in found]


def discovered(wiki, topic, depth, top):
    with discovery(wiki.root, DiscoverRequest(topic, depth, top, "extractive", dry_run=True)) as found:
        found.search(no_progress)
        return found.report


def measure(server, wiki):
    print(f"Papers of the right category among the first {TOP}, and how many were offered")
    rows = []
    for topic, truth in TOPICS.items():
        lists = [[paper.id for paper in server._search(text_query(topic))[:TOP]]]
        for depth in ("fast", "light", "deep"):
            lists.append([paper.arxiv_id for paper in discovered(wiki, topic, depth, TOP).candidates])
        hits = [[bool(truth & set(server.papers[arxiv_id, 1].categories)) for arxiv_id in ids] for ids in lists]
        rows.append([(sum(right[:10]), sum(right), len(right)) for right in hits])
        print(f"{topic:32}", *(f"{right:3} of {offered:2}" for _, right, offered in rows[-1]), flush=True)
    for name, column in zip(("one search", "fast", "light", "deep"), zip(*rows, strict=True), strict=True):
        first, right, offered = map(mean, zip(*column, strict=True))
        print(f"{name:11} {first:.1f} of the first 10; {right:.1f} of {offered:.1f}")


def main():
    with SearchingArxiv() as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(RESEARCHWIKI_OFFLINE="1", RESEARCHWIKI_ARXIV_URL=server.url, RESEARCHWIKI_ARXIV_DELAY="0")
        wiki = Wiki(Path(folder))
        if "--lexical" in sys.argv:
            wiki.configure(search={"embedding_model": None})
        topics = [word for word in sys.argv[1:] if word != "--lexical"]
        for topic in topics:
            report = discovered(wiki, topic, "deep", 15)
            print(topic, report.queries, *(f"  {paper.title} {paper.why}" for paper in report.candidates), sep="\n")
        if not topics:
            measure(server, wiki)


if __name__ == "__main__":
    main()
