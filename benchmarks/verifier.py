"""How often the verifier passes true statements and rejects false ones, beside a fuzzy match on the same statements.

RESEARCHWIKI_CORPUS=... python -m benchmarks.verifier [--seed N] [--show]
"""

import argparse
import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from benchmarks.verifier_mutations import DECIMAL, MUTATIONS, NAME, NUMBER, Material
from benchmarks.verifier_pointers import resolve
from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.text.passages import passages
from researchwiki.verify.verifier import Verifier

PARAPHRASES = sorted((Path(__file__).parent / "data").glob("paraphrases*.jsonl"))
SENTENCES_PER_PAPER = 30
MUTANTS_PER_PARAPHRASE = 3
FUZZY_THRESHOLD = 0.95


class Tally:
    """Counts right verdicts by kind of statement."""

    def __init__(self, *, show: bool) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.seconds = 0.0
        self._show = show

    def judge(self, kind: str, text: str, cited: Sequence[Passage], verifier: Verifier, *, true: bool) -> bool:
        evidence = [Evidence.of(passage) for passage in cited]
        started = time.process_time()
        verdict = verifier.check(text, evidence)
        self.seconds += time.process_time() - started
        fuzzy = any(_is_close(text, item.quote) for item in evidence)
        self.counts[kind].update(all=1, verifier=verdict.passed == true, fuzzy=fuzzy == true)
        if self._show and verdict.passed != true:
            print(f"[{kind}] {text}\n    {[item.quote for item in evidence]} {verdict.reasons}")
        return verdict.passed

    def report(self) -> None:
        print(f"{'Right verdicts on':<48}{'count':>7}{'verifier':>10}{'fuzzy':>8}")
        for kind, count in sorted(self.counts.items()):
            print(f"{kind:<48}{count['all']:>7}{count['verifier'] / count['all']:>10.1%}", end="")
            print(f"{count['fuzzy'] / count['all']:>8.1%}")
        print(f"{1000 * self.seconds / sum(count['all'] for count in self.counts.values()):.1f} ms of CPU a check")


def _is_close(text: str, quote: str) -> bool:
    matcher = SequenceMatcher(None, text.split(), quote.split())
    return matcher.ratio() >= FUZZY_THRESHOLD


def sentences(paper: Paper, random: Random) -> list[Passage]:
    """Whole sentences of the body, half of them with a measured value."""
    whole = [
        passage
        for passage in paper.passages
        if passage.block.kind == "paragraph" and 60 < len(passage.text) < 400 and passage.text.endswith(".")
    ]
    random.shuffle(whole)
    measured = [passage for passage in whole if DECIMAL.search(passage.text)][: SENTENCES_PER_PAPER // 2]
    return [*measured, *(passage for passage in whole if not DECIMAL.search(passage.text))][:SENTENCES_PER_PAPER]


def mutants(
    text: str, cited: Sequence[Passage], paper_text: str, random: Random, tries: int
) -> Iterator[tuple[str, str]]:
    numbers, names = NUMBER.findall(paper_text), NAME.findall(paper_text)
    random.shuffle(numbers)
    random.shuffle(names)
    material = Material(random, " ".join(passage.text for passage in cited), numbers, names)
    for mutation in MUTATIONS:
        for mutant in filter(None, dict.fromkeys(mutation(text, material) for _ in range(tries))):
            yield mutation.__name__.replace("_", " "), mutant


def measure(paper: Paper, tally: Tally, random: Random) -> None:
    verifier = Verifier.for_paper(paper)
    paper_text = " ".join(passage.text for passage in paper.passages if not passage.cells)[:30_000]
    for passage in sentences(paper, random):
        tally.judge("true: verbatim", passage.text, [passage], verifier, true=True)
        # With no full stop it is not equal to its quote, so every rule runs.
        tally.judge("true: verbatim, through the rules", passage.text[:-1], [passage], verifier, true=True)
        for kind, mutant in mutants(passage.text, [passage], paper_text, random, 1):
            tally.judge(f"false sentence: {kind}", mutant, [passage], verifier, true=False)
    for path in PARAPHRASES:
        for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if entry["file"] != f"{paper.id}.pdf":
                continue
            found = [resolve(pointer, paper) for pointer in entry["cites"]]
            cited = [passage for group in found for passage in group]
            if not all(found) or (entry["table"] and not all(passage.cells for passage in cited)):
                print(f"Left out, as the parser does not give its evidence: {entry['text']}")
            elif tally.judge(f"true: {path.stem}", entry["text"], cited, verifier, true=True):
                for kind, mutant in mutants(entry["text"], cited, paper_text, random, MUTANTS_PER_PARAPHRASE):
                    tally.judge(f"false paraphrase: {kind}", mutant, cited, verifier, true=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    if not (corpus := os.environ.get("RESEARCHWIKI_CORPUS")):
        parser.exit(message="Skipped: set RESEARCHWIKI_CORPUS to the folder that holds pdfs/.\n")
    tally, random = Tally(show=options.show), Random(options.seed)
    for path in sorted(Path(corpus, "pdfs").glob("*.pdf")):
        document = read_pdf(path.read_bytes(), max_pages=500)
        measure(Paper(path.stem, document.metadata.title, document, passages(document)), tally, random)
    tally.report()


if __name__ == "__main__":
    main()
