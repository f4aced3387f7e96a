"""Makes headings of the bold or italic phrases with which paragraphs open."""

import re

from researchwiki.parse.pdf.characters import letter_share
from researchwiki.parse.pdf.headings import NOT_HEADING, REFERENCES, heading_name
from researchwiki.parse.pdf.lines import PrintedLine, Span
from researchwiki.parse.pdf.regions import LABEL, Body, Region

_LEVEL = 9  # below every heading that has a line of its own
_CONFIDENCE = 0.9
_LONGEST = 14  # words
_SHORTEST_TEXT = 60  # characters; less is a field and its value
_STOPS = (".", ":", "?", "—")
_SENTENCE_START = re.compile(r"[“\"]?[A-Z]")


def split_run_ins(regions: list[Region], body: Body) -> list[Region]:
    """The parts of a structured abstract and the authors in a bibliography are set alike, and are left alone."""
    parts: list[Region] = []
    is_in_text = False
    for region in regions:
        if region.kind == "heading":
            name = heading_name(region.text)
            is_in_text = name != "abstract" and not REFERENCES.fullmatch(name)
        parts += _split(region, body) if is_in_text and region.kind == "paragraph" else [region]
    return parts


def _split(region: Region, body: Body) -> list[Region]:
    lead, rest = _cut_at_plain_text(region.lines)
    if not lead or not rest:
        return [region]
    heading, text = Region(lead, "heading", _LEVEL, confidence=_CONFIDENCE), Region(rest)
    is_text = (
        len(text.text) >= _SHORTEST_TEXT and _SENTENCE_START.match(text.text) and text.style.is_size_of(body.style)
    )
    return [heading, text] if is_text and _is_title(heading) else [region]


def _is_title(lead: Region) -> bool:
    text = lead.text
    return (
        text[0].isupper()
        and len(text) > 2
        and len(text.split()) <= _LONGEST
        and letter_share(text) > 0.5
        and (lead.style.bold or text.endswith(_STOPS))  # italics also mark a name that opens a sentence
        and not (NOT_HEADING.match(text) or LABEL.match(text))
    )


def _cut_at_plain_text(lines: list[PrintedLine]) -> tuple[list[PrintedLine], list[PrintedLine]]:
    """The lines before and after the first word in plain type, if that is in the first two lines."""
    opening = lines[0].spans[0].style
    if not (opening.bold or opening.italic) or opening.math:
        return [], lines
    for number, line in enumerate(lines[:2]):
        for cut, span in enumerate(line.spans):
            is_set_apart = span.style.bold if opening.bold else span.style.italic
            if not (is_set_apart or span.style.math) and any(map(str.isalpha, span.text)):
                # The heading's own stop is often in plain type.
                words = span.text.lstrip(" .:—–")
                stop = span._replace(text=span.text.removesuffix(words), box=span.box._replace(right=span.box.left))
                before = _line([*line.spans[:cut], stop], line.page)
                after = _line([span._replace(text=words), *line.spans[cut + 1 :]], line.page)
                return [*lines[:number], *before], [*after, *lines[number + 1 :]]
    return [], lines


def _line(spans: list[Span], page: int) -> list[PrintedLine]:
    return [PrintedLine.of(spans, page)] if any(span.text.strip() for span in spans) else []
