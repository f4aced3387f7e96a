"""The verdicts of `audit` on true and false sentences about real papers.

RESEARCHWIKI_CORPUS=... python -m benchmarks.audit DIR [--part tune|held-out] [--writer NAME] [--show]

DIR is a workspace, which is made from the corpus's PDFs if it is not there. With `--writer agent` the first run leaves
tasks and exits with 3. Answer them with `researchwiki -w DIR tasks`, and run it again for the scores.
"""

import argparse
import json
import os
import time
from collections import Counter
from pathlib import Path

from researchwiki import Workspace

DATA = Path(__file__).with_name("data")
VERDICTS = ("VALID", "ADJUST", "INVALID", "UNVERIFIABLE")


def workspace_with(root: Path, corpus: Path, papers: set[str]) -> Workspace:
    if (root / "index.yaml").exists():
        return Workspace.open(root)
    workspace = Workspace.init(root)
    newest = (max(corpus.glob(f"pdfs/{paper.replace('/', '_')}v*.pdf")) for paper in sorted(papers))
    workspace.ingest(list(newest), writer="extractive")
    return workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--part", choices=["tune", "held-out"], default="held-out")
    parser.add_argument("--writer", default="extractive")
    parser.add_argument("--show", action="store_true", help="print each verdict")
    options = parser.parse_args()
    if not (corpus := os.environ.get("RESEARCHWIKI_CORPUS")):
        parser.exit(message="Skipped: set RESEARCHWIKI_CORPUS to the folder that holds pdfs/.\n")
    labels = list(map(json.loads, (DATA / f"audit-{options.part}.jsonl").read_bytes().splitlines()))
    workspace = workspace_with(options.workspace, Path(corpus), {label["paper"] for label in labels})
    draft = workspace.root / f"{options.part}.md"
    draft.write_text("".join(f"{label['text']} [@{{{label['paper']}}}]\n\n" for label in labels), encoding="utf-8")
    started = time.process_time()
    report = workspace.audit(draft, writer=options.writer)
    seconds = time.process_time() - started
    if report.tasks:
        parser.exit(3, f"{len(report.tasks)} tasks wait: researchwiki -w {workspace.root} tasks list\n")
    counts, on_page = {True: Counter[str](), False: Counter[str]()}, 0
    for label, receipt in zip(labels, report.receipts, strict=True):
        counts[label["true"]][receipt.verdict] += 1
        on_page += any(item.page == label["page"] for item in receipt.evidence)
        if options.show:
            print(f"[{label['kind']}] {receipt.verdict} {label['text']} {receipt.reasons}")
    print(f"{'':<8}{'count':>6}" + "".join(f"{verdict:>14}" for verdict in VERDICTS))
    for is_true, count in counts.items():
        print(f"{is_true!s:<8}{count.total():>6}" + "".join(f"{count[verdict]:>14}" for verdict in VERDICTS))
    print(f"A passage from the labelled page is shown for {on_page} of {len(labels)}")
    print(f"{1000 * seconds / len(labels):.0f} ms of CPU a sentence")


if __name__ == "__main__":
    main()
