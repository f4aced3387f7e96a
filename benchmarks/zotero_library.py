"""Takes a loopback Zotero of 1,000 items, with 50 real PDFs and 200 annotations, into a wiki that has 12 of its papers.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.zotero_library
"""

import json
import os
import tempfile
import time
from pathlib import Path

from tests.support.apps import Zotero
from tests.support.arxiv import ArxivServer
from tests.support.services import NAMES, Services
from tests.support.wiki import Wiki, broken_links

ITEMS, PDFS, MARKS_A_PDF, HELD = 1000, 50, 4, 12


def fill(zotero: Zotero, arxiv: ArxivServer, corpus: Path) -> tuple[list[str], list[dict]]:
    """Returns the arXiv ids that the wiki is to have before, and the annotations."""
    listed = map(json.loads, (corpus / "arxiv-meta/pdf-papers.jsonl").read_text().splitlines())
    papers = list({paper["id"]: paper for paper in listed if (corpus / "pdfs" / paper["file"]).exists()}.values())[
        :PDFS
    ]
    shelves = [zotero.collection(f"Shelf {number}") for number in range(10)]
    marks = []
    for number, paper in enumerate(papers):
        pdf = (corpus / "pdfs" / paper["file"]).read_bytes()
        arxiv.add(paper["id"], title=paper["title"], authors=paper["authors"], abstract=paper["abstract"], pdf=pdf)
        # A third name their arXiv page, a third only a DOI, and a third nothing. Every other file has other bytes.
        named = [{"url": f"https://arxiv.org/abs/{paper['id']}"}, {"DOI": f"10.1234/paper.{number}"}, {}][number % 3]
        item = zotero.item(paper["title"], authors=paper["authors"], within=[shelves[number % 10]], **named)
        file = zotero.attach(item, pdf + b"\n" * (number % 2))
        marks += [zotero.annotate(file, f"Mark {page} of {number}", page) for page in range(1, MARKS_A_PDF + 1)]
    for number in range(PDFS, ITEMS):
        zotero.item(
            f"Kettle study number {number}",
            authors=[f"Ada Example{number}"],
            within=[shelves[number % 10]],
            abstractNote=f"We boiled {number} kettles, and found that a thick base lowers the noise.",
            DOI=f"10.1234/kettle.{number}" if number % 2 else "",
        )
    return [paper["id"] for paper in papers[-HELD:]], marks


def run(name: str, wiki: Wiki, zotero: Zotero, *others: ArxivServer | Services) -> None:
    def stamps() -> dict[str, int]:
        files = (path for path in wiki.root.rglob("*") if path.is_file())
        return {path.relative_to(wiki.root).as_posix(): path.stat().st_mtime_ns for path in files}

    for server in (zotero, *others):
        server.requests.clear()
    before, started = stamps(), time.process_time()
    report = wiki.workspace.ingest(zotero=True, writer="extractive")
    seconds = time.process_time() - started
    written = [path for path, stamp in stamps().items() if before.get(path) != stamp]
    print(
        f"{name}: {len(report.added)} added, {len(report.updated)} updated, {len(report.unchanged)} unchanged, "
        f"{len(report.problems)} problems; {len(zotero.requests)} requests to Zotero and "
        f"{sum(len(server.requests) for server in others)} elsewhere; {seconds:.1f} s of CPU; "
        f"{len(written)} files written {written if len(written) < 12 else ''}",
        flush=True,
    )


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Zotero(Path(folder, "storage")) as zotero,
        ArxivServer() as arxiv,
        Services() as services,
    ):
        os.environ.update(
            {f"RESEARCHWIKI_{name.upper()}_URL": f"{services.url}/{name}" for name in NAMES},
            RESEARCHWIKI_OFFLINE="1",
            RESEARCHWIKI_CACHE=f"{folder}/cache",
            RESEARCHWIKI_ZOTERO_URL=f"{zotero.url}/api",
            RESEARCHWIKI_ARXIV_URL=arxiv.url,
            RESEARCHWIKI_ARXIV_DELAY="0",
        )
        held, marks = fill(zotero, arxiv, Path(os.environ["RESEARCHWIKI_CORPUS"]))
        wiki = Wiki(Path(folder, "workspace"))
        wiki.configure(search={"embedding_model": None})
        print(f"From arXiv: {len(wiki.workspace.ingest(held, writer='extractive').added)}", flush=True)
        run("First", wiki, zotero, arxiv, services)

        entries = wiki.index["sources"]
        linked = sum("zotero://select" in (wiki.vault / entry["uri_source_page"]).read_text() for entry in entries)
        notes = "".join((wiki.vault / uri).read_text() for entry in entries if (uri := entry["uri_highlights"]))
        placed = sum(f"“{mark['annotationText']}” ([p{mark['annotationText'].split()[1]}]" in notes for mark in marks)
        print(
            f"{len(entries)} sources, {linked} linked to Zotero, {sum(e['state'] == 'written' for e in entries)} with "
            f"full text, {placed} annotations on their page, {len(broken_links(wiki.vault))} broken links"
        )
        run("Nothing changed", wiki, zotero, arxiv, services)
        marks[0]["annotationComment"] = "Is this so?"
        run("One comment", wiki, zotero, arxiv, services)


if __name__ == "__main__":
    main()
