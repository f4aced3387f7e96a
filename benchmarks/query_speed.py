"""The whole `query` process, beside a process that only imports click and sqlite3.

The queries are SciFact's claims on its 5,183 abstracts, and questions of detail on the corpus's PDFs.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.query_speed [--keep DIR] [--reranker FOLDER] [--only scifact|pdfs]
"""

import argparse
import shutil
from collections import defaultdict
from statistics import median

from benchmarks.answers import labels
from benchmarks.processes import measure, researchwiki
from benchmarks.public_data import ingested, scifact_queries, scratch_folder, use_reranker

QUERIES = 30


def time_queries(workspace, texts, stored_scores):
    costs = defaultdict(list)
    for text in texts:
        costs["baseline"].append(measure("-c", "import click, sqlite3"))
        for name in ("lexical", "hybrid", "reranked"):
            use_reranker(workspace, wanted=name == "reranked")
            assert workspace.query("cells").ranking == "hybrid"  # this reads the changed settings, untimed
            shutil.rmtree(stored_scores, ignore_errors=True)
            costs[name].append(researchwiki(workspace.root, "query", *["--lexical"] * (name == "lexical"), text))
    assert not any(cost.exit_code for runs in costs.values() for cost in runs)
    walls, cpus = (
        {name: median(getattr(c, of) for c in runs) for name, runs in costs.items()} for of in ("wall", "cpu")
    )
    for name, wall in walls.items():
        print(
            f"{workspace.root.name}, {name}: {wall:.3f} s, {wall / walls['baseline']:.1f} times the baseline; "
            f"CPU {cpus[name]:.3f} s, {cpus[name] / cpus['baseline']:.1f} times",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=("scifact", "pdfs"))
    only = parser.parse_known_args()[0].only
    queries = {
        "scifact": [text for text, _ in scifact_queries()[::27]],
        "pdfs": [label["question"] for label in labels("questions", "tune")[::2]],
    }
    with scratch_folder() as top:
        for name in [only] if only else queries:
            time_queries(ingested(top, name), queries[name][:QUERIES], top / "cache" / "scores")
