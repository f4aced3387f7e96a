"""What each command costs at 100, 1,000 and 10,000 sources. The smallest vault is the baseline of the others.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.scale [SIZE...] [--keep DIR] [--stand-ins] [--no-pdfs]

Embeddings are on, so the default model must have been downloaded. With `--keep`, vaults are left in DIR.
A vault that is there already is copied and used, and its first ingest is not timed. With `--stand-ins`, the sources
that a vault starts with all get one vector, which spares embedding them. Those added after that are still embedded.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.processes import measure, researchwiki
from benchmarks.vaults import A_DAY, SETTINGS, listing
from researchwiki.search.embedding.model_files import is_at_hand
from researchwiki.settings.load import load_settings
from researchwiki.store.layout import workspace_cache

REPEATS = 3  # of the quick commands; the best counts
# As an ingest does at its end.
EMBED = """
import pathlib, sys
from researchwiki.search.embedding.embedder import Embedder
from researchwiki.search.embedding.new_sources import embed_sources
if sys.argv[2] == "True":
    Embedder.embed = lambda self, texts: self.embed_once("")[None].repeat(len(texts), axis=0)
embed_sources(pathlib.Path(sys.argv[1]), lambda *_: None)
"""


def checked(cost):
    if cost.exit_code:
        raise SystemExit(cost.output[-2000:])
    return cost


def best(run, *arguments):
    return min((checked(run(*arguments)) for _ in range(REPEATS)), key=lambda cost: cost.cpu)


def short_notes(folder):
    folder.mkdir(exist_ok=True)
    for number, row in enumerate(listing()[-A_DAY:]):
        (folder / f"{number}.md").write_text(f"# {' '.join(row['title'].split())}\n\n{row['abstract']}\n")
    return folder


def costs_at(size, scratch, options):
    keep = options.keep
    os.environ["RESEARCHWIKI_CACHE"] = str(scratch / f"cache-{size}")  # or one size would find another's vectors
    root, kept = scratch / str(size), keep and keep / str(size)
    if kept and kept.exists():
        shutil.copytree(kept, root)
    else:
        yield "first ingest", checked(measure("-m", "benchmarks.vaults", size, root))
        if kept:
            shutil.copytree(root, kept)
    (root / "config" / "settings.yaml").write_text(SETTINGS)
    shutil.rmtree(root / "vault" / "wiki")
    shutil.rmtree(workspace_cache(root), ignore_errors=True)
    yield "full rebuild", checked(researchwiki(root, "build"))
    name = "stand-in vectors" if options.stand_ins else "embed every source"
    yield name, checked(measure("-c", EMBED, root, options.stand_ins))
    yield "build, nothing changed", best(researchwiki, root, "build")
    yield "status", best(researchwiki, root, "status")
    yield "lexical query", best(researchwiki, root, "query", "--lexical", "memory for tool-using agents")
    yield "hybrid query", best(researchwiki, root, "query", "memory for tool-using agents")
    yield "doctor --full", checked(researchwiki(root, "doctor", "--full"))
    yield "add 25 notes", checked(researchwiki(root, "ingest", short_notes(scratch / "notes")))
    yield "doctor, after those", checked(researchwiki(root, "doctor"))
    if not options.no_pdfs:
        pdfs = sorted(Path(os.environ["RESEARCHWIKI_CORPUS"], "pdfs").glob("*.pdf"))[:A_DAY]
        yield "add 25 PDFs", checked(researchwiki(root, "ingest", *pdfs))
    pages = [root / "vault" / "index.md", *(path for path in root.glob("vault/wiki/**/*") if path.is_file())]
    largest = max(pages, key=lambda path: path.stat().st_size)
    print(f"{size}: {len(pages)} pages; the largest is {largest.name}, {largest.stat().st_size / 1000:.0f} kB")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000, 10000])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--stand-ins", action="store_true")
    parser.add_argument("--no-pdfs", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        search = load_settings(Path(scratch)).search  # the defaults
        if not is_at_hand(search.embedding_model, search.embedding_file):
            raise SystemExit(f"Run: hf download {search.embedding_model} {search.embedding_file} tokenizer.json")
        os.environ["RESEARCHWIKI_OFFLINE"] = "1"
        os.environ.pop("ANTHROPIC_API_KEY", None)
        for size in options.sizes:
            for name, cost in costs_at(size, Path(scratch).resolve(), options):
                figures = f"{cost.cpu:7.2f} s CPU {cost.wall:7.2f} s wall {cost.megabytes:5.0f} MB"
                print(f"{size:>6} {name:<24}{figures}", flush=True)
    helping, bare = best(measure, "-m", "researchwiki", "--help"), best(measure, "-c", "import click")
    print(f"--help takes {helping.wall:.3f} s, {helping.wall / bare.wall:.1f} times `import click`")


if __name__ == "__main__":
    main()
