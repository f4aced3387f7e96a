"""Reads scanned pages with Tesseract."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median

import pymupdf

from researchwiki.errors import UnreadableFile
from researchwiki.parse.pdf.geometry import around
from researchwiki.parse.pdf.lines import Span, lines_from, span_from
from researchwiki.parse.pdf.pages import Page
from researchwiki.parse.pdf.word_edges import WordEdges

_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_SPACE_BY_UNSPACED = re.compile(rf"(?<={_UNSPACED.pattern}) | (?={_UNSPACED.pattern})")
_DPI = 200
_LONGEST_SIDE = 3000  # pixels


def recognise(source: pymupdf.Page, page: Page, languages: Sequence[str]) -> None:
    """Gives a scanned page its lines: none where Tesseract is not installed."""
    page.lines = []
    if not (tessdata := _tessdata()):
        return
    if problem := missing_languages(languages):
        raise problem
    dpi = max(1, min(_DPI, int(72 * _LONGEST_SIDE / max(source.rect.width, source.rect.height))))
    textpage = source.get_textpage_ocr(language="+".join(languages), dpi=dpi, full=True, tessdata=tessdata)
    raw_lines = (line for block in textpage.extractDICT()["blocks"] for line in block.get("lines", ()))
    pieces = [[span_from(span) for span in line["spans"]] for line in raw_lines]
    every = [span for spans in pieces for span in spans if span.text.strip()]
    if sum(bool(_UNSPACED.search(span.text)) for span in every) > len(every) / 2:
        pieces = [[_as_one(line)] for line in _in_lines(every)]
    # Specks and the shadow of the page's edge are read as lone characters.
    words = [spans for spans in pieces if len("".join(span.text for span in spans).strip()) > 1]
    sizes = sorted(span.style.size for spans in words for span in spans)
    evened = ([_evened(span, sizes[len(sizes) // 2]) for span in spans] for spans in words)
    page.lines, page.words = lines_from(evened, page.number), WordEdges(textpage)


def missing_languages(languages: Sequence[str]) -> UnreadableFile | None:
    """What to tell the user, if Tesseract lacks the pack of any of them."""
    tessdata = _tessdata()
    packs = Path(tessdata).rglob("*.traineddata") if tessdata else ()
    installed = sorted(pack.relative_to(tessdata or "").with_suffix("").as_posix() for pack in packs)
    if not (missing := [language for language in languages if language not in installed]):
        return None
    packages = " ".join(f"tesseract-ocr-{name.lower().replace('_', '-').replace('/', '-')}" for name in missing)
    has = ", ".join(name for name in installed if name != "osd") or "none"
    return UnreadableFile(
        f"Tesseract has no language pack for {', '.join(missing)}, which `ocr_languages` names. It has {has}.",
        f"Run `apt install {packages}` or `brew install tesseract-lang`, or correct `ocr_languages` in "
        "config/settings.yaml.",
    )


def _in_lines(spans: list[Span]) -> list[list[Span]]:
    """For Chinese and Japanese, Tesseract's order is right, but the height and size that it gives a word are not."""
    em = median(span.box.width / len(span.text) for span in spans)
    lines = [spans[:1]]
    for before, span in pairwise(spans):
        is_level = abs(span.box.top - before.box.top) < 2 * em
        if is_level and span.box.left > before.box.left - 2 * em and span.box.left < before.box.right + 3 * em:
            lines[-1].append(span)
        else:
            lines.append([span])
    return lines


def _as_one(line: list[Span]) -> Span:
    text = _SPACE_BY_UNSPACED.sub("", " ".join(span.text.strip() for span in line))
    box, top = around(span.box for span in line), median(span.box.top for span in line)
    size = max(1, round(box.width / sum(0.5 if character.isascii() else 1 for character in text)))
    return Span(text, box._replace(top=top, bottom=top + size), top + size, line[0].style._replace(size=size))


def _evened(span: Span, usual_size: float) -> Span:
    """Tesseract guesses a size for each line, so only a large difference means anything."""
    if span.style.size > 1.6 * usual_size:
        return span
    return span._replace(style=span.style._replace(size=usual_size), baseline=span.box.top + usual_size)


@cache
def _tessdata() -> str | None:
    try:
        return str(pymupdf.get_tessdata())
    except RuntimeError:
        return None
