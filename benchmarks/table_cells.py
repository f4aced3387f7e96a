"""Fills a table of 15 real papers and 5 columns, and sets its cells beside the labelled answers for a judge.

RESEARCHWIKI_CORPUS=... python -m benchmarks.table_cells DIR [--writer WRITER] [--verdicts FILE]

With `--writer agent`, run it again each time that the tasks are answered. It ends by writing DIR/cells.jsonl. The judge
gives each of those lines a line of `paper`, `column`, `right` and `invented`, which `--verdicts` sums up.
"""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path

from researchwiki import Workspace
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import reading

LABELS = Path(__file__).parent / "data" / "table-cells.jsonl"


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def fill(folder: Path, writer: str, labels: list[dict]) -> int:
    papers, columns = (list(dict.fromkeys(label[key] for label in labels)) for key in ("paper", "column"))
    workspace = Workspace.init(folder)
    if not workspace.tables():
        pdfs = Path(os.environ["RESEARCHWIKI_CORPUS"], "pdfs")
        workspace.ingest([max(pdfs.glob(f"{paper}v*.pdf")) for paper in papers], writer="extractive")
    report = workspace.table("Benchmark", columns, source=papers, writer=writer)
    if report.exit_code:
        print(*(f"{each.source}: {each.message}" for each in report.problems), sep="\n")
        print(f"Tasks that wait: {dict(Counter(task.kind for task in report.tasks))}")
        return report.exit_code
    rows, lines = {row.id: row for row in report.rows}, []
    with reading(workspace.root) as stores:
        for label in labels:
            cell = rows[find_source(stores.library, label["paper"])].cells[columns.index(label["column"])]
            quotes = ["\n".join(filter(None, (" | ".join(item.header), item.quote))) for item in cell.evidence]
            ours = {"status": cell.status, "cell": cell.text, "quotes": quotes}
            lines.append({"paper": label["paper"], "column": label["column"], "expected": label["answer"]} | ours)
    path = workspace.root / "cells.jsonl"
    path.write_text("".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines), encoding="utf-8")
    print(f"{path} has {len(lines)} cells: {dict(Counter(line['status'] for line in lines))}")
    return 0


def score(folder: Path, verdicts: Path) -> int:
    """A cell that was held back is not right, whatever the judge says."""
    judged = {(line["paper"], line["column"]): line for line in read_lines(verdicts)}
    cells = [(cell, judged[cell["paper"], cell["column"]]) for cell in read_lines(folder / "cells.jsonl")]
    right = [cell["column"] for cell, verdict in cells if verdict["right"] and cell["status"] != "held_back"]
    print(f"Right: {len(right)} of {len(cells)} ({len(right) / len(cells):.0%}). By column: {dict(Counter(right))}")
    print(f"Invented: {sum(verdict['invented'] for _, verdict in cells)}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--writer", default="agent")
    parser.add_argument("--verdicts", type=Path)
    asked = parser.parse_args()
    return (
        score(asked.folder, asked.verdicts) if asked.verdicts else fill(asked.folder, asked.writer, read_lines(LABELS))
    )


if __name__ == "__main__":
    sys.exit(main())
