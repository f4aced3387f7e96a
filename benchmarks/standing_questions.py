"""Saves questions at 40 real papers, adds the 12 newest, and sets the digest's lines beside the labels.

RESEARCHWIKI_CORPUS=... python -m benchmarks.standing_questions DIR [--writer WRITER]

DIR is a workspace of the whole corpus, and is changed. With `--writer agent`, run it again each time that the tasks are
answered. A label says whether a reader of the 12 full texts would change the answer that was saved.
"""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path

from researchwiki import Workspace
from researchwiki.store.standing_questions import load_questions
from researchwiki.store.stores import reading

LABELS = Path(__file__).parent / "data" / "standing-questions.jsonl"
LATER = (
    *("2310.11511", "2312.10997", "2401.01313", "2409.14202", "2410.10762", "2501.10120"),
    *("2503.09572", "2503.16416", "2510.05592", "2601.14658", "2602.12670", "2603.01875"),
)


def saved_questions(workspace: Workspace) -> dict:
    with reading(workspace.root) as stores:
        return {question.text: question for question in load_questions(stores.layout)}


def advance(workspace: Workspace, questions: list[str], writer: str) -> list:
    """As far as it can get. Returns the tasks that wait."""
    if unsaved := [text for text in questions if text not in saved_questions(workspace)]:
        workspace.remove(LATER)
        if tasks := [task for text in unsaved for task in workspace.query(text, save=True, writer=writer).tasks]:
            return tasks
    pdfs = Path(os.environ["RESEARCHWIKI_CORPUS"], "pdfs")
    return workspace.ingest([max(pdfs.glob(f"{paper}v*.pdf")) for paper in LATER], writer=writer).tasks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--writer", default="agent")
    parser.add_argument("--labels", type=Path, default=LABELS)
    arguments = parser.parse_args()
    labels = [json.loads(line) for line in arguments.labels.read_text(encoding="utf-8").splitlines()]
    workspace = Workspace.open(arguments.folder)
    if tasks := advance(workspace, [label["question"] for label in labels], arguments.writer):
        print(f"Tasks that wait: {dict(Counter(task.kind for task in tasks))}")
        return 3
    digest = max((workspace.root / "vault/wiki/daily").glob("*.md")).read_text(encoding="utf-8")
    saved, outcomes = saved_questions(workspace), Counter[str]()
    for label in labels:
        question = saved[label["question"]]
        is_told = f"**Your question** [[{question.id}|" in digest
        outcome = f"{'changed' if label['changed'] else 'the same'}, {'told' if is_told else 'not told'}"
        outcomes[outcome] += 1
        print(f"{outcome:20} {question.behind} behind  {question.text}")
    print(dict(outcomes))
    return 0


if __name__ == "__main__":
    sys.exit(main())
