"""How often `query` finds a fact, declines a false premise and lists the right papers, on the corpus's PDFs.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.answers [--keep DIR] [--half tune] [--reranker FOLDER]

With `--writer`, a model answers. With `--writer agent` and `--keep`, answer the tasks of the workspace DIR/pdfs and
run again until none waits. Then DIR/answers-HALF.jsonl has each question, its truth and our answer, for a judge.
"""

import argparse
import json
import logging
import sys
import unicodedata
from collections import defaultdict
from pathlib import Path
from statistics import mean

import yaml

from benchmarks.public_data import ingested, scratch_folder, use_reranker

DATA = Path(__file__).parent / "data"


def labels(kind, half):
    return list(map(json.loads, (DATA / f"{kind}-{half}.jsonl").read_text(encoding="utf-8").splitlines()))


def holds(text, facts):
    def normal(raw):
        return " ".join(unicodedata.normalize("NFKC", raw).split())

    return all(any(normal(spelling) in normal(text or "") for spelling in fact.split(" || ")) for fact in facts)


def arxiv_ids(workspace):
    entries = yaml.safe_load((workspace.root / "index.yaml").read_bytes())["sources"]
    return {entry["id"]: entry.get("arxiv_id") for entry in entries}


def score_facts(name, asked, ids):
    hits = defaultdict(list)
    for label, found in asked:
        passages = [passage.text for result in found.results for passage in result.passages]
        hits["its paper is first"].append(bool(found.results) and ids[found.results[0].id] == label["paper"])
        hits["the fact is in the answer"].append(holds(found.answer, label["facts"]))
        hits["in one of the first three passages"].append(any(holds(text, label["facts"]) for text in passages[:3]))
        hits["no answer"].append(found.answer is None)
    shares = "; ".join(f"{measure}: {sum(each)} ({mean(each):.0%})" for measure, each in hits.items())
    print(f"{len(asked)} questions, {name}. {shares}", flush=True)


def score_lists(name, asked, ids):
    right = listed = wanted = 0
    for label, found in asked:
        papers = {ids.get(result.id) for result in found.results} - {*label["unclear"]}
        right, listed = right + len(papers & {*label["papers"]}), listed + len(papers)
        wanted += len(label["papers"])
    recall, precision = f"{right} of {wanted} ({right / wanted:.0%})", f"{right} of {listed} ({right / listed:.0%})"
    print(f"{len(asked)} lists, {name}. Recall: {recall}; precision: {precision}", flush=True)


def write_for_a_judge(path, asked):
    rows = [
        {"kind": kind, "question": label["question"], "truth": label[truth], "answer": found.answer}
        | {"premise_called_false": found.false_premise}
        for kind, truth in (("questions", "answer"), ("premises", "truth"))
        for label, found in asked[kind]
    ]
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    print(f"For a judge: {path}")


def measure(workspace, name, half, **options):
    asked = {
        kind: [(label, workspace.query(label["question"], **options)) for label in labels(kind, half)]
        for kind in ("questions", "premises", "lists")
    }
    if waiting := {task.id for pairs in asked.values() for _, found in pairs for task in found.tasks}:
        print(f"{len(waiting)} tasks wait in {workspace.root}. Answer them, and run this again.")
        sys.exit(3)
    ids = arxiv_ids(workspace)
    score_facts(name, asked["questions"], ids)
    declined = sum(found.answer is None or found.false_premise for _, found in asked["premises"])
    print(f"{len(asked['premises'])} false premises, {name}. Declined or called false: {declined}")
    score_lists(name, asked["lists"], ids)
    return asked


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--half", choices=("tune", "held-out"), default="held-out")
    parser.add_argument("--writer")
    arguments = parser.parse_known_args()[0]
    logging.getLogger("researchwiki").setLevel(logging.ERROR)
    with scratch_folder() as top:
        pdfs = ingested(top, "pdfs")
        if arguments.writer:
            use_reranker(pdfs)
            answers = measure(pdfs, arguments.writer, arguments.half, writer=arguments.writer)
            write_for_a_judge(top / f"answers-{arguments.half}.jsonl", answers)
        else:
            use_reranker(pdfs, wanted=False)
            measure(pdfs, "lexical", arguments.half, writer="extractive", lexical=True)
            measure(pdfs, "hybrid", arguments.half, writer="extractive")
            use_reranker(pdfs)
            measure(pdfs, "reranked", arguments.half, writer="extractive")
