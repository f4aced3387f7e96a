"""Tables from PDFs: rows against the publishers' XML, and a labelled draw from papers that were set aside.

Run as `python -m benchmarks.tables`, with RESEARCHWIKI_CORPUS set.
"""

import argparse
import json
import os
import random
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pymupdf

from benchmarks.pdf_reading import TABLE_CAPTION, share
from researchwiki.domain.document import Block
from researchwiki.hashing import digest
from researchwiki.parse.pdf.pages import turn_upright
from researchwiki.parse.pdf.reader import read_pdf

SEED = 15
SET_ASIDE = 18  # papers
DUPLICATE = "1706.03762v5"
LABELS = Path(__file__).parent / "data" / "tables.jsonl"
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class Drawn(NamedTuple):
    path: Path
    number: str
    page: int


def numbers(text: str) -> list[str]:
    return NUMBER.findall(unicodedata.normalize("NFKC", text))


def true_rows(xml: Path) -> Iterator[list[list[str]]]:
    """For each table, the numbers of each body row that has some."""
    for table in ElementTree.parse(xml).iterfind(".//table-wrap"):
        rows = (
            [n for cell in row for n in numbers(" ".join(cell.itertext()))] for row in table.iterfind(".//tbody/tr")
        )
        yield [row for row in rows if row]


def holds(row: list[str], wanted: list[str]) -> bool:
    """A row may begin with more, since it repeats the labels that it shares with the rows above."""
    return row[-len(wanted) :] == wanted


def report_rows(journals: list[Path], show_misses: bool) -> None:
    right = total = 0
    for path in journals:
        blocks = read_pdf(path.read_bytes(), max_pages=2000).blocks
        read = [numbers(" ".join(row)) for block in blocks if block.table for row in block.table.rows]
        for wanted in (row for table in true_rows(path.with_suffix(".xml")) for row in table):
            total += 1
            if found := next((row for row in read if holds(row, wanted)), None):
                read.remove(found)
                right += 1
            elif show_misses:
                print(f"  {path.name}: {wanted}")
    print(f"body rows with their numbers together and in order: {share(right, total)}")


def drawn_tables(corpus: Path) -> list[Drawn]:
    """The tables of the papers that were set aside, shuffled. Captions come from the plain text."""
    names = sorted(path.stem for path in corpus.glob("pdfs/*.pdf") if path.stem != DUPLICATE)
    tables: dict[tuple[str, str], Drawn] = {}
    for name in sorted(random.Random(SEED).sample(names, SET_ASIDE)):
        with pymupdf.open(path := corpus / "pdfs" / f"{name}.pdf") as pdf:
            for page in pdf:
                for caption in TABLE_CAPTION.finditer(page.get_text()):
                    if (name, caption[1]) not in tables or ":" in caption[0]:
                        tables[name, caption[1]] = Drawn(path, caption[1], page.number + 1)
    return random.Random(SEED).sample(list(tables.values()), len(tables))


def blocks_of(drawn: Drawn, papers: dict[Path, tuple[Block, ...]]) -> list[Block]:
    if drawn.path not in papers:
        papers[drawn.path] = read_pdf(drawn.path.read_bytes(), max_pages=2000).blocks
    tables = (block for block in papers[drawn.path] if block.table)
    return [block for block in tables if TABLE_CAPTION.findall(block.table.caption)[:1] == [drawn.number]]


def reading_of(blocks: list[Block]) -> str:
    flagged = "flagged as read badly: "
    return "\n\n".join(flagged * block.pictured + block.text for block in blocks) or "not read as a table"


def write_draw(tables: list[Drawn], first: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    papers: dict[Path, tuple[Block, ...]] = {}
    for place, drawn in enumerate(tables, first):
        blocks, name = blocks_of(drawn, papers), f"{place:02}-{drawn.path.stem}-table-{drawn.number}"
        with pymupdf.open(drawn.path) as pdf:
            for number, box in [(block.page, block.box) for block in blocks] or [(drawn.page, None)]:
                turn_upright(page := pdf[number - 1])
                clip = box and pymupdf.Rect(0, box[1] - 70, page.rect.width, box[3] + 70)
                page.get_pixmap(dpi=150, clip=clip).save(folder / f"{name}-page-{number}.png")
        (folder / f"{name}.txt").write_text(reading_of(blocks) + "\n", encoding="utf-8")
        print(name, digest(reading_of(blocks), length=12))


def report_labels(corpus: Path) -> None:
    """A label is of the reading at the time of its draw. The tables that are now read otherwise are named."""
    papers: dict[Path, tuple[Block, ...]] = {}
    counts: dict[str, Counter[str]] = {}
    for label in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        drawn = Drawn(corpus / "pdfs" / f"{label['paper']}.pdf", label["table"], 0)
        is_same = digest(reading_of(blocks_of(drawn, papers)), length=12) == label["reading"]
        counts.setdefault(label["draw"], Counter())[label["label"]] += 1
        if not is_same:
            print(f"  read otherwise now: {label['paper']}, table {label['table']}, which was {label['label']}")
    for draw, verdicts in counts.items():
        print(f"{draw} (model-labelled):", ", ".join(f"{count} {name}" for name, count in verdicts.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list the rows that were missed")
    parser.add_argument("--draw", nargs=3, metavar=("FIRST", "LAST", "FOLDER"), help="write drawn tables for labelling")
    options = parser.parse_args()
    if "RESEARCHWIKI_CORPUS" not in os.environ:
        sys.exit("Set RESEARCHWIKI_CORPUS to a folder that holds pdfs/ and jats/.")
    corpus = Path(os.environ["RESEARCHWIKI_CORPUS"])
    if options.draw:
        first, last = map(int, options.draw[:2])
        write_draw(drawn_tables(corpus)[first - 1 : last], first, Path(options.draw[2]))
    else:
        report_rows(sorted(corpus.glob("jats/*.pdf")), options.misses)
        report_labels(corpus)


if __name__ == "__main__":
    main()
