"""Three wikis of the corpus's papers: which one does a question from outside go to?

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.wiki_routing DIR [tune]
"""

import json
import os
import sys
from collections import Counter
from pathlib import Path

from researchwiki import Workspace
from researchwiki.commands.wikis import route
from researchwiki.search.request import Request

WIKIS = {
    "retrieval": (
        "Retrieval-augmented generation",
        "2004.04906 2005.11401 2302.00083 2305.14283 2307.03172 2310.07713 2310.11511 2312.10997 2401.01313",
    ),
    "agents": (
        "Language-model agents and tool use",
        "2112.09332 2210.03629 2302.04761 2303.11366 2305.15334 2307.16789 2410.10762 2503.09572 2503.16416 "
        "2510.05592 2602.12670",
    ),
    "physics": (
        "Physics and mathematics",
        "1011.4246 1312.5661 1406.5955 1508.05632 2209.12695 2306.16634 math_0405482 math_9404236 quant-ph_9508027",
    ),
}


def make_wikis(top: Path) -> dict[str, Path]:
    pdfs = Path(os.environ["RESEARCHWIKI_CORPUS"], "pdfs")
    for name, (topic, papers) in WIKIS.items():
        if not (top / name).exists():
            workspace = Workspace.init(top / name)
            (top / name / "config" / "settings.yaml").write_text(f"topic: {topic}\n")
            workspace.ingest([next(pdfs.glob(f"{paper}v*.pdf")) for paper in papers.split()], writer="extractive")
    return {name: top / name for name in WIKIS}


def main() -> None:
    wikis, part = make_wikis(Path(sys.argv[1]).resolve()), "tune" if "tune" in sys.argv[2:] else "held-out"
    lines = (Path(__file__).parent / "data" / f"routing-{part}.jsonl").read_text(encoding="utf-8").splitlines()
    for lexical in (False, True):
        outcomes = Counter[str]()
        for case in map(json.loads, lines):
            found = route(Request(case["question"], lexical=lexical), among=wikis)
            outcome = "asked" if not found.is_clear else "right" if found.wikis[0].name == case["wiki"] else "wrong"
            outcomes[f"{'off topic, ' * (case['wiki'] == 'none')}{outcome}"] += 1
            if outcome != ("asked" if case["wiki"] == "none" else "right"):
                print(f"  {outcome}: {case['question']} ({case['wiki']}; first {found.wikis[0].name})")
        print("words alone" if lexical else "with embeddings", dict(outcomes))


if __name__ == "__main__":
    main()
