"""How often code's half passes true statements and refuses invented numbers and names, beside the word rules.

RESEARCHWIKI_CORPUS=... python -m benchmarks.codes_half [--seed N] [--show]
"""

import argparse
import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.mutations import DECIMAL, INVENTIONS, MUTATIONS, NAME, NUMBER, Material
from benchmarks.pointers import resolve
from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.text.passages import passages
from researchwiki.verify.codes_half import objections
from researchwiki.verify.name_check import Wording
from researchwiki.verify.verifier import Verifier

PARAPHRASES = sorted((Path(__file__).parent / "data").glob("paraphrases*.jsonl"))
SENTENCES_PER_PAPER = 30
MUTANTS_PER_PARAPHRASE = 3


class Tally:
    """Counts right verdicts by kind of statement."""

    def __init__(self, *, show: bool) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.seconds = 0.0
        self._show = show

    def judge(
        self, kind: str, text: str, cited: Sequence[Passage], checks: tuple[Wording, Verifier], *, true: bool
    ) -> bool:
        evidence = [Evidence.of(passage) for passage in cited]
        started = time.process_time()
        found = objections(text, evidence, checks[0])
        self.seconds += time.process_time() - started
        self.counts[kind].update(all=1, code=(not found) == true, rules=checks[1].check(text, evidence).passed == true)
        if self._show and (not found) != true:
            print(f"[{kind}] {text}\n    {[item.quote for item in evidence]} {found}")
        return not found

    def report(self) -> None:
        print(f"{'Right verdicts on':<48}{'count':>7}{'code':>10}{'rules':>8}")
        for kind, count in sorted(self.counts.items()):
            print(
                f"{kind:<48}{count['all']:>7}{count['code'] / count['all']:>10.1%}{count['rules'] / count['all']:>8.1%}"
            )
        print(f"{1000 * self.seconds / sum(count['all'] for count in self.counts.values()):.1f} ms of CPU a check")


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
    text: str, cited: Sequence[Passage], paper_text: str, random: Random, tries: int, mutations: Sequence = MUTATIONS
) -> Iterator[tuple[str, str]]:
    numbers, names = NUMBER.findall(paper_text), NAME.findall(paper_text)
    random.shuffle(numbers)
    random.shuffle(names)
    material = Material(random, " ".join(passage.text for passage in cited), numbers, names)
    for mutation in mutations:
        for mutant in filter(None, dict.fromkeys(mutation(text, material) for _ in range(tries))):
            yield mutation.__name__.replace("_", " "), mutant


def measure(paper: Paper, tally: Tally, random: Random) -> None:
    checks = (Wording.of(paper), Verifier.for_paper(paper))
    paper_text = " ".join(passage.text for passage in paper.passages if not passage.cells)[:30_000]
    for passage in sentences(paper, random):
        # With no full stop it is not equal to its quote, so every check runs.
        tally.judge("true: sentences", passage.text[:-1], [passage], checks, true=True)
        for kind, mutant in mutants(passage.text, [passage], paper_text, random, 1, INVENTIONS):
            tally.judge(f"false sentence: {kind}", mutant, [passage], checks, true=False)
    for path in PARAPHRASES:
        for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if entry["file"] != f"{paper.id}.pdf":
                continue
            found = [resolve(pointer, paper) for pointer in entry["cites"]]
            cited = [passage for group in found for passage in group]
            if not all(found) or (entry["table"] and not all(passage.cells for passage in cited)):
                print(f"Left out, as the parser does not give its evidence: {entry['text']}")
            elif tally.judge(f"true: {path.stem}", entry["text"], cited, checks, true=True):
                for kind, mutant in mutants(
                    entry["text"], cited, paper_text, random, MUTANTS_PER_PARAPHRASE, INVENTIONS
                ):
                    tally.judge(f"false paraphrase: {kind}", mutant, cited, checks, true=False)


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
