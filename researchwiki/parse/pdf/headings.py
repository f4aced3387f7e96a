"""Finds the headings among a document's regions, and their levels."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from researchwiki.parse.pdf.characters import folded, letter_share
from researchwiki.parse.pdf.lines import PrintedLine, Style
from researchwiki.parse.pdf.regions import Body, Region, ends_sentence

NUMBER = re.compile(
    r"(?:(?:Appendix|APPENDIX|Chapter|CHAPTER) [A-Z\d]{1,2}\b[.:]?|(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){1,4}\.?"
    r"|\d{1,2}\.?|[IVX]{1,5}\.|[A-Z]\.?|\d\))(?: \|)? (?=\S)"
)
REFERENCES = re.compile(
    r"references?(andnotes|cited)?|bibliography|(literature|works)cited|literatur(verzeichnis)?|参考文献"
)
_USUAL = re.compile(
    r"abstract|summary|introduction|background|relatedworks?|(materials?and)?methods?|methodology|experiments"
    r"|results(anddiscussion)?|discussion|conclusions?|limitations|acknowledge?ments?|appendix|appendices"
    rf"|supplementarymaterials?|(ethics|reproducibility|impact)statement|broaderimpacts?|{REFERENCES.pattern}"
)
_BACK_MATTER = re.compile(
    rf"acknowledge?ments?|authorcontributions|(ethics|reproducibility)statement|{REFERENCES.pattern}"
)
NOT_HEADING = re.compile(
    r"(Theorem|Lemma|Proposition|Corollary|Definition|Remark|Proof|Example)\b(?: \w?[\d.]+|\.)|[•(]"
)
_CONTENTS_ENTRY = re.compile(r"\. ?\. ?\. ?\.")
_LONGEST = 170


class OutlineEntry(NamedTuple):
    level: int
    title: str
    page: int


class _Look(NamedTuple):
    font: str
    size: float
    capitals: bool
    color: int


@dataclass(eq=False)
class _Candidate:
    region: Region
    look: _Look
    number: str
    is_usual: bool
    outline_level: int
    stands_out: bool
    leads_text: bool


def heading_name(text: str) -> str:
    """A heading without its number, folded for comparison."""
    number = NUMBER.match(text)
    return folded(text[number.end() :] if number else text)


def is_usual_heading(text: str) -> bool:
    return bool(_USUAL.fullmatch(heading_name(text)))


def mark_headings(regions: list[Region], body: Body, outline: list[OutlineEntry]) -> list[Region]:
    """Trusts the outline, section numbers and the usual names, and then whatever is set like those."""
    listed: defaultdict[str, list[OutlineEntry]] = defaultdict(list)
    for entry in outline:
        for name in {heading_name(entry.title), folded(entry.title)} - {""}:
            listed[name].append(entry)
    regions = [part for region in regions for part in _split_run_in(region, body, listed)]
    flow = [region for region in regions if region.kind == "paragraph"]
    page_numbers = {(line.page, round(line.baseline)) for part in flow for line in part.lines if line.text.isdecimal()}
    candidates = [
        _candidate(region, flow[n + 1 : n + 4], body, listed)
        for n, region in enumerate(flow)
        if _could_be_heading(region) and not _is_in_contents(region, page_numbers)
    ]
    sure = [candidate for candidate in candidates if _is_sure(candidate, body)]
    looks = {candidate.look for candidate in sure if candidate.stands_out}
    is_numbered = sum(bool(candidate.number) for candidate in sure) >= 4
    is_outlined = sum(bool(candidate.outline_level) for candidate in sure) >= 4
    recurring = Counter(candidate.look for candidate in candidates if candidate.leads_text)
    accepted = set(sure) if is_numbered or is_outlined else {*sure, *_slide_titles(candidates, flow, body)}
    for candidate in candidates:
        if not candidate.stands_out or not _reads_as_title(candidate.region.text):
            continue
        is_large = candidate.look.size > 1.08 * body.style.size
        is_like_sure = candidate.look in looks and (is_large or (candidate.leads_text and not is_numbered))
        is_pattern = not (is_numbered or is_outlined) and candidate.leads_text and recurring[candidate.look] > 1
        if is_like_sure or is_pattern:
            accepted.add(candidate)
    headings = _rejoined([candidate for candidate in candidates if candidate in accepted])
    _set_levels(headings)
    return [region for region in regions if region.lines]


def _reads_as_title(text: str) -> bool:
    return not text.endswith((".", ",", ";", ":")) and text.count(",") < 2 and len(text.split()) <= 16


def _is_in_contents(region: Region, page_numbers: set[tuple[int, int]]) -> bool:
    has_page_number = (region.page, round(region.lines[-1].baseline)) in page_numbers
    return has_page_number and bool(NUMBER.match(region.text) or is_usual_heading(region.text))


def _slide_titles(candidates: list[_Candidate], flow: list[Region], body: Body) -> list[_Candidate]:
    """Large text at the top of most pages."""
    tops = {region.page: region for region in sorted(flow, key=lambda region: -region.box.top)}
    titles = [
        one for one in candidates if one.region is tops[one.region.page] and one.look.size > 1.2 * body.style.size
    ]
    return titles if len(titles) > max(2, len(tops) / 2) else []


def _rejoined(headings: list[_Candidate]) -> list[_Candidate]:
    """Joins a heading to its second line, and a chapter's number to its name."""
    joined = headings[:1]
    for heading in headings[1:]:
        above = joined[-1]
        last, first = above.region.lines[-1], heading.region.lines[0]
        drop = (first.baseline - last.baseline) / above.look.size if first.page == last.page else 0
        is_new = heading.is_usual or heading.outline_level or len(heading.number) > 1 or heading.number.isdecimal()
        is_second_line = 0 < drop < 1.6 and heading.look.font == above.look.font and above.number and not is_new
        if is_second_line or (0 < drop < 4 and re.fullmatch(r"(chapter|appendix|part) \w{1,3}", last.text.lower())):
            above.region.lines += heading.region.lines
            heading.region.lines = []
        else:
            joined.append(heading)
    return joined


def _could_be_heading(region: Region) -> bool:
    text = region.text
    return (
        len(region.lines) <= 3
        and 1 < len(text) <= _LONGEST
        and letter_share(NUMBER.sub("", text, count=1)) > 0.45
        and not (NOT_HEADING.match(text) or _CONTENTS_ENTRY.search(text))
        and region.lines[0].share("math") < 0.5
    )


def _outline_level(text: str, page: int, listed: dict[str, list[OutlineEntry]]) -> int:
    entries = listed.get(heading_name(text)) or listed.get(folded(text), [])
    return next((entry.level for entry in entries if abs(entry.page - page) <= 1), 0)


def _candidate(region: Region, after: list[Region], body: Body, listed: dict[str, list[OutlineEntry]]) -> _Candidate:
    text, style = region.text, region.style
    spans = [span for line in region.lines for span in line.spans if any(map(str.isalpha, span.text))]
    number = NUMBER.match(text)
    capitals = text.isupper() and len(text) > 4
    plain = sum(len(span.text) for span in spans if _is_plain(span.style, body))
    size = max((span.style.size for span in spans), default=style.size)
    is_different = (capitals or plain < 0.2 * len(text)) and not style.mono
    return _Candidate(
        region,
        _Look(style.font, size, capitals, style.color),
        number=number[0].strip() if number else "",
        is_usual=is_usual_heading(text) and not text[0].islower(),
        outline_level=_outline_level(text, region.page, listed),
        stands_out=is_different and size > 0.88 * body.style.size and not text[0].islower(),
        leads_text=_leads_text(region, after, body),
    )


def _is_plain(style: Style, body: Body) -> bool:
    return style.font == body.style.font and style.size < 1.08 * body.style.size and style.color == body.style.color


def _leads_text(region: Region, after: list[Region], body: Body) -> bool:
    """Whether running text follows, at once or after a subheading."""
    for following in after[:2]:
        if following.is_prose(body):
            return not following.text[0].islower()
        if len(following.lines) > 2 or following.style.size > region.style.size or following.style == region.style:
            break
    return False


def _is_sure(candidate: _Candidate, body: Body) -> bool:
    region = candidate.region
    if candidate.outline_level:
        return candidate.stands_out or bool(candidate.number) or region.style.bold or candidate.leads_text
    if candidate.is_usual:
        is_marked = candidate.stands_out or region.style.bold or candidate.look.capitals
        return is_marked or (candidate.leads_text and not region.text.endswith("."))
    if not (candidate.number and candidate.stands_out) or region.text[len(candidate.number) + 1].islower():
        return False
    if candidate.number.endswith(")") and not region.style.italic:
        return False
    is_strong = candidate.look.capitals or candidate.look.size > 1.08 * body.style.size
    if re.fullmatch(r"\d+\.?|[A-Z]", candidate.number):  # also how a list item or a sentence begins
        return is_strong or (region.style.bold and candidate.leads_text and _reads_as_title(region.text))
    return is_strong or region.style.bold or candidate.leads_text


def _set_levels(headings: list[_Candidate]) -> None:
    has_roman = any(heading.number in ("II.", "III.") for heading in headings)
    top_of_outline = min((heading.outline_level for heading in headings if heading.outline_level), default=1)
    known: defaultdict[_Look, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        level = _number_level(heading, has_roman) or max(0, heading.outline_level - top_of_outline + 1)
        heading.region.kind, heading.region.level = "heading", level
        if level:
            known[heading.look][level] += 1
    if not known:
        usual = [heading.look for heading in headings if heading.is_usual] or [heading.look for heading in headings]
        for look in usual:
            if look.size >= max(other.size for other in set(usual)) or usual.count(look) > 2:
                known[look][1] += 1
    top_size = min((look.size for look, levels in known.items() if levels.most_common(1)[0][0] == 1), default=0)
    for heading in headings:
        if not heading.number and _BACK_MATTER.fullmatch(heading_name(heading.region.text)):
            heading.region.level = 1
        elif not heading.region.level and heading.look in known:
            heading.region.level = known[heading.look].most_common(1)[0][0]
        elif not heading.region.level:
            heading.region.level = 1 if heading.is_usual or heading.look.size > top_size else 2
            heading.region.confidence = 0.9


def _number_level(heading: _Candidate, has_roman: bool) -> int:
    number = heading.number
    if not number or (len(number) == 1 and number.isalpha() and heading.outline_level):
        return 0
    if number.endswith(")"):
        return 3
    if has_roman and re.fullmatch(r"[A-Z]\.", number):
        return 1 if number in ("I.", "V.", "X.") and heading.look.capitals else 2
    return number.rstrip(".").count(".") + 1


def _split_run_in(region: Region, body: Body, listed: dict[str, list[OutlineEntry]]) -> list[Region]:
    """Parts a heading from the text that it shares a line or a region with."""
    first = region.lines[0]
    if region.kind != "paragraph":
        return [region]
    for count, (line, following) in enumerate(pairwise(region.lines[:3]), start=1):
        text = " ".join(line.text for line in region.lines[:count])
        is_named = _outline_level(text, region.page, listed) or (is_usual_heading(text) and not ends_sentence(text))
        if (is_named and not following.text[0].islower() and not _outline_level(region.text, region.page, listed)) or (
            NUMBER.match(text)
            and NUMBER.match(following.text)
            and len(region.lines) < 5
            and (following.style.bold or region.text.isupper())
        ):
            return [Region(region.lines[:count]), Region(region.lines[count:])]
    cut = next((n for n, span in enumerate(first.spans) if body.is_font_of(span.style) and len(span.text) > 8), 0)
    if not cut or not any(span.text.strip() for span in first.spans[:cut]) or not first.spans[cut].text.strip():
        return [region]
    lead, rest = PrintedLine.of(first.spans[:cut], first.page), PrintedLine.of(first.spans[cut:], first.page)
    is_named = _outline_level(lead.text, region.page, listed) or heading_name(lead.text).startswith("acknowledg")
    is_numbered = re.match(r"\d+\.\d+\.? [A-Z].*\.$", lead.text) and lead.share("bold") > 0.6
    if (is_named or is_numbered) and rest.text[0].isupper():
        return [Region([lead]), Region([rest, *region.lines[1:]])]
    return [region]
