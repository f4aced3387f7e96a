"""Turns classified regions into blocks, each under its headings."""

from collections import defaultdict
from itertools import accumulate

from researchwiki.domain.document import CELL_SEPARATOR, Block, Line, Table
from researchwiki.parse.pdf.displays import displays_to_picture, ink_of
from researchwiki.parse.pdf.front import Front
from researchwiki.parse.pdf.metadata import display_text
from researchwiki.parse.pdf.pages import Page
from researchwiki.parse.pdf.regions import Region
from researchwiki.parse.pdf.spelling import Speller

ABSTRACT = ("Abstract",)
_SCAN_CONFIDENCE = 0.6
_KIND_CONFIDENCE = {"equation": 0.5, "listing": 0.7}
_LONGEST_ABSTRACT = 3500  # characters


def build_blocks(regions: list[Region], front: Front, speller: Speller, pages: list[Page]) -> list[Block]:
    scanned = {page.number for page in pages if page.scanned}
    footnotes: defaultdict[int, set[str]] = defaultdict(set)
    for region in regions:
        if region.kind in ("footnote", "front"):
            for line in region.lines:
                footnotes[line.page].add(line.opening_mark or line.text.partition(" ")[0])
    pictured = displays_to_picture(regions)
    blocks = []
    for region, section in zip(regions, _sections(regions, front, speller), strict=True):
        if region.table:
            text, lines = region.table.text(), _table_lines(region, region.table)
        elif region.kind == "heading":
            text, lines = section[-1], (Line(0, region.page, region.box.rounded()),)
        else:
            texts = [line.spelled(footnotes[line.page]) for line in region.lines]
            text, starts = _stacked(texts) if region.kind == "listing" else speller.join_with_starts(texts)
            placed = zip(region.lines, texts, starts, strict=True)
            lines = tuple(pages[line.page - 1].words.place(line, said, start) for line, said, start in placed if said)
        confidence = region.confidence * _KIND_CONFIDENCE.get(region.kind, 1.0)
        blocks.append(
            Block(
                kind=region.kind,
                text=text,
                section=section,
                page=region.page,
                box=(ink_of(region) if region.kind == "equation" else region.area or region.box).rounded(),
                lines=lines,
                confidence=round(confidence * (_SCAN_CONFIDENCE if region.page in scanned else 1.0), 2),
                pictured=region in pictured or bool(region.table and region.table.flaw),
                table=region.table,
            )
        )
    return blocks


def _sections(regions: list[Region], front: Front, speller: Speller) -> list[tuple[str, ...]]:
    open_headings: list[tuple[int, str]] = []
    abstract = _abstract_paragraphs(regions, front)
    paths = []
    for region in regions:
        if region.kind == "heading":
            above = [heading for heading in open_headings if heading[0] < region.level and heading[1:] != ABSTRACT]
            open_headings = [*above, (region.level, display_text(region, speller).rstrip(".:—– ") or region.text)]
        path = tuple(text for _, text in open_headings)
        if region in abstract:
            path = ABSTRACT
        elif path == ABSTRACT and region.kind != "heading":
            path = ()
        paths.append(path)
    return paths


def _abstract_paragraphs(regions: list[Region], front: Front) -> list[Region]:
    """From its first paragraph to the next heading or change of type. Letters have no heading after theirs."""
    if front.abstract not in regions or front.abstract is None:
        return []
    first, found = front.abstract, [front.abstract]
    start = regions.index(first)
    is_titled = start > 0 and regions[start - 1].kind == "heading"
    for region in regions[start + 1 :]:
        if region.kind == "heading" or region.page > first.page + 1:
            break
        if region.kind != "paragraph":
            continue
        last, line = found[-1].lines[-1], region.lines[0]
        is_apart = line.page == last.page and line.baseline - last.baseline > 2.6 * last.style.size
        is_alike = region.style.is_size_of(first.style) and (is_titled or abs(region.box.width - first.box.width) < 9)
        if is_apart or not is_alike or sum(len(part.text) for part in (*found, region)) > _LONGEST_ABSTRACT:
            break
        found.append(region)
    return found


def _stacked(texts: list[str]) -> tuple[str, list[int]]:
    starts = [0]
    for text in texts[:-1]:
        starts.append(starts[-1] + len(text) + 1)
    return "\n".join(texts), starts


def _table_lines(region: Region, table: Table) -> tuple[Line, ...]:
    """A line for the header and for each row, in which each cell counts as a word."""
    _, starts = _stacked(table.text().split("\n"))
    lines = []
    for row, (start, box) in enumerate(zip(starts, region.row_boxes, strict=False), start=-1):
        texts = table.rows[row] if row >= 0 else ()
        offsets = accumulate((len(text) + len(CELL_SEPARATOR) for text in texts), initial=start)
        cells = (
            (offset, table.cell(row, column).box) for column, offset in zip(range(len(texts)), offsets, strict=False)
        )
        lines.append(Line.of(start, region.page, box.rounded(), ((offset, own[0]) for offset, own in cells if own)))
    return tuple(lines)
