"""The PDF reader beside PyMuPDF's `to_markdown`: sentences, headings, tables, CPU time and memory.

Run as `python -m benchmarks.pdf_reading`, with RESEARCHWIKI_CORPUS set.
"""

import argparse
import multiprocessing
import os
import re
import resource
import sys
import time
import unicodedata
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pymupdf
from sentencex import segment

from researchwiki.parse.pdf.reader import read_pdf

SAMPLE_STEP = 13  # every thirteenth PDF, in order of name
SHORTEST_SENTENCE = 8  # words
NOT_PROSE = {"fig", "table-wrap", "disp-formula", "supplementary-material", "fn", "list"}
TABLE_CAPTION = re.compile(r"^(?:Table|TABLE) ([A-Z]?\.?\d+|[IVX]+)(?:[:.] ?\D|[:.]?$| [A-Z|])", re.MULTILINE)
SECTION_NUMBER = re.compile(r"^\W*\d+(\.\d+)*\.?\s")


@dataclass
class Reading:
    text: str
    headings: list[str]
    table_captions: list[str]
    seconds: float = 0
    megabytes: float = 0


def read_with_researchwiki(path: Path) -> Reading:
    blocks = read_pdf(path.read_bytes(), max_pages=2000).blocks
    return Reading(
        "\n".join(block.text for block in blocks),
        [block.text for block in blocks if block.kind == "heading"],
        [block.table.caption for block in blocks if block.table],
    )


def read_with_to_markdown(path: Path) -> Reading:
    with pymupdf.open(path) as pdf:
        markdown = pdf.to_markdown(header=False, footer=False, use_ocr=False)
    markdown = re.sub(r"</?(sup|sub|br|u|mark)>", "", markdown)
    return Reading(markdown, re.findall(r"^#+ (.*)", markdown, re.MULTILINE), [])


def measured(job) -> Reading:
    reader, path = job
    start = time.process_time()
    reading = reader(path)
    reading.seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    reading.megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return reading


def read_all(reader, paths: list[Path]) -> dict[Path, Reading]:
    """In a new process, so that one reader's memory and settings don't touch the other's."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return dict(zip(paths, pool.map(measured, [(reader, path) for path in paths]), strict=True))


def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def prose(element: ElementTree.Element) -> str:
    inner = ((" " if child.tag in NOT_PROSE else prose(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)


def true_sentences(xml: Path) -> list[str]:
    body = ElementTree.parse(xml).find("body")
    paragraphs = [" ".join(prose(p).split()) for p in (*body.findall("p"), *body.findall(".//sec/p"))]
    sentences = [sentence for paragraph in paragraphs for sentence in segment("en", paragraph)]
    return [sentence for sentence in sentences if len(sentence.split()) >= SHORTEST_SENTENCE]


def heading_key(text: str) -> str:
    return letters_and_digits(SECTION_NUMBER.sub("", text))


def true_headings(xml: Path) -> tuple[Counter[str], set[str]]:
    """The body's section titles, and the titles outside it, which count neither for nor against a reader."""
    article = ElementTree.parse(xml)
    body = Counter(heading_key(prose(title)) for title in article.findall("body//sec/title"))
    outside = (*article.findall("front//title"), *article.findall("back//title"), article.find(".//article-title"))
    return body, ({heading_key(prose(title)) for title in outside} | {"abstract", "references"}) - set(body)


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%} ({part}/{whole})"


def report_quality(readings: dict[Path, Reading], show_misses: bool) -> None:
    counts: Counter[str] = Counter()
    for path, reading in readings.items():
        text, sentences = letters_and_digits(reading.text), true_sentences(path.with_suffix(".xml"))
        broken = [sentence for sentence in sentences if letters_and_digits(sentence) not in text]
        truth, neutral = true_headings(path.with_suffix(".xml"))
        found = Counter(key for key in map(heading_key, reading.headings) if key not in neutral)
        counts.update(sentences=len(sentences), intact=len(sentences) - len(broken))
        counts.update(true=truth.total(), found=found.total(), right=(truth & found).total())
        if show_misses:
            print(f"  {path.name}: missed {list(truth - found)}, extra {list(found - truth)}", *broken, sep="\n    ")
    print(f"  sentences intact: {share(counts['intact'], counts['sentences'])}")
    print(f"  heading recall: {share(counts['right'], counts['true'])}")
    print(f"  heading precision: {share(counts['right'], counts['found'])}")


def report_tables(readings: dict[Path, Reading]) -> None:
    """Captions are counted in the plain text, so that one which the reader overlooks counts against it."""
    captioned = as_rows = 0
    for path, reading in readings.items():
        with pymupdf.open(path) as pdf:
            numbers = {number for page in pdf for number in TABLE_CAPTION.findall(page.get_text())}
        read = {number for caption in reading.table_captions for number in TABLE_CAPTION.findall(caption)}
        captioned, as_rows = captioned + len(numbers), as_rows + len(numbers & read)
    print(f"  captioned tables as rows, in {len(readings)} PDFs: {share(as_rows, captioned)}")


def report_cost(readings: dict[Path, Reading], paths: list[Path]) -> None:
    pages = sum(pymupdf.open(path).page_count for path in paths)
    seconds = sum(readings[path].seconds for path in paths)
    print(f"  CPU on {len(paths)} PDFs, {pages} pages: {seconds:.1f} s, {1000 * seconds / pages:.0f} ms a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="time both on all of pdfs/ (about 20 CPU minutes)")
    parser.add_argument("--no-peer", action="store_true", help="leave out to_markdown")
    parser.add_argument("--misses", action="store_true", help="list the sentences and headings that were missed")
    options = parser.parse_args()
    if "RESEARCHWIKI_CORPUS" not in os.environ:
        sys.exit("Set RESEARCHWIKI_CORPUS to a folder that holds pdfs/ and jats/.")
    corpus = Path(os.environ["RESEARCHWIKI_CORPUS"])
    journals, papers = sorted(corpus.glob("jats/*.pdf")), sorted(corpus.glob("pdfs/*.pdf"))
    sample = papers if options.all else papers[::SAMPLE_STEP]

    readers = [("researchwiki", read_with_researchwiki, papers), ("to_markdown", read_with_to_markdown, sample)]
    for name, reader, paths in readers[:1] if options.no_peer else readers:
        print(name, flush=True)
        readings = read_all(reader, journals + paths)
        report_quality({path: readings[path] for path in journals}, options.misses)
        report_cost(readings, sample)
        print(f"  peak memory: {max(reading.megabytes for reading in readings.values()):.0f} MB")
        if reader is read_with_researchwiki:
            report_cost(readings, papers)
            report_tables({path: readings[path] for path in papers})


if __name__ == "__main__":
    main()
