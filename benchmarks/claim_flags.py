"""Hedges kept as qualifiers, and null results recognised, on model-labelled sentences of SciFact's abstracts.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.claim_flags [--show]
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.public_data import json_lines
from researchwiki.verify.flags import is_null_result, qualifiers_in

if __name__ == "__main__":
    abstracts = {row["doc_id"]: row["abstract"] for row in json_lines("scifact/sentences.jsonl.gz")}
    outcomes = defaultdict(list)
    for label in map(json.loads, (Path(__file__).parent / "data/claim-flags.jsonl").read_text().splitlines()):
        text = abstracts[label["doc_id"]][label["sentence"]]
        if "hedge" in label:
            kind, is_right = "Hedges kept", any(label["hedge"] in found for found in qualifiers_in(text))
        else:
            kind = "Null results recognised" if label["null_result"] else "Look-alikes left unflagged"
            is_right = is_null_result(text) == label["null_result"]
        outcomes[kind].append(is_right)
        if "--show" in sys.argv and not is_right:
            print(f"{kind}, wrong: {text.strip()}")
    for kind, results in outcomes.items():
        print(f"{kind}: {sum(results)} of {len(results)}")
