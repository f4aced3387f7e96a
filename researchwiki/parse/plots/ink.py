"""What is drawn and written on a page, as plain values."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pymupdf

from researchwiki.parse.pdf.geometry import Rect, around

Point = tuple[float, float]
Colour = tuple[float, ...]

HAIR = 0.05  # points by which coordinates that are meant to be equal may differ

_SMALLEST_TILE = 12
_MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}
_NUMBER = re.compile(
    r"\$?(?P<sign>[-+]?)(?:(?:(?P<factor>[\d.]+)[×x·])?(?P<base>10|2)\^(?P<power>[-+]?\d{1,3}(?:\.\d+)?)"
    r"|(?P<plain>(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)\.?\d*(?:[eE][-+]?\d{1,2})?)(?P<unit>[kKMBGT%x×]|st|nd|rd|th|))"
)


class Path(NamedTuple):
    """One unbroken run of the pen."""

    points: tuple[Point, ...]  # of a curve, only those that it passes through
    box: Rect
    stroke: Colour | None
    fill: Colour | None
    dashes: tuple[float, ...]
    is_curved: bool
    clip: Rect | None

    @property
    def is_closed(self) -> bool:
        return len(self.points) > 2 and math.dist(self.points[0], self.points[-1]) < HAIR

    @property
    def is_rule(self) -> bool:
        return not self.is_curved and min(self.box.width, self.box.height) < HAIR

    @property
    def is_rectangle(self) -> bool:
        is_square = all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < HAIR for a, b in pairwise(self.points))
        return self.is_closed and len(self.points) <= 6 and is_square and not self.is_curved


class Label(NamedTuple):
    text: str  # with `^` before a superscript
    box: Rect
    size: float
    direction: Point = (1, 0)
    words: tuple[tuple[str, Rect], ...] = ()

    @property
    def number(self) -> float | None:
        found = _NUMBER.fullmatch(re.sub("[−–]", "-", self.text.replace(" ", "")))
        try:
            if not found:
                return None
            if found["base"]:
                value = float(found["factor"] or 1) * math.pow(int(found["base"]), float(found["power"]))
            else:
                value = float(found["plain"].replace(",", "")) * _MAGNITUDES.get(found["unit"], 1)
        except (ValueError, OverflowError):
            return None
        return -value if found["sign"] == "-" else value


class Ink(NamedTuple):
    paths: list[Path]
    labels: list[Label]
    images: list[Rect]


def read_ink(page: pymupdf.Page, area: Rect) -> Ink:
    paths = [path for path in _paths(page) if area.is_near(path.box, HAIR)]
    labels = [label for label in _labels(page) if area.holds(label.box)]
    images = (Rect(*image["bbox"]) for image in page.get_image_info())
    return Ink(paths, labels, [image for image in images if area.is_near(image, 0)])


def _paths(page: pymupdf.Page) -> Iterator[Path]:
    clips: dict[int, Rect] = {}
    drawings, pattern_level = page.get_cdrawings(extended=True), math.inf
    for number, drawing in enumerate(drawings):
        if drawing["level"] > pattern_level:
            continue
        pattern_level = math.inf
        clips = {level: clip for level, clip in clips.items() if level < drawing["level"]}
        clip = clips[max(clips)] if clips else None
        if drawing["type"] == "clip" and _is_hatching(inside := drawings[number + 1 : number + 3]):
            pattern_level, (tile, hatch) = drawing["level"], inside
            # Each hatching passes for a kind of dashes, so that it tells one series from another.
            look = (len(hatch["items"]), *(round(b - a) for a, b in zip(*hatch["items"][0][1:3], strict=False)))
            yield from _visible(drawing, None, _colour(tile, "fill", "fill_opacity"), look, clip)
        elif drawing["type"] == "clip":
            own = Rect(*drawing["scissor"])
            clips[drawing["level"]] = own.cut_to(clip) if clip else own
        elif drawing["type"] in ("s", "f", "fs"):
            stroke, fill = _colour(drawing, "color", "stroke_opacity"), _colour(drawing, "fill", "fill_opacity")
            dashes = tuple(map(float, re.findall(r"[\d.]+", (drawing.get("dashes") or "").partition("]")[0])))
            yield from _visible(drawing, stroke, fill, dashes, clip)


def _is_hatching(drawings: list[dict[str, Any]]) -> bool:
    """MuPDF gives a hatched shape as a clip, and in it a square tile and the strokes on that."""
    if [drawing["type"] for drawing in drawings] != ["f", "fs"] or drawings[0]["level"] != drawings[1]["level"]:
        return False
    tile, hatch = drawings
    box = Rect(*tile["rect"])
    is_tile = len(tile["items"]) == 1 and abs(box.width - box.height) < HAIR and box.width > _SMALLEST_TILE
    return is_tile and Rect(*hatch["rect"]).width > 0.9 * box.width and hatch["items"][0][0] in ("l", "c")


def _visible(
    drawing: dict[str, Any], stroke: Colour | None, fill: Colour | None, dashes: tuple[float, ...], clip: Rect | None
) -> Iterator[Path]:
    runs = _runs(drawing) if stroke or fill else []
    boxes = [around(Rect(*point, *point) for point in points) for points, _ in runs]
    # Letters that were turned into outlines would pass for markers.
    if not stroke and any(
        run[1] and len(run[0]) > 12 and box.height < 12 for run, box in zip(runs, boxes, strict=True)
    ):
        return
    for (points, is_curved), box in zip(runs, boxes, strict=True):
        if clip is None or clip.is_near(box, HAIR):
            yield Path(tuple(points), box, stroke, fill, dashes, is_curved, clip)


def _colour(drawing: dict[str, Any], name: str, opacity: str) -> Colour | None:
    colour = drawing.get(name)
    return tuple(round(part, 2) for part in colour) if colour and drawing.get(opacity) != 0 else None


def _runs(drawing: dict[str, Any]) -> list[tuple[list[Point], bool]]:
    runs: list[tuple[list[Point], bool]] = []
    for kind, *values in drawing["items"]:
        if kind == "re":
            left, top, right, bottom = values[0]
            runs.append(([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], False))
        elif kind == "qu":
            runs.append(([values[0][corner] for corner in (0, 1, 3, 2, 0)], False))
        elif runs and runs[-1][0][-1] == values[0]:
            runs[-1][0].append(values[-1])
            runs[-1] = runs[-1][0], runs[-1][1] or kind == "c"
        else:
            runs.append(([values[0], values[-1]], kind == "c"))
    is_shut = drawing.get("closePath") or drawing["type"] != "s"
    for points, _ in runs:
        if is_shut and len(points) > 2 and points[0] != points[-1]:
            points.append(points[0])
    return runs


def _labels(page: pymupdf.Page) -> Iterator[Label]:
    """Runs of words. Numbers that stand side by side are a label each."""
    phrase: list[Label] = []
    for word, is_joined in [*_words(page), (None, False)]:
        if phrase and not is_joined:
            whole = phrase[0]._replace(text=" ".join(w.text for w in phrase), box=around(w.box for w in phrase))
            yield from (
                phrase
                if all(w.number is not None for w in phrase)
                else [whole._replace(words=tuple((w.text, w.box) for w in phrase))]
            )
            phrase = []
        phrase += [word] if word else []


def _words(page: pymupdf.Page) -> list[tuple[Label, bool]]:
    """Each word, and whether it goes on from the one before. A box is that of the capitals."""
    words: list[tuple[Label, bool]] = []
    end = baseline = 0.0
    is_spaced = False
    for letter, (x, y), width, size, (cos, sin) in _letters(page):
        if letter.isspace():
            is_spaced = True
            continue
        along, across = x * cos + y * sin, y * cos - x * sin
        corners = ((x + a * cos + b * sin, y + a * sin - b * cos) for a in (0, width) for b in (0, 0.7 * size))
        box = around(Rect(*corner, *corner) for corner in corners)
        last = words[-1][0] if words else None
        gap, rise = ((along - end) / last.size, (baseline - across) / last.size) if last else (1, 0)
        goes_on = bool(last and last.direction == (cos, sin) and -0.5 < gap < 0.7 and abs(rise) < 0.6)
        is_raised = rise > 0.2
        # The width of a slanted letter is not known. Crowded ticks may touch, and a minus then begins the next.
        is_spaced |= gap > (0.6 if cos and sin else 0.25)
        is_spaced |= bool(last and letter == "−" and last.number is not None and not is_raised)
        if last and goes_on and not is_spaced:
            mark = "^" if is_raised and "^" not in last.text else ""
            box = box._replace(top=last.box.top, bottom=last.box.bottom) if is_raised and not sin else box
            words[-1] = last._replace(text=last.text + mark + letter, box=around((last.box, box))), words[-1][1]
        else:
            words.append((Label(letter, box, size, (cos, sin)), goes_on))
            baseline = across
        end, is_spaced = along + width, False
    return words


def _letters(page: pymupdf.Page) -> Iterator[tuple[str, Point, float, float, Point]]:
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_INHIBIT_SPACES)["blocks"]:
        for line in block.get("lines", ()):
            cos, sin = (round(part, 3) for part in line["dir"])
            for span in line["spans"]:
                for letter in span["chars"] if span["size"] > 0 else ():
                    box = Rect(*letter["bbox"])
                    width = box.width if not sin else box.height if not cos else 0.6 * span["size"]
                    yield letter["c"], letter["origin"], width, span["size"], (cos, sin)
