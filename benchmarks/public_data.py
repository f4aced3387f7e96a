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

import yaml

from researchwiki import Workspace
from researchwiki.search.embedding.reranker import open_reranker
from researchwiki.settings.load import load_settings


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


def use_reranker(workspace, *, wanted=True):
    """Sets the default reranker, or the folder that `--reranker` names, or none."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--reranker", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    model, file = parser.parse_known_args()[0].reranker, workspace.root / "config" / "settings.yaml"
    settings = yaml.safe_load(file.read_bytes()) or {}
    settings["search"] = (settings.get("search") or {}) | {"reranker_model": model if wanted else None}
    file.write_text(yaml.safe_dump(settings))
    if wanted and not open_reranker(model, load_settings(workspace.root).search.reranker_file, []):
        raise SystemExit("The reranker cannot be had. Make a folder with export_reranker.py, and pass --reranker.")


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
