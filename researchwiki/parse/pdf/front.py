"""Finds the title, the lines about the authors and the abstract at the start of a document."""

import re
from dataclasses import dataclass, field

from researchwiki.parse.pdf.headings import NUMBER, is_usual_heading
from researchwiki.parse.pdf.lines import PrintedLine
from researchwiki.parse.pdf.regions import Body, Region, ends_sentence
from researchwiki.parse.pdf.title_page import TitleFinder, size_of

_ABSTRACT = re.compile(r"(?:A ?b ?s ?t ?r ?a ?c ?t|A ?B ?S ?T ?R ?A ?C ?T)(?: ?[.:—–-]+ ?| (?=[A-Z])|$)")
_KEYWORDS = re.compile(
    r"(key ?words?|index terms|subjects|pacs|ccs concepts|acm reference format|ams subject|jel )\b", re.IGNORECASE
)
_SMALL_PRINT = re.compile(
    r"©|copyright\b|permission to|creative commons|all rights reserved|^(received|accepted|published|submitted)\b.*\d"
    r"|correspond(ing author|ence)|equal(ly)? contribut|^preprint\b|^proceedings of|^\d+\w\w conference on|\bdoi\b"
    r"|^e-?mail|^(how to cite|citation:|funding:|competing interests|editor:|academic editor)",
    re.IGNORECASE,
)
INSTITUTION = re.compile(
    r"univers|institu|college|school|department|dept\.|laborator|\blabs?\b|research|cent(er|re)\b|academy|hospital"
    r"|faculty|\binc\b|\bltd\b|corporation|foundation|\bAI\b|\bgroup\b|\bteam\b|polytech|technolog|museum|division",
    re.IGNORECASE,
)


@dataclass
class Front:
    page: int  # on which the paper itself begins
    title: Region | None = None
    byline: list[Region] = field(default_factory=list)  # between the title and the abstract
    abstract: Region | None = None  # its first paragraph


def take_front(
    regions: list[Region], finder: TitleFinder, first_page: int, body: Body, stated_title: str
) -> tuple[list[Region], Front]:
    """Marks the front matter, cover sheets included, and moves it ahead of the rest."""
    cover = [region for region in regions if region.page < first_page]
    for region in cover:
        region.kind = region.kind if region.table else "front"
    page = [region for region in regions if region.page == first_page]
    front = Front(first_page, _take_title(finder, first_page, body, stated_title))
    regions = [region for region in regions if region.lines and region.page >= first_page]
    regions, start = _find_start(regions, front, body)
    if start and start.page != first_page and not front.abstract:
        start = None
    top = start.box.top - 2 if start and start.page == first_page else float("inf")
    for region in page:
        if not region.lines or region is front.title or region.kind not in ("paragraph", "footnote"):
            continue
        if region.box.bottom <= top + 4 and (start or not region.is_prose(body)) and region is not start:
            region.kind = "front"
            if front.title and region.box.top > front.title.box.top:
                front.byline.append(region)
    _mark_small_print([region for region in regions if region.page <= first_page + 1], front, body)
    ahead = [region for region in regions if region.kind == "front" and region.page == first_page]
    ahead.sort(key=lambda region: region is not front.title)
    return cover + ahead + [region for region in regions if region.kind != "front" or region.page != first_page], front


def _take_title(finder: TitleFinder, page: int, body: Body, stated_title: str) -> Region | None:
    """Joined with its other lines."""
    title, candidates = finder.title(page, stated_title), finder.candidates(page)
    if title is None:
        return None
    size = size_of(title)
    for region in sorted(candidates, key=lambda region: region.box.top):
        is_alike = abs(size_of(region) - size) < 0.6 and region.style.bold == title.style.bold
        is_close = region.box.shared_height(title.box) > -1.1 * size and region.box.shared_width(title.box) > 0
        if region is not title and is_alike and is_close and (size > 1.1 * body.style.size or title.style.bold):
            title.lines = sorted(title.lines + region.lines, key=lambda line: line.baseline)
            region.lines = []
    title.kind = "front"
    return title


def _find_start(regions: list[Region], front: Front, body: Body) -> tuple[list[Region], Region | None]:
    """Where the front matter ends: at the abstract, or else at the first heading or running text."""
    early = [region for region in regions if region.page <= regions[0].page + 2 and region.kind == "paragraph"]
    for number, region in enumerate(early):
        if label := _ABSTRACT.match(region.lines[0].text):
            parts = _split_label(region, label[0])
            parts[0].kind, parts[0].level = "heading", 1
            front.abstract = parts[1] if len(parts) > 1 else _text_under(parts[0], early[number + 1 :])
            at = regions.index(region)
            return [*regions[:at], *parts, *regions[at + 1 :]], parts[0]
    below = front.title.box.top if front.title else 0
    for region in early:
        if region.page != regions[0].page or region.box.top < below:
            continue
        if is_usual_heading(region.text) or (NUMBER.match(region.text) and region.style.bold and len(region.lines) == 1
                                             and not region.text[0].isalpha()):  # fmt: skip
            return regions, region
        if _reads_as_sentences(region) and region.style.size > 0.82 * body.style.size:
            front.abstract = region if front.title else None
            return regions, region
    return regions, None


def _text_under(label: Region, following: list[Region]) -> Region | None:
    return next(
        (region for region in following if region.page > label.page or region.box.top > label.box.top - 2), None
    )


def _reads_as_sentences(region: Region) -> bool:
    words = region.text.split()
    plain = sum(not word[0].isupper() and word[0].isalpha() for word in words)
    is_long = len(words) > 25 or (len(words) > 8 and ends_sentence(region.text))
    return is_long and plain > 0.55 * len(words) and not _SMALL_PRINT.search(region.text)


def _split_label(region: Region, label: str) -> list[Region]:
    first = region.lines[0]
    heading = PrintedLine.of([first.spans[0]._replace(text="Abstract")], first.page)
    if rest := first.text[len(label) :]:
        span = first.spans[-1]._replace(text=rest, box=first.box, style=first.style, baseline=first.baseline)
        region.lines[0] = PrintedLine.of([span], first.page)
    else:
        del region.lines[0]
    return [Region([heading]), region] if region.lines else [Region([heading])]


def _mark_small_print(regions: list[Region], front: Front, body: Body) -> None:
    """Keywords, rights, dates and addresses, wherever on the opening pages the publisher puts them."""
    prose = [region.box for region in regions if region.is_prose(body)]
    left = min((box.left for box in prose), default=0)
    for region in regions:
        if region.kind not in ("paragraph", "footnote") or region is front.abstract:
            continue
        text = region.text
        is_first_page = region.page == regions[0].page
        is_small = region.style.size < 0.94 * body.style.size
        is_in_margin = region.box.right < left and is_first_page
        is_address = is_first_page and ("@" in text or INSTITUTION.search(text)) and not _reads_as_sentences(region)
        is_notice = _SMALL_PRINT.search(text) and (is_small or (is_first_page and len(region.lines) < 3))
        if _KEYWORDS.match(text) or is_in_margin or is_notice or (is_small and is_address):
            region.kind = "front"
