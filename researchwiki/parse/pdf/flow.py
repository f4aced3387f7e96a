"""Tells footnotes, formulas and code from prose, and rejoins paragraphs that a break or a float has cut."""

import re

from researchwiki.parse.pdf.characters import letter_share
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.pages import Page
from researchwiki.parse.pdf.regions import BULLET, Body, Region, ends_sentence

_WORD = re.compile(r"(?<![\w^])[^\W\d_]{3,}(?![\w(^])")
_RELATION = re.compile(r"[=≤≥≈∼∝∈→←⇒∑∫≡<>]")
_FORMULA_NUMBER = re.compile(r"\([A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?\)$")
_NOTE_MARK = re.compile(r"[*∗†‡§¶]|\d{1,2}\)? ?[^\d.\s]")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){6}")


def mark_footnotes(regions: list[Region], page: Page, body: Body) -> None:
    """Small print with a mark or a rule above it, and no running text below it."""
    flow = [(region, region.box) for region in regions if region.kind == "paragraph"]
    full_size = [box for region, box in flow if region.style.size > 0.94 * body.style.size]
    notes: list[Rect] = []
    for region, box in sorted(flow, key=lambda pair: pair[1].top):
        is_last = not any(other.top >= box.top and other.shared_width(box) > 0 for other in full_size)
        if not is_last or box.top < 0.45 * page.box.height:
            continue
        is_ruled = any(0 < box.top - rule.top < 14 and abs(rule.left - box.left) < 20 for rule in page.rules)
        follows_note = any(note.is_near(box, 10) for note in notes)
        is_marked = region.lines[0].opening_mark or _NOTE_MARK.match(region.text)
        if is_marked or is_ruled or follows_note:
            region.kind = "footnote"
            notes.append(box)


def mark_non_prose(regions: list[Region], body: Body) -> None:
    for region in regions:
        if region.kind != "paragraph":
            continue
        text = region.text
        if _share(region, "mono") > 0.7 and not body.style.mono:
            region.kind = "listing"
        elif _is_formula(region):
            region.kind = "equation"
        elif _CONTENTS_ENTRY.search(text) or _is_scrap(region, body):
            region.kind = "listing"


def join_flow(regions: list[Region], body: Body) -> list[Region]:
    joined: list[Region] = []
    open_paragraph: Region | None = None
    for region in regions:
        if region.kind == "paragraph" and open_paragraph and _continues(open_paragraph, region, body):
            open_paragraph.lines += region.lines
            continue
        if joined and _is_more_of(joined[-1], region, body):
            joined[-1].lines += region.lines
            continue
        joined.append(region)
        if region.kind in ("heading", "equation"):
            open_paragraph = None
        elif region.kind == "paragraph" and not _is_aside(region, open_paragraph):
            open_paragraph = region
    return joined


def _share(region: Region, quality: str) -> float:
    return sum(line.share(quality) * len(line.text) for line in region.lines) / max(1, len(region.text))


def _is_scrap(region: Region, body: Body) -> bool:
    """Figures or tiny labels from a chart or a table that has no caption."""
    text = region.text
    is_tiny = region.style.size < 0.75 * body.style.size and len(text) < 60
    return is_tiny or (letter_share(text) < 0.35 and not ends_sentence(text))


def _is_formula(region: Region) -> bool:
    text = region.text
    in_words = sum(map(len, _WORD.findall(text))) / max(1, len(text) - text.count(" "))
    if _FORMULA_NUMBER.fullmatch(text):
        return True
    if _RELATION.search(text) and len(region.lines) <= 2 and _FORMULA_NUMBER.search(text) and in_words < 0.7:
        return True
    math = _share(region, "math")
    return (
        (math > 0.2 and in_words < 0.3)
        or (math > 0.45 and in_words < 0.6)
        or (in_words < 0.25 and "=" in text and len(region.lines) <= 2)
    )


def _is_more_of(last: Region, region: Region, body: Body) -> bool:
    """The pieces of one displayed formula, or of one listing."""
    if last.kind != region.kind or region.kind not in ("equation", "listing") or last.lines[-1].page != region.page:
        return False
    above, box, em = last.lines[-1].box, region.box, body.style.size
    widest_gap = 0.5 * body.width if region.kind == "equation" else 3 * em
    return above.shared_height(box) > -2.5 * em and last.box.shared_width(box) > -widest_gap


def _is_aside(region: Region, paragraph: Region | None) -> bool:
    """Small print, such as a table's notes, that stands between two halves of a paragraph."""
    if paragraph is None or ends_sentence(paragraph.lines[-1].text):
        return False
    return region.style.size < 0.94 * paragraph.lines[-1].style.size and len(paragraph.lines) > 1


def _continues(paragraph: Region, region: Region, body: Body) -> bool:
    last, first = paragraph.lines[-1], region.lines[0]
    is_same_size = first.style.is_size_of(last.style) or region.style.is_size_of(last.style)
    if not is_same_size or first.page > last.page + 3 or BULLET.match(first.text):
        return False
    if ends_sentence(last.text):
        return False
    em = last.style.size
    is_full = last.box.width > 13 * em and all(
        last.box.width > line.box.width - 4 * em for line in paragraph.lines[-2:]
    )
    if first.text[0].islower():
        return is_full or len(paragraph.lines) > 1 or len(last.text) > 30
    is_below = first.page == last.page and first.box.top > last.box.top and first.box.shared_width(last.box) > 0
    if is_below and first.baseline - last.baseline < 4 * body.pitch:
        return is_full and first.baseline - last.baseline < 1.3 * body.pitch and body.is_font_of(first.spans[0].style)
    is_label = len(region.text) < 12 and not ends_sentence(region.text)
    return is_full and not is_label and not (first.spans[0].style.bold and not last.style.bold)
