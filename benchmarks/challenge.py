"""Challenges labelled claims of real papers, and counts those for which the disputing paper is found.

python -m benchmarks.challenge DIR [--writer WRITER] [--split tune]

DIR is a workspace of the whole corpus. With `--writer agent`, run it again each time that the tasks are answered.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from researchwiki.commands.challenge.run_challenge import challenge
from researchwiki.reports import no_progress
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import reading

LABELS = Path(__file__).parent / "data" / "challenges.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--writer")
    parser.add_argument("--split", default="held-out")
    given, counts = parser.parse_args(), Counter()
    for label in map(json.loads, LABELS.read_text().splitlines()):
        if label["split"] != given.split:
            continue
        with reading(given.workspace) as stores:
            own, *disputing = (find_source(stores.library, paper) for paper in (label["paper"], *label["against"]))
        report = challenge(given.workspace, label["claim"], given.writer, None, False, no_progress)
        cited = {item.source for objection in report.against for item in objection.evidence}
        seen = {
            "claims": True,
            "waiting": report.tasks,
            "with an objection": cited,
            "with one from another paper": cited - {own},
            "with one from a labelled paper": cited & set(disputing),
        }
        counts.update(f"{'disputed' if disputing else 'undisputed'}: {name}" for name, found in seen.items() if found)
        counts.update({"objections shown": len(report.against), "objections withheld": report.withheld})
    print(json.dumps(dict(sorted(counts.items())), indent=1))


if __name__ == "__main__":
    main()
