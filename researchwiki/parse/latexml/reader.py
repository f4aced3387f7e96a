"""Makes one Document of a paper's HTML and its PDF: the words of the first, at their places in the second."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import lxml.html

from researchwiki.domain.document import Block, Document
from researchwiki.domain.placement import Line, Word, around, first_column
from researchwiki.domain.table import CELL_SEPARATOR, Table
from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.parse.grid import table_from_grid
from researchwiki.parse.latexml.alignment import align
from researchwiki.parse.latexml.leftovers import Leftovers
from researchwiki.parse.latexml.matching import Wanted
from researchwiki.parse.latexml.parts import ERROR, Part, without_errors
from researchwiki.parse.latexml.printed import Print, printed_words
from researchwiki.parse.latexml.structure import read_parts

PARSER = "latexml/1"

_MOST_LACKING = 0.25  # of either text's paragraphs, in the other
_UNPLACED_CONFIDENCE = 0.8
_MADE_ANEW = ("blocks", "original_sha256", "text_sha256", "parser")
_HINT = "The PDF is read in its place."


def read_with_html(html: bytes, pdf: bytes, parsed: Document) -> Document:
    """`parsed` is the PDF read alone. Raises UnreadableFile unless the page is the whole of the same paper."""
    parts = read_parts(article_of(html))
    printed = Print(printed_words(pdf))
    align(parts, printed)
    if _prose(part for part in parts if not part.printed) >= _MOST_LACKING * _prose(parts):
        raise UnreadableFile("The HTML does not say what the PDF says.", _HINT)
    leftovers = Leftovers(printed, Wanted([part.text for part in parts]).letters)
    lacking = [found for block in parsed.blocks for found in leftovers.of(block)]
    if _prose(block for _, block in lacking) > _MOST_LACKING * _prose(parsed.blocks):
        raise UnreadableFile("The HTML lacks much of the PDF's text.", _HINT)
    # A paragraph with an error that the PDF does not print is a macro's spilled arguments.
    parts = [part for part in parts if part.printed or part.kind != "paragraph" or not ERROR.search(part.text)]
    blocks = _with_pages(list(_merged(parts, lacking, printed)))
    kept = {name: getattr(parsed, name) for name in Document.model_fields if name not in _MADE_ANEW}
    return Document.assemble(blocks, original=pdf, parser=f"{PARSER}+{parsed.parser}", **kept)


def article_of(html: bytes) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = lxml.html.document_fromstring(decode(html, is_html=True).encode(errors="replace"), parser)
    articles = [element for element in page.find_class("ltx_document") if element.tag == "article"]
    if not articles:
        raise UnreadableFile("The page is not a paper that LaTeXML made.", _HINT)
    if page.xpath("//text()[contains(., 'Conversion to HTML had a Fatal error')]"):
        raise UnreadableFile("The conversion to HTML failed.", _HINT)
    return articles[0]


def _prose(blocks: Iterable[Block | Part]) -> int:
    return sum(len(block.text) for block in blocks if block.kind == "paragraph")


def _merged(parts: Sequence[Part], lacking: Sequence[tuple[int, Block]], pdf: Print) -> Iterator[Block]:
    """Each block of the PDF goes after the running text that it follows there, and into its section."""
    anchors = sorted((part.printed[0][1], n) for n, part in enumerate(parts) if part.printed and not part.floats)
    following: defaultdict[int, list[Block]] = defaultdict(list)
    after = -1
    for first, block in lacking:
        if first >= 0:
            before = bisect_right(anchors, (first, len(parts)))
            after = anchors[before - 1][1] if before else -1
        following[after].append(block)
    yield from following[-1]
    own_sections = {block.section for _, block in lacking if block.kind == "heading"} | {("Abstract",)}
    for number, part in enumerate(parts):
        yield (ours := block_of(part, pdf))
        for block in following[number]:
            yield block if block.section in own_sections else block.replace(section=ours.section)


def block_of(part: Part, pdf: Print) -> Block:
    headings = (*part.headings, part) if part.kind == "heading" else part.headings
    section = tuple(without_errors(heading.text).strip() for heading in headings)
    table = _table(part) if part.kind == "table" else None
    block = Block(kind=part.kind, text=table.text() if table else _text(part), section=section, table=table)
    if not part.printed:
        return block.replace(confidence=_UNPLACED_CONFIDENCE)
    page, box = pdf.piece(word for _, word in part.printed)
    if table:
        return block.replace(page=page, box=box, lines=tuple(_row_lines(table, Line(0, page, box))))
    if not part.printed[-1][0]:  # found as a whole
        return block.replace(page=page, box=box)
    block = block.replace(lines=pdf.lines(part.printed))
    return block.replace(page=page, box=first_column(block.pieces(0, len(block.text))).box)


def _text(part: Part) -> str:
    return without_errors(part.text).strip()


def _table(part: Part) -> Table:
    grid = [[replace(cell, text=without_errors(cell.text)) for cell in row] for row in part.grid]
    return table_from_grid(grid, header_rows=part.header_rows, caption=" ".join(map(_text, part.captions)))


def _row_lines(table: Table, whole: Line) -> Iterator[Line]:
    """Each cell counts as a word of its row, but for a label that rows share. A row not found has the table's box."""
    yield whole
    starts = accumulate(len(line) + 1 for line in table.text().split("\n"))
    for start, (row, texts) in zip(starts, enumerate(table.rows), strict=False):
        offsets = accumulate((len(text) + len(CELL_SEPARATOR) for text in texts), initial=start)
        cells = ((offset, table.cell(row, column)) for column, offset in zip(range(len(texts)), offsets, strict=False))
        found = [Word(offset, cell.page, cell.box) for offset, cell in cells if cell.page and cell.box]
        neighbours = (*table.cells[max(0, row - 1) : row], *table.cells[row + 1 : row + 2])
        beside = {cell[:2] for other in neighbours for cell in other if cell}
        own = [word for word in found if word[1:] not in beside] or found
        own = [word for word in own if word.page == own[0].page]
        if own:
            box = around(word.box for word in own)
            yield Line.of(start, own[0].page, box, ((word.start, word.box[0]) for word in own))
        else:
            yield whole._replace(start=start)


def _with_pages(blocks: list[Block]) -> Iterator[Block]:
    """A block that was not found has no box, and the page on which the block before it ends."""
    page = 1
    for block in blocks:
        page = block.lines[-1].page if block.lines else block.page or page
        yield block if block.page else block.replace(page=page)
