"""The verdicts of `audit` with no model, beside a baseline that passes a sentence if one passage has most of its words.

RESEARCHWIKI_CORPUS=... python -m benchmarks.audit scifact|papers [--part tuning|held-out] [--show]
"""

import argparse
import gzip
import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.codes_half import PARAPHRASES, mutants, sentences
from benchmarks.pointers import resolve
from researchwiki.domain.document import Block, Document
from researchwiki.domain.draft import Paper
from researchwiki.hashing import digest
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.text.passages import passages
from researchwiki.text.words import content_words
from researchwiki.verify.support.finder import SupportFinder

PARTS = ("tuning", "held-out")
STANDINGS = ("VALID", "ADJUST", "INVALID", "UNVERIFIABLE")
BASELINE_SHARE = 0.7


class Trial(NamedTuple):
    kind: str
    statement: str
    finder: SupportFinder
    labelled: tuple[str, ...] = ()  # the sentences that are its evidence


def part_of(paper_id: object) -> str:
    """By paper, since a contradicted claim is often a supported one turned round."""
    return PARTS[int(digest(str(paper_id)), 16) % 4 == 3]


def scifact(corpus: Path, parts: tuple[str, ...]) -> Iterator[Trial]:
    """Each training claim against each abstract that it cites, cut into sentences by our own splitter."""
    with gzip.open(corpus / "scifact/sentences.jsonl.gz") as file:
        abstracts = {str(row["doc_id"]): row for row in map(json.loads, file)}
    for claim in map(json.loads, (corpus / "scifact/claims-train.jsonl").read_bytes().splitlines()):
        for name in dict.fromkeys([*claim["evidence"], *map(str, claim["cited_doc_ids"])]):
            if part_of(name) not in parts:
                continue
            lines = [" ".join(line.split()) for line in abstracts[name]["abstract"]]
            document = Document.assemble([Block(kind="paragraph", text=" ".join(lines))], original=b"", parser="")
            finder = SupportFinder(Paper(name, abstracts[name]["title"], document, passages(document)))
            labels = claim["evidence"].get(name, [])
            labelled = tuple(lines[number] for label in labels for number in label["sentences"])
            yield Trial(labels[0]["label"].lower() if labels else "no evidence", claim["claim"], finder, labelled)


def papers(corpus: Path, parts: tuple[str, ...]) -> Iterator[Trial]:
    """True and false statements, whose evidence must here be found in the whole paper."""
    paraphrases = [json.loads(line) for path in PARAPHRASES for line in path.read_bytes().splitlines()]
    for path in sorted(corpus.glob("pdfs/*.pdf")):
        if part_of(path.stem) not in parts:
            continue
        document, random = read_pdf(path.read_bytes(), max_pages=500), Random(path.stem)
        paper = Paper(path.stem, document.metadata.title, document, passages(document))
        finder, text = SupportFinder(paper), " ".join(p.text for p in paper.passages if not p.cells)[:30_000]
        true = [("sentence", passage.text, [passage]) for passage in sentences(paper, random)[::5]]
        for entry in paraphrases:
            if entry["file"] == path.name:
                true.append(("paraphrase", entry["text"], [p for at in entry["cites"] for p in resolve(at, paper)]))
            elif random.random() < 0.05:
                yield Trial("about another paper", entry["text"], finder)
        for kind, statement, cited in true:
            yield Trial(f"true {kind}", statement, finder, tuple(passage.text for passage in cited))
            for change, mutant in mutants(statement, cited, text, random, 1):
                yield Trial(f"false: {change}", mutant, finder)


def passes_baseline(trial: Trial) -> bool:
    said = set(content_words(trial.statement))
    held = (said.intersection(content_words(passage.text)) for passage in trial.finder.nearest(trial.statement, 10))
    return max(map(len, held), default=0) >= BASELINE_SHARE * len(said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=["scifact", "papers"])
    parser.add_argument("--part", choices=PARTS, help="default: both")
    parser.add_argument("--show", action="store_true", help="print each verdict")
    options = parser.parse_args()
    if not (corpus := os.environ.get("RESEARCHWIKI_CORPUS")):
        parser.exit(message="Skipped: set RESEARCHWIKI_CORPUS to the folder that holds scifact/ and pdfs/.\n")
    trials = {"scifact": scifact, "papers": papers}[options.data]
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    shown, seconds = [], 0.0
    for trial in trials(Path(corpus), (options.part,) if options.part else PARTS):
        started = time.process_time()
        support = trial.finder.find(trial.statement)
        seconds += time.process_time() - started
        quotes = [evidence.quote for evidence in support.evidence]
        counts[trial.kind].update({"all": 1, support.standing: 1, "baseline": passes_baseline(trial)})
        if trial.labelled:
            shown.append(any(quote in line or line in quote for quote in quotes for line in trial.labelled))
        if options.show:
            print(f"[{trial.kind}]", support.standing, trial.statement, support.reasons, quotes[:1])
    print(f"{'':<30}{'count':>6}" + "".join(f"{name:>14}" for name in (*STANDINGS, "baseline")))
    for kind, count in sorted(counts.items()):
        shares = "".join(f"{count[name] / count['all']:>14.1%}" for name in (*STANDINGS, "baseline"))
        print(f"{kind:<30}{count['all']:>6}{shares}")
    print(f"Labelled evidence is among the passages shown for {sum(shown) / len(shown):.1%} of {len(shown)}")
    print(f"{1000 * seconds / sum(count['all'] for count in counts.values()):.0f} ms of CPU a statement")


if __name__ == "__main__":
    main()
