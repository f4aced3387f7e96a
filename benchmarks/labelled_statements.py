"""Makes a workspace of twelve real papers, and in it a file of labelled statements for `eval statements`.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.labelled_statements DIR
Then: researchwiki -w DIR eval statements DIR/statements.jsonl --writer WRITER
"""

import json
import os
import sys
from itertools import groupby
from pathlib import Path

from benchmarks.pointers import resolve
from researchwiki import Workspace
from researchwiki.commands.eval.source_text import read_paper
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import reading

LABELS = Path(__file__).parent / "data" / "statements.jsonl"


def main() -> None:
    labels = [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    workspace = Workspace.init(sys.argv[1])
    pdfs = {Path(os.environ["RESEARCHWIKI_CORPUS"], "pdfs", label["file"]) for label in labels}
    workspace.ingest(sorted(pdfs), writer="extractive")
    lines = []
    with reading(workspace.root) as stores:
        for file, own in groupby(labels, key=lambda label: label["file"]):
            paper = read_paper(stores, find_source(stores.library, file.partition("v")[0]))
            for label in own:
                found = [resolve(pointer, paper) for pointer in label.pop("cites")]
                if all(found):
                    lines.append(label | {"source": paper.id, "quotes": [p.text for group in found for p in group]})
    path = workspace.root / "statements.jsonl"
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    print(f"{path} has {len(lines)} of {len(labels)} statements. The parser gives no evidence for any others.")


if __name__ == "__main__":
    main()
