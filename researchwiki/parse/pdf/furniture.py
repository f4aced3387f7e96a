"""Finds running heads, page numbers and line numbers, which are not part of the text."""

import re
from collections import defaultdict
from itertools import pairwise

from researchwiki.parse.pdf.lines import PrintedLine
from researchwiki.parse.pdf.pages import Page

_PAGE_NUMBER = re.compile(r"(page )?[-–— ]*(\d{1,4}|[ivx]{1,5})[-–— ]*((of|/) ?\d{1,4})?", re.IGNORECASE)
_FEWEST_LINE_NUMBERS = 10


def strip_furniture(pages: list[Page]) -> list[PrintedLine]:
    """Takes the furniture off the pages, and returns the running heads and feet."""
    for page in pages:
        _strip_line_numbers(page)
    edges = {page.number: _edge_lines(page) for page in pages}
    running = _repeated([line for lines in edges.values() for line in lines], len(pages))
    removed = []
    for page in pages:
        found = [line for line in edges[page.number] if line in running or _is_page_number(line, page)]
        # A chapter's running head changes too often to count as repeated, but stands level with the page number.
        beside = [
            line
            for line in edges[page.number]
            if any(abs(line.baseline - other.baseline) < 2 for other in found) and _stands_apart(line, page)
        ]
        removed += [line for line in page.lines if line in found or line in beside]
        page.lines = [line for line in page.lines if line not in found and line not in beside]
    return removed


def _edge_lines(page: Page) -> list[PrintedLine]:
    if not page.lines:
        return []
    first, last = min(line.baseline for line in page.lines), max(line.baseline for line in page.lines)
    top, bottom = min(first + 25, 0.16 * page.box.height), max(last - 25, 0.8 * page.box.height)
    return [line for line in page.lines if line.baseline <= top or line.baseline >= bottom]


def _repeated(lines: list[PrintedLine], page_count: int) -> set[PrintedLine]:
    alike: defaultdict[tuple[str, float], list[PrintedLine]] = defaultdict(list)
    for line in lines:
        if not re.match(r"(table|fig\w*)\W*\d", line.text, re.IGNORECASE):
            alike[re.sub(r"[\d\s]+", "", line.text), line.style.size].append(line)
    needed = max(2, min(page_count // 3, 8))
    running: set[PrintedLine] = set()
    for (text, _), group in alike.items():
        heights = sorted(line.baseline for line in group)
        level = [line for line in group if abs(line.baseline - heights[len(heights) // 2]) < 4]
        if len(text) > 2 and len({line.page for line in level}) >= needed:
            running.update(level)
    return running


def _is_page_number(line: PrintedLine, page: Page) -> bool:
    if line.text == str(page.number) and line.baseline > 0.9 * page.box.height:
        return True
    return bool(_PAGE_NUMBER.fullmatch(line.text)) and _stands_apart(line, page)


def _stands_apart(line: PrintedLine, page: Page) -> bool:
    """Whether the line is the first or last on its page, with clear space towards the text."""
    inward = 1 if line.baseline < page.box.mid_y else -1
    distances = ((other.baseline - line.baseline) * inward / line.style.size for other in page.lines)
    return not any(-3 < distance < -0.5 or 0.5 < distance < 1.35 for distance in distances)


def _strip_line_numbers(page: Page) -> None:
    """Line numbers count upward in a margin, where no other text is."""
    prose = [line for line in page.lines if len(line.text) > 40]
    numbered = [(line, line.spans[0]) for line in page.lines if line.spans[0].text.strip().isdecimal()]
    numbered = [(line, span) for line, span in numbered if len(span.text) < 7]
    if len(numbered) < _FEWEST_LINE_NUMBERS or not prose:
        return
    starts = [span.box.left for line in prose for span in line.spans if any(map(str.isalpha, span.text))]
    left, right = min(starts, default=0), max(line.box.right for line in prose)
    outside = [(line, span) for line, span in numbered if span.box.right < left - 2 or span.box.left > right + 2]
    steps = sum(int(after.text) - int(before.text) == 1 for (_, before), (_, after) in pairwise(outside))
    if steps < max(_FEWEST_LINE_NUMBERS - 1, 0.3 * len(prose)):
        return
    marked = {line for line, _ in outside}
    page.lines = [
        PrintedLine.of(line.spans[1:], page.number) if line in marked else line
        for line in page.lines
        if line not in marked or any(span.text.strip() for span in line.spans[1:])
    ]
