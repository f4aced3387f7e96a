"""Splits the bibliography into its entries."""

import re
from itertools import groupby

from researchwiki.parse.pdf.headings import REFERENCES, heading_name
from researchwiki.parse.pdf.lines import PrintedLine
from researchwiki.parse.pdf.regions import Region

_KEY = re.compile(r"\[[\w+^ .-]{1,14}\]|\d{1,3}\.(?= ?\D)|\d{1,3} (?=[A-Z])")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
_FEWEST_UNTITLED = 5


def split_references(regions: list[Region]) -> list[Region]:
    _mark_titled(regions)
    if not any(region.kind == "reference" for region in regions):
        _mark_untitled(regions)
    result: list[Region] = []
    listed: list[Region] = []
    for region in regions:
        if region.kind == "reference":
            listed.append(region)
            continue
        if region.kind in ("heading", "paragraph") and listed:
            result, listed = result + _entries(listed), []
        result.append(region)
    return result + _entries(listed)


def _mark_titled(regions: list[Region]) -> None:
    inside = False
    for is_heading, group in groupby(regions, key=lambda region: region.kind == "heading"):
        run = list(group)
        if is_heading:
            inside = bool(REFERENCES.fullmatch(heading_name(run[-1].text)))
        elif inside:
            _mark([region for region in run if region.kind in ("paragraph", "footnote", "equation")])


def _mark(regions: list[Region]) -> None:
    """Up to the first page with no year on it, where an appendix with no heading of its own has begun."""
    for number, (_, group) in enumerate(groupby(regions, key=lambda region: region.page)):
        on_page = list(group)
        if number and len(on_page) > 2 and not any(_YEAR.search(region.text) for region in on_page):
            return
        for region in on_page:
            region.kind = "reference"


def _mark_untitled(regions: list[Region]) -> None:
    """Some journals print a numbered list after the text, with no heading."""
    starts = [n for n, region in enumerate(regions) if re.match(r"\[1\] |1\.? [A-Z]\.", region.text)]
    if not starts or starts[-1] < len(regions) / 3:
        return
    run = []
    is_past_heading = False
    for region in regions[starts[-1] :]:
        # A list across the foot of the last page goes on under the text of the second column.
        is_past_heading = is_past_heading or region.kind == "heading"
        if region.kind == "footnote" or (region.kind in ("paragraph", "equation") and not is_past_heading):
            run.append(region)
    if sum(bool(_KEY.match(line.text)) for region in run for line in region.lines) >= _FEWEST_UNTITLED:
        _mark(run)


def _entries(regions: list[Region]) -> list[Region]:
    lines = [line for region in regions for line in region.lines]
    if not lines:
        return []
    starts = _keyed_starts(lines) or _hanging_starts(lines) or {region.lines[0] for region in regions}
    entries: list[Region] = []
    for line in lines:
        if line in starts or not entries:
            entries.append(Region([], "reference"))
        entries[-1].lines.append(line)
    return entries


def _keyed_starts(lines: list[PrintedLine]) -> set[PrintedLine]:
    if not any(_KEY.match(line.text) for line in lines[:2]):
        return set()
    starts, last = set(), 0
    for line in lines:
        key = _KEY.match(line.text)
        if key and key[0].startswith("["):
            starts.add(line)
        elif key and not lines[0].text.startswith("[") and 0 < int(key[0].rstrip(". ")) - last <= 3:
            starts.add(line)
            last = int(key[0].rstrip(". "))
    return starts


def _hanging_starts(lines: list[PrintedLine]) -> set[PrintedLine]:
    """The lines at the margin, where the others are indented."""
    starts: set[PrintedLine] = set()
    for _, group in groupby(lines, key=lambda line: line.page):
        on_page = list(group)
        lefts = {round(line.box.left) for line in on_page}
        for line in on_page:
            em = line.style.size
            is_indented = any(0.4 * em < line.box.left - left < 4.5 * em for left in lefts)
            if not is_indented and not (line is on_page[0] and len(on_page) < 3 and line.text[0].islower()):
                starts.add(line)
    return starts if len(starts) < 0.85 * len(lines) else set()
