"""Gathers the pieces of a displayed formula, so that its picture shows all of it."""

import re
from functools import partial
from itertools import groupby

from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.regions import Body, Region
from researchwiki.text.words import CJK

_WORD = re.compile(rf"[{CJK}]{{2}}|(?<!\S)[^\W\d_]{{3,}}(?![^\s.,;:])")
_BRACKET = 6  # points
_FEWEST_CHARACTERS = 5
_MOST_REGIONS = 400  # of a page; more are a chart's labels
_MOST_CROPS = 100  # each is a file in a vault that may be synced


def gather_displays(regions: list[Region], body: Body) -> list[Region]:
    """A numerator, a limit or a bracket is a line of its own, and may not look like a formula by itself."""
    gathered: list[Region] = []
    for _, on_page in groupby(regions, key=lambda region: region.page):
        gathered += _gathered(list(on_page), body)
    return gathered


def displays_to_picture(regions: list[Region]) -> set[Region]:
    """Not the fragments of a formula in a sentence, nor a sentence that is mostly formula."""
    prose: dict[int, list[Rect]] = {region.page: [] for region in regions if region.kind == "equation"}
    for line in (line for region in regions if region.kind == "paragraph" for line in region.lines):
        if line.page in prose and len(_WORD.findall(line.text)) > 1:
            prose[line.page].append(line.box)
    displays = [
        region
        for region in regions
        if region.kind == "equation" and len(region.text) >= _FEWEST_CHARACTERS and _words_in(region) < 5
        if not any(map(partial(ink_of(region).is_near, gap=-3), prose[region.page]))
    ]
    return set(displays[:_MOST_CROPS])


def ink_of(region: Region) -> Rect:
    """A line's own box leaves out what is raised or lowered in it. A large bracket at its end is no character."""
    box = around(
        span.box._replace(top=span.baseline - 0.75 * span.style.size, bottom=span.baseline + 0.2 * span.style.size)
        for line in region.lines
        for span in line.spans
        if line.page == region.page and span.text.strip()
    )
    return box._replace(left=box.left - _BRACKET, right=box.right + _BRACKET)


def _words_in(region: Region) -> int:
    return max(len(_WORD.findall(line.text)) for line in region.lines)


def _is_piece(region: Region) -> bool:
    if region.kind == "equation":
        return _words_in(region) < 5
    return region.kind in ("paragraph", "listing") and not region.style.mono and not _words_in(region)


def _gathered(regions: list[Region], body: Body) -> list[Region]:
    if len(regions) > _MOST_REGIONS or not any(region.kind == "equation" for region in regions):
        return regions
    em = body.style.size
    groups: dict[tuple[int, ...], Rect] = {}  # by the members' places in the reading order
    for number in (number for number, region in enumerate(regions) if _is_piece(region)):
        members: tuple[int, ...] = (number,)
        box = ink_of(regions[number])
        # Pieces that are not read in turn must all but touch, or they could be of two columns.
        while near := [
            key
            for key, other in groups.items()
            if (box.shared_height(other) > -em and box.shared_width(other) > -body.width / 2 and number - 1 in key)
            or (box.shared_height(other) > -em / 2 and box.shared_width(other) > 0)
        ]:
            members, box = tuple(sorted(sum(near, members))), around([box, *map(groups.pop, near)])
        groups[members] = box
    gathered = dict(enumerate(regions))
    for members in groups:
        if any(regions[number].kind == "equation" for number in members):
            gathered[members[0]] = Region([line for number in members for line in regions[number].lines], "equation")
            for number in members[1:]:
                del gathered[number]
    return list(gathered.values())
