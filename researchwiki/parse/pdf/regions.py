"""Groups a page's lines into regions: paragraphs, headings, captions and scraps."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from researchwiki.domain.document import BlockKind, Table
from researchwiki.parse.pdf.characters import letter_share
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.lines import PrintedLine, Style, main_style
from researchwiki.parse.pdf.pages import Page

LABEL = re.compile(
    r"(?:(?:Supplementary|Extended Data|Appendix) )?"
    r"(?:(?P<table>Table|TABLE|Tab\.|Tabelle|Tableau|Tabla|표|表)|(?P<figure>Figure|FIGURE|Fig\.?|FIG\.?|Abbildung|Figura|그림|図|图)"
    r"|Algorithm|Listing)"
    r" ?(?:[A-Z]?[.-]?\d+(?:[.-]\d+)*[a-z]?|[IVXL]+)\b"
)
BULLET = re.compile(r"[•◦▪■●‣∙➢✓] ?|[–∗*·-] |\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})\) |\d{1,2}\. (?=[A-Z])")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’')\]]*(?: ?\[[\d,– -]+\])?$")
_OPEN_REGIONS = 6  # how far back a line looks for its region, since some programs write columns row by row


@dataclass(frozen=True)
class Body:
    """How the document's running text is set."""

    style: Style
    pitch: float  # from one baseline to the next
    width: float  # of a full line

    def is_font_of(self, style: Style) -> bool:
        return style.font == self.style.font and style.is_size_of(self.style)


@dataclass(eq=False)
class Region:
    lines: list[PrintedLine]
    kind: BlockKind = "paragraph"
    level: int = 0  # of a heading, from 1
    table: Table | None = None
    area: Rect | None = None  # of a table, with its rules
    row_boxes: tuple[Rect, ...] = ()  # of a table: its header, then each row
    confidence: float = 1.0

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def box(self) -> Rect:
        """On its first page."""
        return around(line.box for line in self.lines if line.page == self.page)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def style(self) -> Style:
        return main_style(span for line in self.lines for span in line.spans)

    def is_prose(self, body: Body) -> bool:
        """Whether this looks like running text of more than one line."""
        first = self.lines[0]
        return (
            len(self.lines) > 1
            and first.box.width > 13 * body.style.size
            and any(body.is_font_of(line.style) for line in self.lines[:3])
            and letter_share(self.text) > 0.65
        )


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-30:])) and not text.endswith(("et al.", "e.g.", "i.e.", " vs.", "Fig."))


def find_body(pages: list[Page]) -> Body:
    # Later pages count for less: an appendix of prompts or a long bibliography can outweigh the paper.
    weights: dict[Style, float] = {}
    for page in pages:
        for line in page.lines:
            weight = len(line.text) * (1 if len(line.text) > 30 else 0.1) * (1 if page.number <= 8 else 0.1)
            weights[line.style] = weights.get(line.style, 0) + weight
    style = max(weights, key=lambda style: weights[style])
    pitches = Counter(
        round(below.baseline - above.baseline)
        for page in pages
        for above, below in pairwise(page.lines)
        if above.style == below.style == style and 0.9 < (below.baseline - above.baseline) / style.size < 2.6
    )
    widths = sorted(line.box.width for page in pages for line in page.lines if line.style == style)
    pitch = max(pitches, key=lambda pitch: pitches[pitch], default=1.2 * style.size)
    return Body(style, pitch, widths[len(widths) * 2 // 3])


def group_lines(page: Page, body: Body) -> list[Region]:
    regions: list[Region] = []
    for line in page.lines:
        above = next((region for region in regions[: -_OPEN_REGIONS - 1 : -1] if _is_under(region, line, body)), None)
        if above and not _starts_anew(above, line, page):
            above.lines.append(line)
        else:
            regions.append(Region([line], "caption" if _opens_caption(line, above) else "paragraph"))
    return regions


def _is_under(region: Region, line: PrintedLine, body: Body) -> bool:
    last = region.lines[-1]
    size = max(last.style.size, line.style.size)
    widest = max(1.42 * size, 1.16 * body.pitch * min(1.5, size / body.style.size))
    if size > 1.25 * body.style.size:
        widest = max(widest, 1.7 * size)
    return 0.5 * size < line.baseline - last.baseline <= widest and last.box.shared_width(line.box) > -size


def _starts_anew(region: Region, line: PrintedLine, page: Page) -> bool:
    last, em = region.lines[-1], line.style.size
    if _is_ruled_off(last, line, page):
        return True
    if region.kind == "caption":
        # The label alone, or in a larger font, can stand above the caption's text.
        return not (LABEL.fullmatch(last.text.rstrip(".:")) or abs(_largest(last) - _largest(line)) < 0.12 * em)
    is_next_note = line.opening_mark and region.lines[0].opening_mark
    opens_byline = page.is_opening and line.text.lower() == "by"
    if is_next_note or opens_byline or _opens_caption(line, region) or _changes_font(last, line):
        return True
    right = max(line.box.right, *(earlier.box.right for earlier in region.lines[-3:]))
    is_short = last.box.right < right - 1.5 * em
    if BULLET.match(line.text) and (is_short or ends_sentence(last.text) or not line.text[0].isascii()):
        return True
    if not ends_sentence(last.text) or line.text[0].islower():
        return False
    is_indented = line.box.left > last.box.left + 0.6 * em and not BULLET.match(last.text)
    first_word = line.box.width * (len(line.text.split()[0]) + 1) / len(line.text)
    has_lead_in = line.spans[0].style.bold and not last.spans[-1].style.bold
    return is_indented or has_lead_in or (is_short and last.box.right + first_word + em < right)


def _largest(line: PrintedLine) -> float:
    return max(span.style.size for span in line.spans if span.text.strip())


def _is_ruled_off(last: PrintedLine, line: PrintedLine, page: Page) -> bool:
    top, width = last.baseline + 0.2 * last.style.size, max(last.box.width, line.box.width)
    return any(top < rule.mid_y < line.box.top and rule.shared_width(line.box) > 0.6 * line.box.width
               and rule.width > 0.6 * width for rule in page.rules)  # fmt: skip


def _changes_font(last: PrintedLine, line: PrintedLine) -> bool:
    """Whether one of the two lines is set wholly apart from the other, as a heading is from its text."""
    if not line.style.is_size_of(last.style) and abs(_largest(last) - _largest(line)) > 0.06 * _largest(last):
        return True
    if last.text.endswith("-") or line.text[0].islower():
        return False
    fonts_above, fonts_below = _fonts(last), _fonts(line)
    if fonts_above & fonts_below:
        return False
    is_emphasis = last.style.bold == line.style.bold and last.style.color == line.style.color
    return not is_emphasis or ends_sentence(last.text) or last.box.right < line.box.right - 3 * line.style.size


def _fonts(line: PrintedLine) -> set[str]:
    return {span.style.font for span in line.spans if any(map(str.isalpha, span.text))}


def _opens_caption(line: PrintedLine, above: Region | None) -> bool:
    label = LABEL.match(line.text)
    if not label:
        return False
    rest = line.text[label.end() :].strip()
    stands_out = line.spans[0].style.bold
    if above and len(above.lines[-1].text) > 30 and line.style.is_size_of(above.lines[-1].style):
        # Running text can happen to break its line before "Table 2."
        return above.kind != "caption" and (rest.startswith(":") or (stands_out and ends_sentence(above.text)))
    return (
        not rest
        or rest[0] in ":.|—–"
        or (rest[0].isalpha() and not rest[0].islower())
        or (stands_out and not rest[0].islower())
    )
