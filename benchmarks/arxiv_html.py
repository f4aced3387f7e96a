"""What is kept of arXiv's HTML, and whether its paragraphs get the right page of the PDF.

Run: RESEARCHWIKI_CORPUS=... python -m benchmarks.arxiv_html [PAGE]...

The truth does not come from the aligner. A paragraph's page is the one page whose plain text holds its first words.
"""

import os
import re
import sys
import time
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

import lxml.html
import pymupdf

from researchwiki.domain.document import Block, Document
from researchwiki.parse.latexml.printed import Print
from researchwiki.parse.latexml.reader import article_of, block_of, read_with_html
from researchwiki.parse.latexml.structure import read_parts
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.render.markdown import escape
from researchwiki.text.maths import find_maths, replace_maths
from researchwiki.text.passages import passages

CORPUS = Path(os.environ["RESEARCHWIKI_CORPUS"])
OPENING = 40  # letters
NOT_ITS_TEXT = "//*[contains(@class, 'ltx_note') or contains(@class, 'ltx_ERROR') or starts-with(name(), 'annotation')]"
TABULAR_CELLS = "//*[contains(@class, 'ltx_tabular')]//*[contains(concat(@class, ' '), 'ltx_td ')]"


def squashed(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def without_commands(text: str) -> str:
    return squashed(replace_maths(text, lambda maths: re.sub(r"\\[A-Za-z]+", "", maths.tex)))


def equations_kept(page: Any, blocks: list[Block]) -> str:
    """A row that is not in the authors' TeX has macros of their own, and was written anew from its MathML."""
    equations = [block.text for block in blocks if block.kind == "equation"]
    groups = (text for text in equations if text.startswith((r"$$\begin{align*", r"$$\begin{gather*")))
    lines = len(equations) + sum(text.count(r" \\ ") for text in groups)
    shown = "|".join(re.sub(r"[\s&]", "", text) for text in equations)
    rows = [row for row in page.find_class("ltx_eqn_row") if row.find(".//math") is not None]
    formulas = ([re.sub(r"%\n|\\displaystyle|[\s&]", "", m.get("alttext")) for m in row.iter("math")] for row in rows)
    verbatim = sum(all(tex in shown for tex in row) for row in formulas)
    maths = [block.text[m.start : m.end] for block in blocks for m in find_maths(block.text)]
    typeset = sum(escape(text).startswith("$") for text in maths)
    return f"equation rows {lines} of {len(rows)} ({verbatim} in the authors' TeX); set {typeset} of {len(maths)}"


def cells_kept(page: Any, blocks: list[Block]) -> str:
    """The rest of those kept are in a listing, as a table of one column is, or have a group's name added."""
    for element in page.xpath(f"{NOT_ITS_TEXT} | //button"):
        element.drop_tree()
    innermost = (cell for cell in page.xpath(TABULAR_CELLS) if len(cell.find_class("ltx_td")) == 1)
    wanted = Counter(filter(None, (squashed(cell.text_content()) for cell in innermost)))
    have: Counter[str] = Counter()
    for table in (block.table for block in blocks if block.table):
        rows = (*(table.stacks or [table.header]), *table.rows)
        have.update(without_commands(text) for row in rows for text in row)
    whole = "".join(without_commands(block.text) for block in blocks)
    lost = sum(count for text, count in (wanted - have).items() if text not in whole)
    return f"cells {wanted.total() - lost} of {wanted.total()} ({(wanted & have).total()} alone in a cell)"


def placed(document: Document, pdf: bytes) -> str:
    with pymupdf.open(stream=pdf) as opened:
        pages = [squashed(page.get_text()) for page in opened]
        words = [page.get_text("words") for page in opened]

    def printed(page: int, box: tuple[float, ...]) -> str:
        inside = (
            w
            for w in words[page - 1]
            if box[0] <= (w[0] + w[2]) / 2 <= box[2] and box[1] <= (w[1] + w[3]) / 2 <= box[3]
        )
        return squashed("".join(word[4] for word in inside))

    paragraphs = [block for block in document.blocks if block.kind == "paragraph"]
    right = []
    for block in paragraphs:
        opening = squashed(block.text.partition("$")[0])[:OPENING]
        found = [number for number, text in enumerate(pages, 1) if opening in text]
        if len(opening) >= OPENING // 3 and len(found) == 1:
            right.append(block.page == found[0])
    sentences = [p for p in passages(document) if p.block.kind == "paragraph" and "$" not in p.text]
    sentences = [p for p in sentences if any(squashed(p.text) in text for text in pages)]
    exact = sum(
        "".join(printed(*piece) for piece in p.block.pieces(p.start, p.end)).strip("0123456789")
        == squashed(p.text).strip("0123456789")
        for p in sentences
    )
    numbers = [
        (squashed(text), table.cell(row, column))
        for table in (block.table for block in document.blocks if block.table)
        for row, texts in enumerate(table.rows)
        for column, text in enumerate(texts)
        if squashed(text).isdigit()
    ]
    boxed = sum(bool(cell.page and cell.box and printed(cell.page, cell.box) == text) for text, cell in numbers)
    return (
        f"paragraphs on the right page {sum(right)} of {len(right)} ({len(paragraphs) - len(right)} cannot be told); "
        f"sentences boxed exactly {exact} of {len(sentences)}; numbers boxed {boxed} of {len(numbers)}"
    )


def main() -> None:
    pages = [*CORPUS.glob("arxiv-html/*.html"), *CORPUS.glob("arxiv-api/html/*.html")]
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(pages):
        html = path.read_bytes()
        print(path.stem)
        if pdfs := sorted(CORPUS.glob(f"pdfs/{path.stem.partition('v')[0]}v*.pdf")):
            pdf, started = pdfs[0].read_bytes(), time.process_time()
            parsed, between = read_pdf(pdf, max_pages=2000), time.process_time()
            document = read_with_html(html, pdf, parsed)
            seconds = f"CPU {time.process_time() - between:.1f} s after the PDF's {between - started:.1f} s"
            print(f"  beside {pdfs[0].stem}: {placed(document, pdf)}; {seconds}")
            blocks = [block for block in document.blocks if not block.pictured]
        else:
            blocks = [block_of(part, Print([])) for part in read_parts(article_of(html))]
        page = lxml.html.fromstring(html.decode())
        print(f"  {equations_kept(page, blocks)}; {cells_kept(page, blocks)}")


if __name__ == "__main__":
    main()
