"""The papers that concept pages list, against labels from the full texts, beside the terms alone and a plain search.

python -m benchmarks.concept_members WORKSPACE [--set tune|held-out] [--show]
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.concepts.concept_queries import concept_meant_by
from researchwiki.store.stores import reading

LABELS = Path(__file__).parent / "data" / "concept-members.jsonl"
WAYS = {
    "listed": "SELECT source FROM members WHERE scope = 'all' AND concept = ?",
    "terms alone": "SELECT source FROM meanings JOIN mentions ON head = key WHERE scope = 'all' AND concept = ?",
    "every paper with the name": (
        "SELECT source FROM phrases JOIN occurrences USING (phrase) "
        "WHERE scope = 'all' AND concept = ? AND name IS NOT NULL"
    ),
}


def paper_of(source):
    """As the labels name it."""
    return (source.metadata.arxiv_id or source.id).replace("/", "_")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help="one that holds the corpus's PDFs, and is built")
    parser.add_argument("--set", choices=["tune", "held-out"], default="held-out")
    parser.add_argument("--show", action="store_true", help="print each mistake")
    options = parser.parse_args()
    rows = [row for row in map(json.loads, LABELS.read_text().splitlines()) if row["set"] == options.set]
    true = {(row["concept"], paper) for row in rows for paper in row["uses"]}
    found = defaultdict(set)
    with reading(options.workspace.resolve()) as stores:
        for row in rows:
            concept = concept_meant_by(stores.catalog, name_key(row["concept"]))
            for way, sql in WAYS.items():
                sources = map(stores.library.source, stores.catalog.column(sql, concept))
                found[way] |= {(row["concept"], paper_of(source)) for source in sources}
    for way, pairs in found.items():
        right = len(pairs & true)
        print(f"{way}: recall {right} of {len(true)}, precision {right} of {len(pairs)}")
    if options.show:
        for pair in sorted(true ^ found["listed"]):
            print("missed" if pair in true else "wrong", *pair, [way for way in WAYS if pair in found[way]])


if __name__ == "__main__":
    main()
