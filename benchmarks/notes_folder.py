"""What a note costs in a small folder and in a large one, and in a folder that was ingested before.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.notes_folder [SIZE...]
"""

import gzip
import json
import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from researchwiki import Workspace


def write_notes(folder: Path, size: int) -> None:
    folder.mkdir()
    with gzip.open(Path(os.environ["RESEARCHWIKI_CORPUS"], "scifact", "corpus.jsonl.gz"), "rt") as lines:
        for abstract in map(json.loads, islice(lines, size)):
            (folder / f"{abstract['_id']}.md").write_text(f"# {abstract['title']}\n\n{abstract['text']}\n")


def main() -> None:
    for size in map(int, sys.argv[1:] or (250, 2000)):
        with tempfile.TemporaryDirectory() as name:
            top = Path(name)
            os.environ["RESEARCHWIKI_CACHE"] = str(top / "cache")
            write_notes(top / "notes", size)
            workspace = Workspace.init(top / "workspace")
            for run in ("first", "again"):
                started = time.process_time()
                report = workspace.ingest([str(top / "notes")], writer="extractive")
                each = 1000 * (time.process_time() - started) / size
                print(f"{size} notes, {run}: {len(report.added)} added, {each:.1f} CPU ms a note", flush=True)


if __name__ == "__main__":
    main()
