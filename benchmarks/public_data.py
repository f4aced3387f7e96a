"""SciFact, QASPER and the corpus's PDFs, as files to ingest and as questions with their truth."""

import argparse
import csv
import gzip
import json
import os
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from researchwiki import Workspace


def corpus(relative):
    return Path(os.environ["RESEARCHWIKI_CORPUS"], relative)


def json_lines(relative):
    with (gzip.open if relative.endswith(".gz") else open)(corpus(relative), "rt") as lines:
        return list(map(json.loads, lines))


def write_scifact(folder, size=None):
    folder.mkdir(exist_ok=True)
    for abstract in json_lines("scifact/corpus.jsonl.gz")[:size]:
        (folder / f"{abstract['_id']}.md").write_text(f"# {abstract['title']}\n\n{abstract['text']}\n")
    return folder


def scifact_queries():
    """Each training query, with the ids of its relevant abstracts."""
    relevant = defaultdict(set)
    with corpus("scifact/qrels-train.tsv").open() as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            relevant[row["query-id"]].add(row["corpus-id"])
    return [(q["text"], relevant[q["_id"]]) for q in json_lines("scifact/queries.jsonl") if q["_id"] in relevant]


def qasper():
    papers = json.loads(corpus("qasper/papers-50.json").read_bytes())
    return dict(enumerate(papers.values() if isinstance(papers, dict) else papers))


def write_qasper(folder):
    folder.mkdir(exist_ok=True)
    for number, paper in qasper().items():
        parts = [f"# {paper['title']}", "## Abstract", paper["abstract"]]
        for section in paper["full_text"]:
            parts += [f"## {section['section_name'] or 'Text'}", *(p.strip() for p in section["paragraphs"])]
        (folder / f"paper-{number}.md").write_text("\n\n".join(parts) + "\n")
    return folder


_FILES = {"scifact": write_scifact, "qasper": write_qasper, "pdfs": lambda _folder: corpus("pdfs")}


def ingested(top, name):
    """The workspace of one collection. One that an earlier run left in `top` is used again."""
    workspace = Workspace.init(top / name)
    if not workspace.status().total_sources:
        workspace.ingest(_FILES[name](top / f"{name}-notes"), writer="extractive")
    return workspace


@contextmanager
def scratch_folder():
    """A temporary folder, or the one named by `--keep`."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--keep", type=Path)
    with tempfile.TemporaryDirectory() as temporary:
        top = (parser.parse_known_args()[0].keep or Path(temporary)).resolve()
        os.environ["RESEARCHWIKI_CACHE"] = str(top / "cache")
        os.environ.pop("ANTHROPIC_API_KEY", None)
        yield top
