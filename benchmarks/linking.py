"""Linking on the corpus, beside a plain title search, and the cost of one more paper in a large invented wiki.

python -m benchmarks.linking [--workspace DIR] [--show] [--scale N]
"""

import argparse
import json
import os
import random
import re
import shutil
import tempfile
import time
from pathlib import Path

from researchwiki import Workspace
from researchwiki.build.writing import writing
from researchwiki.store.stores import reading
from tests.support.linking import save_paper
from tests.support.wiki import Wiki, broken_links

LOOKED_AT = 50


def letters(text):
    return re.sub(r"[\W_]+", "", text.lower())


def citations(root, show):
    with reading(root) as stores:
        library = stores.library
        titles = {source_id: library.source(source_id).title for source_id in library.ids()}
        references = {
            source_id: letters(" ".join(reference.text for reference in record.references))
            for source_id in titles
            if (record := library.record(source_id))
        }
        edges = {(a, b): saying for a, b, saying in stores.catalog.rows("SELECT origin, target, saying FROM edges")}
        entries = {(a, b): text for a, b, text in stores.catalog.rows("SELECT source, target, text FROM bibliography")}
    searched = {(a, b) for a in references for b in titles if a != b and letters(titles[b]) in references[a]}
    print(f"plain title search: {len(searched)} citations; we find {len(searched & edges.keys())} of them")
    print(f"ours: {len(edges)}, {sum(map(bool, edges.values()))} with a citing sentence")
    if show:
        for citing, cited in sorted(searched - edges.keys()):
            at = references[citing].index(letters(titles[cited]))
            print(f"  missed {titles[cited]!r} in {citing}: {references[citing][max(at - 30, 0) : at + 120]}")
        beyond = sorted(edges.keys() - searched)
        sample = beyond + random.Random(0).sample(sorted(searched & edges.keys()), max(LOOKED_AT - len(beyond), 0))
        for edge in sample:
            print(f"  {titles[edge[1]][:50]!r} <- ...{entries[edge][-190:]}")


def links_of(root):
    exported = json.loads((root / "export" / "index.json").read_bytes())
    return exported["concepts"], exported["edges"]


def another_order(root, folder):
    """The same records, one a build, shuffled."""
    wiki = Wiki(folder)
    with reading(root) as stores:
        papers = [(stores.library.source(i), stores.library.record(i)) for i in stores.library.ids()]
    random.Random(1).shuffle(papers)
    for source, record in papers:
        with writing(wiki.root) as stores:
            stores.library.save(source, record)
        before = wiki.files("vault")
        written = wiki.workspace.build().written
    after = wiki.files("vault")
    print(f"same concepts and edges in another order: {links_of(root) == links_of(wiki.root)}")
    changed = sum(before.get(path) != after[path] for path in written)
    print(f"the last paper wrote {len(written)} of {len(after)} files, of which {changed} changed")


def inside_a_vault(root, theirs, folder):
    host = Path(shutil.copytree(theirs, folder / "host", copy_function=shutil.copyfile))
    (host / ".obsidian").mkdir()
    before = {path: path.read_bytes() for path in host.rglob("*") if path.is_file()}
    ignored = shutil.ignore_patterns("vault", "pages")
    wiki = Wiki(shutil.copytree(root, folder / "workspace", ignore=ignored))
    shutil.rmtree(wiki.root / "records" / "bases" / "pages")
    wiki.configure(vault=str(host / "Research"))
    wiki.workspace.build()
    after = {path: path.read_bytes() for path in host.rglob("*") if path.is_file() and wiki.vault not in path.parents}
    print(f"inside {theirs.name}: {len(broken_links(wiki.vault, host))} broken links; theirs same: {before == after}")


def scale(size, folder):
    """Each paper has 50 references, 15 terms of which some are in a third of all papers, and a text naming 60."""
    chance, wiki = random.Random(0), Wiki(folder)

    def save(numbers):
        with writing(wiki.root) as stores:
            for number in numbers:
                terms = {f"topic{int(size ** chance.random())} search" for _ in range(15)}
                works = {int((30 * size) ** chance.random()) for _ in range(50)}
                cites = [f"Work{work} and what it shows about agents" for work in works]
                title = f"Work{number} and what it shows about agents"
                text = [("Method", f"We try topic{int(size ** chance.random())} search in run {n}.") for n in range(60)]
                save_paper(stores, f"work{number}", sorted(terms), cites, title=title, day=number // 25, text=text)

    for label, numbers in (("all", range(size)), ("one more", [size]), ("none", [])):
        save(numbers)
        started = time.process_time()
        written = wiki.workspace.build().written
        print(f"{size} papers, {label}: {time.process_time() - started:.2f} s of CPU, {len(written)} pages written")
    largest = max((path for path in (wiki.vault / "wiki").rglob("*.*")), key=lambda path: path.stat().st_size)
    print(f"largest page: {largest.name}, {largest.stat().st_size // 1000} kB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Path, help="one that holds the corpus already")
    parser.add_argument("--show", action="store_true", help="print the links and concepts to look at")
    parser.add_argument("--scale", type=int, metavar="N", help="time a wiki of N invented papers instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.scale:
            scale(options.scale, folder)
            return
        corpus = Path(os.environ["RESEARCHWIKI_CORPUS"])
        workspace = Workspace.init(options.workspace or folder / "corpus")
        if not options.workspace:
            workspace.ingest(corpus / "pdfs", writer="extractive")
        citations(workspace.root, options.show)
        concepts = sorted(links_of(workspace.root)[0], key=lambda concept: (-len(concept["sources"]), concept["name"]))
        print(f"{len(concepts)} concepts")
        if options.show:
            print("; ".join(f"{concept['name']} {concept['aliases']}" for concept in concepts[:LOOKED_AT]), flush=True)
        another_order(workspace.root, folder / "shuffled")
        inside_a_vault(workspace.root, corpus / "vaults" / "kepano", folder)


if __name__ == "__main__":
    main()
