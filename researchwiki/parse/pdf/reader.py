"""Reads a PDF into a Document."""

from collections.abc import Sequence
from typing import Any

import pymupdf

from researchwiki.domain.document import Block, Document
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.pdf.annotations import highlights_from, take_annotations
from researchwiki.parse.pdf.blocks import ABSTRACT, build_blocks
from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.displays import gather_displays
from researchwiki.parse.pdf.figures import figures_of, main_figure
from researchwiki.parse.pdf.floats import FloatFinder, Picture
from researchwiki.parse.pdf.flow import join_flow, mark_footnotes, mark_non_prose
from researchwiki.parse.pdf.front import Front, take_front
from researchwiki.parse.pdf.furniture import strip_furniture
from researchwiki.parse.pdf.headings import OutlineEntry, mark_headings
from researchwiki.parse.pdf.metadata import read_byline, read_imprint, read_stamp, read_title
from researchwiki.parse.pdf.ocr import recognise
from researchwiki.parse.pdf.opening import damaged, open_pdf
from researchwiki.parse.pdf.order import reading_order
from researchwiki.parse.pdf.pages import Page, read_page
from researchwiki.parse.pdf.references import split_references
from researchwiki.parse.pdf.regions import Body, Region, find_body, group_lines
from researchwiki.parse.pdf.run_ins import split_run_ins
from researchwiki.parse.pdf.sign_fonts import mend_sign_fonts
from researchwiki.parse.pdf.spelling import Speller
from researchwiki.parse.pdf.table_finder import TableFinder
from researchwiki.parse.pdf.title_page import TitleFinder

PARSER = "pdf/2"


def read_pdf(data: bytes, *, max_pages: int, ocr_languages: Sequence[str] = ("eng",)) -> Document:
    """Raises UnreadableFile for a bad file. A scan has no blocks where Tesseract is not installed."""
    with open_pdf(data) as pdf:
        if pdf.page_count > max_pages:
            raise UnreadableFile(
                f"The PDF has {pdf.page_count:,} pages, and the limit is {max_pages:,}.",
                "Split it, or raise `limits.pages` in config/settings.yaml.",
            )
        try:
            blocks, fields = _read(pdf, ocr_languages)
        except pymupdf.mupdf.FzErrorBase as error:
            raise damaged() from error
        finally:
            # MuPDF keeps decoded fonts and images, and every warning, for the life of the process.
            pymupdf.TOOLS.store_shrink(100)
            pymupdf.TOOLS.reset_mupdf_warnings()
        return Document.assemble(blocks, original=data, parser=PARSER, page_count=pdf.page_count, **fields)


def _read(pdf: pymupdf.Document, ocr_languages: Sequence[str]) -> tuple[list[Block], dict[str, Any]]:
    marks = [mark for source in pdf.pages() for mark in take_annotations(source)]
    pages = _read_pages(pdf, ocr_languages)
    margins = [[*page.sideways.values(), *(line.text for line in page.lines)] for page in pages[:3]]
    stamp = read_stamp(margins[0])
    running_heads = [line.text for line in strip_furniture(pages) if line.page <= 2]
    speller = Speller(line.text for page in pages for line in page.lines)
    if not any(page.lines for page in pages):
        return [], {"metadata": stamp, "highlights": highlights_from(marks, [], speller)}

    body = find_body(pages)
    stated_title = tidy(printable((pdf.metadata or {}).get("title") or ""))
    outline = [OutlineEntry(*entry) for entry in pdf.get_toc()]
    regions, pictures = _lay_out(pdf, pages, body, speller)
    opening = TitleFinder(regions, pages, body).opening_page()
    if not pages[opening - 1].is_opening:  # what stands in a frame there is the title or abstract, and no listing
        pages[opening - 1].is_opening = True
        regions, pictures = _lay_out(pdf, pages, body, speller)
    regions, front = take_front(regions, TitleFinder(regions, pages, body), opening, body, stated_title)
    regions = split_references(mark_headings(regions, body, outline))
    mark_non_prose(regions, body)
    regions = split_run_ins(join_flow(gather_displays(regions, body), body), body)
    blocks = build_blocks(regions, front, speller, pages)

    abstract = " ".join(block.text for block in blocks if block.section == ABSTRACT and block.kind == "paragraph")
    stamp = stamp if stamp.arxiv_id else read_stamp(text for texts in margins[1 : front.page] for text in texts)
    metadata = stamp.replace(title=read_title(front.title, stated_title, speller), abstract=abstract)
    metadata = metadata.filled_from(_credits(regions, front, running_heads, speller))
    figures, highlights = figures_of(pictures, pages, speller), highlights_from(marks, blocks, speller)
    return blocks, {"metadata": metadata, "figure": main_figure(figures), "figures": figures, "highlights": highlights}


def _read_pages(pdf: pymupdf.Document, ocr_languages: Sequence[str]) -> list[Page]:
    pages = [read_page(source) for source in pdf.pages()]
    if not pages or len(pages) != pdf.page_count:  # MuPDF lowers the count when it finds pages missing
        raise damaged()
    for number in mend_sign_fonts(pdf, pages):
        pages[number - 1] = read_page(pdf[number - 1])
    # In a document that has text, a page that is one image is a plate, and not worth seconds of OCR.
    is_scan = sum(page.scanned for page in pages) >= len(pages) / 3
    for page in pages:
        page.scanned = page.scanned and is_scan
        if page.scanned:
            recognise(pdf[page.number - 1], page, ocr_languages)
    return pages


def _lay_out(
    pdf: pymupdf.Document, pages: list[Page], body: Body, speller: Speller
) -> tuple[list[Region], list[Picture]]:
    regions: list[Region] = []
    pictures: list[Picture] = []
    unfinished = None
    for page in pages:
        finder = FloatFinder(page, group_lines(page, body), body)
        unfinished = TableFinder(finder, pdf[page.number - 1], speller, unfinished).take()
        finder.take_figures()
        finder.take_listings()
        mark_footnotes(finder.regions, page, body)
        regions += reading_order(finder.regions, body)
        pictures += finder.pictures
    return regions, pictures


def _credits(regions: list[Region], front: Front, running_heads: list[str], speller: Speller) -> Metadata:
    notes = [region for region in regions if region.kind in ("front", "footnote") and region.page == front.page]
    imprint = [speller.join(line.text for line in region.lines) for region in notes if region.kind == "front"]
    byline = read_byline(front.byline, [note for note in notes if note not in front.byline], speller)
    cover = [speller.join(line.text for line in region.lines) for region in regions if region.page < front.page]
    return byline.filled_from(read_imprint([*imprint, *running_heads])).filled_from(read_imprint(cover))
