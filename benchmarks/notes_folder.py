"""What a note costs in a small folder and in a large one, and in a folder that was ingested before.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.notes_folder [SIZE...]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.public_data import write_scifact
from researchwiki import Workspace


def main() -> None:
    for size in map(int, sys.argv[1:] or (250, 2000)):
        with tempfile.TemporaryDirectory() as name:
            top = Path(name)
            os.environ["RESEARCHWIKI_CACHE"] = str(top / "cache")
            write_scifact(top / "notes", size)
            workspace = Workspace.init(top / "workspace")
            for run in ("first", "again"):
                started = time.process_time()
                report = workspace.ingest([str(top / "notes")], writer="extractive")
                each = 1000 * (time.process_time() - started) / size
                print(f"{size} notes, {run}: {len(report.added)} added, {each:.1f} CPU ms a note", flush=True)


if __name__ == "__main__":
    main()
