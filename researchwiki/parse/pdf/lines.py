"""Printed lines, and the runs of one font that they are made of."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pymupdf

from researchwiki.parse.fields import scripted
from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.geometry import Rect, around

_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|cmb\d|\.B|-(Bd|SB|B)I?t?$|TB$", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|cmti|sfti|\.B?I\b|-It$", re.IGNORECASE)
_MONO = re.compile(r"mono(?!type)|monl|courier|cmtt|sftt|txtt|t1xtt|consol|menlo|typewriter", re.IGNORECASE)
_MATH = re.compile(r"math|cm(mi|sy|ex|bsy)|ms[ab]m|symbol|[tp]x(mi|sy|ex)|rsfs|eu[fs]m|mt(mi|sy|ex)", re.IGNORECASE)
_NOTE_SYMBOLS = re.compile(r"[*∗⋆†‡§¶♠♣♦♢♡, ]+")
_NOTE_NUMBERS = re.compile(r"\d{1,3}(?: ?[,–−-] ?\d{1,3})*,?")
_ENDS_IN_WORD = re.compile(r"(?:[^\W\d]{3}|[.,;:!?”\"’%]|[^\W\d]{3}\)|\d{4}\)) ?$")
_ENDS_IN_SIGN = re.compile("[\u2100-\u2aff]$")
_ENDS_IN_VARIABLE = re.compile(r"(?<!\w)[^\W\d] ?$")
_ENDS_IN_TEN = re.compile(r"(?<![\d.,])10$")
_LABEL = re.compile(r"\W|\(?\w{1,4}[.)]|\[\w+\]|[\dA-Z]{1,2}(\.\d+)*\.?")


class Style(NamedTuple):
    font: str
    size: float
    bold: bool
    italic: bool
    mono: bool
    math: bool
    color: int

    def is_size_of(self, other: "Style") -> bool:
        return abs(self.size - other.size) <= 0.06 * other.size


class Span(NamedTuple):
    text: str
    box: Rect
    baseline: float
    style: Style


@dataclass(slots=True, eq=False)
class PrintedLine:
    spans: list[Span]
    page: int
    box: Rect
    style: Style  # of most of its characters
    baseline: float
    text: str

    @classmethod
    def of(cls, spans: list[Span], page: int) -> "PrintedLine":
        inked = [span for span in spans if span.text.strip()]
        style = main_style(inked)
        baseline = next(span.baseline for span in inked if span.style == style)
        # The boxes of large operators and of some fonts reach into the lines around them.
        left, _, right, _ = around(span.box for span in inked)
        box = Rect(left, baseline - 0.8 * style.size, right, baseline + 0.22 * style.size)
        line = cls(spans, page, box, style, baseline, "")
        line.text = line.spelled()
        return line

    def is_raised(self, span: Span) -> bool:
        return span.style.size < 0.9 * self.style.size and self.baseline - span.baseline > 0.18 * self.style.size

    def level_of(self, span: Span) -> str:
        """`^` for a superscript, `_` for a subscript, and nothing on the baseline."""
        if span.style.size >= 0.9 * self.style.size:
            return ""
        return "^" if self.is_raised(span) else "_" if span.baseline - self.baseline > 0.06 * self.style.size else ""

    @property
    def opening_mark(self) -> str:
        """The raised mark with which a footnote or an affiliation begins."""
        first = next(span for span in self.spans if span.text.strip())
        return first.text.strip() if self.is_raised(first) else ""

    @property
    def has_wide_gaps(self) -> bool:
        inked = [span.box for span in self.spans if span.text.strip()]
        return any(after.left - before.right > 0.7 * self.style.size for before, after in pairwise(inked))

    def spelled(self, footnotes: Collection[str] = ()) -> str:
        """The text with its `^` and `_`, without the marks of `footnotes`, and with raised citations in brackets."""
        text, was_dropped = "", False
        for level, spans in groupby(self._spaced(), key=self.level_of):
            run = "".join(span.text for span in spans)
            if level == "^":
                mark = _raised_text(text, run, footnotes)
                text, was_dropped = text + mark, not mark.strip()
            elif level == "_":
                text += _lowered_text(text, run)
            else:
                text, was_dropped = (text.rstrip() if was_dropped and run.startswith((".", ",")) else text) + run, False
        return tidy(text)

    def with_scripts(self, spans: list[Span]) -> str:
        """Some of its spans, as a title has them. A raised letter there is more often a logo's than an exponent."""
        text = ""
        for level, alike in groupby(spans, key=self.level_of):
            run = "".join(span.text for span in alike)
            if level == "^" and text and re.fullmatch(r"[-−+]?\d+[-−+]? ?", run):
                run = f"^{run.replace('−', '-')}"
            text += _lowered_text(text, run) if level == "_" else run
        return tidy(text)

    def _spaced(self) -> Iterator[Span]:
        """MuPDF puts no space after a mathematical sign, and one between a slanted letter and its index."""
        last = self.spans[0]
        for span in self.spans[1:]:
            gap = (span.box.left - last.box.right) / self.style.size
            if gap > 0.15 and _ENDS_IN_SIGN.search(last.text) and not self.level_of(span):
                last = last._replace(text=f"{last.text} ")
            elif self.level_of(span) and last.style.italic and _ENDS_IN_VARIABLE.search(last.text):
                last, span = last._replace(text=last.text.rstrip()), span._replace(text=span.text.lstrip())
            yield last
            last = span
        yield last

    def share(self, quality: str) -> float:
        """The share of the characters that are `bold`, `italic`, `mono` or `math`."""
        having = sum(len(span.text.strip()) for span in self.spans if getattr(span.style, quality))
        return having / sum(len(span.text.strip()) for span in self.spans)


def main_style(spans: Iterable[Span]) -> Style:
    counts: Counter[Style] = Counter()
    for span in spans:
        counts[span.style] += len(span.text)
    # A formula can have more characters in its indices than on its baseline.
    return max(counts, key=lambda style: counts[style] * style.size**2)


def span_from(raw: dict[str, Any]) -> Span:
    style = _style(raw["font"], round(raw["size"] * 2) / 2, raw["flags"], raw["color"])
    return Span(printable(raw["text"]), Rect(*raw["bbox"]), raw["origin"][1], style)


def lines_from(pieces: Iterable[list[Span]], page: int) -> list[PrintedLine]:
    """Joins the pieces into which MuPDF cuts a line at wide spaces, indices and drawings."""
    runs: list[list[Span]] = []
    last: PrintedLine | None = None
    for spans in pieces:
        if not any(span.text.strip() for span in spans):
            continue
        piece = PrintedLine.of(spans, page)
        if last and _continues(last, piece):
            if piece.box.left - last.box.right > 0.15 * last.style.size:
                runs[-1].append(spans[0]._replace(text=" "))
            runs[-1] += spans
            leader = last if last.style.size >= piece.style.size else piece
            box = leader.box._replace(left=last.box.left, right=max(last.box.right, piece.box.right))
            last = PrintedLine(spans, page, box, leader.style, leader.baseline, piece.text)
        else:
            runs.append(list(spans))
            last = piece
    return _with_late_pieces([PrintedLine.of(spans, page) for spans in runs])


def _with_late_pieces(lines: list[PrintedLine]) -> list[PrintedLine]:
    """Some programs write a line font by font, or print it twice to make it bold."""
    levels: defaultdict[tuple[int, float], list[PrintedLine]] = defaultdict(list)
    for line in lines:
        levels[round(line.baseline), line.style.size].append(line)
    absorbed = set()
    for level in levels.values():
        first, *others = sorted(level, key=lambda line: line.box.left)
        for line in others:
            gap = (line.box.left - first.box.right) / line.style.size
            if -0.2 < gap < 0.45:
                first.spans += [line.spans[0]._replace(text=" " * (gap > 0.15)), *line.spans]
                first.box, first.text = around([first.box, line.box]), first.spelled()
                absorbed.add(line)
            elif line.text == first.text and line.box.left - first.box.left < 1:
                absorbed.add(line)
            else:
                first = line
    return [line for line in lines if line not in absorbed]


def _continues(line: PrintedLine, piece: PrintedLine) -> bool:
    em = max(line.style.size, piece.style.size)
    if abs(line.baseline - piece.baseline) > 0.8 * em or piece.box.right <= line.box.left:
        return False
    gap = (piece.box.left - line.box.right) / em
    if abs(line.baseline - piece.baseline) > 0.55 * em:
        return -1.5 < gap < 0.5 and min(len(line.text), len(piece.text)) < 6
    if _LABEL.fullmatch(line.text):
        return -2 < gap < 2.6
    # Two long pieces with a wide gap are lines of two columns.
    return -2.5 < gap < (1.7 if min(len(line.text), len(piece.text)) < 25 else 1.15)


def is_power_of_ten(before: str, raised: str) -> bool:
    """Such a raised number is no footnote's mark, though the page may have a footnote of that number."""
    return bool(_ENDS_IN_TEN.search(before[-3:]) and re.fullmatch(r"[-−–+]? ?\d+(?:\.\d+)?", raised.strip()))


def _raised_text(before: str, raised: str, footnotes: Collection[str]) -> str:
    mark = raised.strip()
    if not mark:
        return raised
    after = " " if raised.endswith(" ") else ""
    if not before.strip():
        return f"{mark} "
    if mark in ("st", "nd", "rd", "th", "®", "™", "′", "◦", "°"):
        return raised.replace("◦", "°")
    if is_power_of_ten(before, mark):
        return f"^{mark.replace('−', '-').replace('–', '-').replace(' ', '')}{after}"
    follows_word = _ENDS_IN_WORD.search(before[-8:])
    if _NOTE_SYMBOLS.fullmatch(mark):
        return after if follows_word else raised
    if mark in footnotes and (follows_word or re.search(r"\d{3}$|\w\w\d$|[)\]]$", before[-4:])):
        return after
    if follows_word and _NOTE_NUMBERS.fullmatch(mark):
        return f" [{mark}]{after}"
    return f" {mark} " if before.endswith(" ") else scripted("^", mark.replace("−", "-")) + after


def _lowered_text(before: str, lowered: str) -> str:
    if not before.strip() or before.endswith(" ") or not lowered.strip():
        return lowered
    return scripted("_", lowered.replace("−", "-")) + " " * lowered.endswith(" ")


@lru_cache(maxsize=4096)
def _style(font: str, size: float, flags: int, color: int) -> Style:
    return Style(
        font=font.partition("+")[0] if re.search(r"\+\w\w$", font) else font,
        size=max(size, 0.5),
        bold=bool(flags & pymupdf.TEXT_FONT_BOLD or _BOLD.search(font)),
        italic=bool(flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC.search(font)),
        mono=bool(_MONO.search(font)),
        math=bool(_MATH.search(font)),
        color=color,
    )
