"""Scores a workspace's results pages by model-made labels, and counts what it asks of the reader.

Run: python -m benchmarks.result_pages WORKSPACE [--show]
The labels are of a wiki of the corpus's PDFs. Another writer chooses other rows, which then count as unlabelled.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from researchwiki import Workspace

LABELS = Path(__file__).parent / "data/result-pages.jsonl"


def row_key(comparison: str, row: dict[str, Any]) -> str:
    return " | ".join([comparison, row["source"], row["method"], row["setting"], row["value"]])


def table_key(comparison: str, table: dict[str, Any]) -> str:
    return " | ".join([comparison, *sorted(f"{row['method']} {row['value']}" for row in table["rows"])])


def _shown(root: Path, dataset: str) -> Iterator[tuple[str, str]]:
    for path in sorted(root.glob(f"export/comparisons/{dataset}-*.json")):
        found = json.loads(path.read_bytes())
        for table in found["tables"]:
            yield from (("rows", row_key(found["id"], row)) for row in table["rows"])
            if table["ranked"]:
                yield "ranked tables", table_key(found["id"], table)


if __name__ == "__main__":
    root = Path(sys.argv[1])
    labels = [json.loads(line) for line in LABELS.read_text().splitlines()]
    verdicts = {label["key"]: "right" if label["right"] else "wrong" for label in labels}
    for dataset in dict.fromkeys(label["dataset"] for label in labels):
        outcomes = [(kind, verdicts.get(key, "unlabelled"), key) for kind, key in _shown(root, dataset)]
        counts = Counter(f"{kind} {verdict}" for kind, verdict, _ in outcomes)
        print(f"{dataset}: {', '.join(f'{n} {what}' for what, n in sorted(counts.items())) or 'no page'}")
        for _, verdict, key in outcomes if "--show" in sys.argv else ():
            if verdict != "right":
                print(f"  {verdict}: {key}")
    index, review = json.loads((root / "export/index.json").read_bytes()), Workspace.open(root).review()
    print(f"{len(index['sources'])} sources, {len(index['conflicts'])} conflicts, {review.total} items in review")
    print(f"{review.optional} more with --all")
