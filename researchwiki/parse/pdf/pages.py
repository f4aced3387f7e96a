"""What is printed on a page: lines of text, rules and pictures."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pymupdf

from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.geometry import Rect, around, clusters
from researchwiki.parse.pdf.lines import PrintedLine, lines_from, span_from
from researchwiki.parse.pdf.word_edges import WordEdges

TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_CLIP
_WHITE = 0xFFFFFF
_THICKEST_RULE = 3.0
_FEWEST_CHARACTERS = 100  # a scan can carry a stamp or a page number as real text


@dataclass(eq=False)
class Page:
    number: int  # from 1
    box: Rect
    lines: list[PrintedLine]
    sideways: dict[Rect, str] = field(default_factory=dict)  # the arXiv stamp, the names of axes
    rules: list[Rect] = field(default_factory=list)  # horizontal, from the top down
    uprights: list[Rect] = field(default_factory=list)  # vertical rules
    drawings: list[Rect] = field(default_factory=list)  # groups of touching shapes and images
    images: list[Rect] = field(default_factory=list)
    font_texts: set[tuple[str, str]] = field(default_factory=set)  # the start of each run of each font, as it is named
    words: WordEdges = field(default_factory=WordEdges)
    is_opening: bool = False  # the first page, or the first after a cover sheet
    scanned: bool = False


def read_page(source: pymupdf.Page) -> Page:
    textpage, blocks = turn_upright(source)
    number, box = source.number + 1, Rect(*source.rect)
    raw_lines = [line for block in blocks for line in block.get("lines", ())]
    pieces = ([span_from(span) for span in line["spans"]] for line in raw_lines if line["dir"][0] > 0.95)
    page = Page(number, box, lines_from(pieces, number), words=WordEdges(textpage), is_opening=number == 1)
    page.font_texts = {(span["font"], span["text"][:12]) for line in raw_lines for span in line["spans"]}
    page.sideways = {Rect(*line["bbox"]): tidy(printable(_text(line))) for line in raw_lines if line["dir"][0] <= 0.95}

    pictures = source.get_text("blocks", flags=TEXT_FLAGS | pymupdf.TEXT_PRESERVE_IMAGES)
    images = [Rect(*block[:4]) for block in pictures if block[6] == 1]
    shapes = _shapes(source, blocks)
    page.images = [image for image in images if image.area < 0.8 * box.area]  # the rest are backgrounds or scans
    page.rules = _rules(shapes)
    page.uprights = [shape for shape in shapes if shape.width <= _THICKEST_RULE and shape.height > 5]
    page.drawings = clusters([*page.images, *(shape for shape in shapes if shape.area < 0.8 * box.area)], gap=4)
    has_text = sum(len(line.text) for line in page.lines) >= _FEWEST_CHARACTERS
    page.scanned = not has_text and sum(image.area for image in images) > 0.6 * box.area
    return page


def turn_upright(source: pymupdf.Page) -> tuple[pymupdf.TextPage, list[dict[str, Any]]]:
    """Turns the page, in memory, so that most of its text runs from left to right. Returns its text."""
    if source.rotation:
        source.remove_rotation()
    textpage, blocks = _text_of(source)
    characters: Counter[int] = Counter()
    for block in blocks:
        for line in block.get("lines", ()):
            characters[round(line["dir"][1])] += len(_text(line))
    direction = max((-1, 1), key=lambda sine: characters[sine])
    if characters[direction] < max(_FEWEST_CHARACTERS, 4 * characters[0]):
        return textpage, blocks
    source.set_rotation(90 if direction < 0 else 270)
    source.remove_rotation()
    return _text_of(source)


def _text_of(source: pymupdf.Page) -> tuple[pymupdf.TextPage, list[dict[str, Any]]]:
    textpage = source.get_textpage(flags=TEXT_FLAGS | pymupdf.TEXT_COLLECT_VECTORS)
    return textpage, textpage.extractDICT()["blocks"]


def _text(raw_line: dict[str, Any]) -> str:
    return "".join(span["text"] for span in raw_line["spans"])


def _shapes(source: pymupdf.Page, blocks: list[dict[str, Any]]) -> list[Rect]:
    shapes: list[Rect] = []
    curves: list[Rect] = []
    for block in blocks:
        if block["type"] == 3 and block["color"] != _WHITE:
            box = Rect(*block["bbox"])
            is_curve = block["stroked"] and not block["isrect"] and min(box.width, box.height) > 30
            (curves if is_curve else shapes).append(box)
    if not curves:
        return shapes
    # The text page can give a curve a box many times its size. The log's boxes are tight, but ignore clipping.
    visible = around(curves)
    strokes = (Rect(*box) for kind, box in source.get_bboxlog() if kind == "stroke-path")
    return shapes + [stroke.cut_to(visible) for stroke in strokes if visible.holds(stroke)]


def _rules(shapes: list[Rect]) -> list[Rect]:
    """Thin horizontal shapes. One rule is often drawn as a piece for each cell."""
    thin = [shape for shape in shapes if shape.height <= _THICKEST_RULE and shape.width > 2 * shape.height]
    rules: list[Rect] = []
    for piece in sorted(thin, key=lambda shape: (round(shape.mid_y), shape.left)):
        if rules and abs(rules[-1].mid_y - piece.mid_y) < 1 and rules[-1].shared_width(piece) > -1:
            rules[-1] = rules[-1]._replace(right=max(rules[-1].right, piece.right))
        else:
            rules.append(piece)
    return [rule for rule in rules if rule.width > 12]
