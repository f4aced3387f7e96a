"""Asks for the hypotheses of every concept, and looks each hop's evidence up in the vault.

python -m benchmarks.hypotheses DIR
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from researchwiki.commands.concept.decide import list_concepts
from researchwiki.commands.hypotheses import hypotheses
from researchwiki.commands.linked import linked
from researchwiki.reports import FoundPassage
from researchwiki.store.library import Library


def resolves(library: Library, source_id: str, passage: FoundPassage) -> bool:
    """The note has the block's id, and the parse has the quote in that block."""
    note, _, block = passage.link.partition("#^")
    source = library.source(source_id)
    document = library.document(source, source.snapshot_of(library.record(source_id).provenance.text_sha256))
    is_quoted = any(each.id == block and passage.text in each.text for each in document.blocks)
    return is_quoted and f"^{block}\n" in (library.layout.vault / note).read_text() + "\n"


def files(root: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in root.rglob("*") if path.is_file()}


def main() -> None:
    root, counts, quoted, seconds = Path(sys.argv[1]), Counter(), set(), []
    concepts = list_concepts(root).concepts
    before = files(root)
    for concept in concepts:
        started = time.process_time()
        report = hypotheses(root, concept.name, None, 3, 5)
        seconds.append(time.process_time() - started)
        counts.update(concepts=1, with_a_chain=bool(report.hypotheses), blocked=len(report.blocked))
        for chain in report.hypotheses:
            counts.update(chains=1, hops=len(chain.hops))
            quoted |= {(hop.source, passage) for hop in chain.hops for passage in hop.evidence}
    with linked(root) as stores:
        resolved = sum(resolves(stores.library, *each) for each in quoted)
    found = {"quotes": len(quoted), "resolved": resolved, "files changed": len(before.items() ^ files(root).items())}
    print(json.dumps({**counts, **found, "median CPU seconds": round(median(seconds), 2)}, indent=1))


if __name__ == "__main__":
    main()
