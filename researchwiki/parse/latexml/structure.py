"""Walks a LaTeXML article, by its classes, and collects its blocks in order."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from researchwiki.domain.document import BlockKind
from researchwiki.parse.latexml.equations import read_equations
from researchwiki.parse.latexml.inline import classes, finished, footnotes, is_printed, raw_text, text_of
from researchwiki.parse.latexml.parts import Part
from researchwiki.parse.latexml.tabular import cells_of, is_table, read_grid

_FRONT = frozenset(
    ["ltx_title_document", "ltx_subtitle", "ltx_authors", "ltx_dates", "ltx_date", "ltx_keywords", "ltx_classification"]
)
_EQUATIONS = frozenset(["ltx_equation", "ltx_equationgroup"])
_FLOATS = frozenset(["ltx_figure", "ltx_table", "ltx_float"])
_LISTINGS = frozenset(["ltx_listing", "ltx_verbatim"])
_RUN_IN = frozenset(["ltx_title_theorem", "ltx_title_proof"])
_BLOCKS = (
    _FRONT | _EQUATIONS | _FLOATS | {"ltx_p", "ltx_title", "ltx_caption", "ltx_item", "ltx_bibitem", "ltx_listing"}
)
_BLOCK_TAGS = frozenset(["p", "div", "section", "figure", "li", "dt", "dd", "blockquote", "pre"])
_RANKS = {
    "ltx_part": 1, "ltx_chapter": 2, "ltx_appendix": 2, "ltx_bibliography": 2, "ltx_section": 3, "ltx_subsection": 4,
    "ltx_subsubsection": 5, "ltx_paragraph": 6,
}  # fmt: skip
_CITED_NUMBER = re.compile(r"\d{1,3}")


@dataclass(frozen=True)
class _Place:
    headings: tuple[Part, ...] = ()
    kind: BlockKind = "paragraph"  # of running text here
    floats: bool = False


def read_parts(article: Any) -> list[Part]:
    reader = _Reader(article)
    reader.flow(article, _Place())
    _adopt_captions(reader.parts, reader.table_captions)
    return reader.parts


def _adopt_captions(parts: list[Part], table_captions: set[Part]) -> None:
    """`\\captionof` makes a float of the caption alone, beside its table."""
    free = table_captions - {caption for part in parts for caption in part.captions}
    for number, part in enumerate(parts):
        if part.kind == "table" and not part.captions:
            part.captions = tuple(other for other in parts[max(0, number - 1) : number + 2] if other in free)[:1]
            free.difference_update(part.captions)


class _Reader:
    def __init__(self, article: Any) -> None:
        self.parts: list[Part] = []
        self.table_captions: set[Part] = set()
        self._lead = ""  # a theorem's name or an item's number, which opens the next paragraph
        self._captions: dict[Any, Part] = {}
        self._ranks: dict[Part, int] = {}
        self._numbers = {
            link.get("href").rpartition("#")[2]: number
            for link in article.xpath(".//cite//a[@href]")
            if _CITED_NUMBER.fullmatch(number := link.text_content().strip())
        }

    def flow(self, element: Any, place: _Place) -> None:
        """Running text, with the blocks that stand between its pieces."""
        text = [element.text or ""]
        notes: list[str] = []
        for child in element:
            if is_printed(child) and _is_block(child, in_sentence="ltx_p" in classes(element)):
                self._prose("".join(text), notes, place)
                text, notes = [], []
                place = self._block(child, place)
            elif is_printed(child) and "ltx_tag_item" in classes(child):
                self._lead += f"{label} " if any(map(str.isalnum, label := text_of(child))) else ""
            elif is_printed(child):
                text.append(raw_text(child))
                notes += footnotes(child)
            text.append(child.tail or "")
        self._prose("".join(text), notes, place)

    def _block(self, element: Any, place: _Place) -> _Place:
        """Returns the place of what follows it, which a heading changes."""
        names = classes(element)
        if names & _FRONT:
            self._add("front", text_of(element), _Place())
        elif names & _RUN_IN:
            self._lead += f"{text_of(element)} "
        elif "ltx_title" in names:
            heading = self._add("heading", text_of(element).rstrip(".: "), place)
            self._ranks[heading] = _rank(element.getparent())
            place = replace(place, headings=(*place.headings, heading)) if heading.text else place
        elif "ltx_caption" in names:
            self.parts.append(caption := self._caption(element, place))
            self.table_captions.update([caption] if "ltx_table" in classes(element.getparent()) else [])
        elif "ltx_bibitem" in names:
            self._add("reference", self._reference(element), place)
        elif names & _EQUATIONS:
            self._end_lead(place)
            for kind, text in read_equations(element):
                self._add(kind, text, place)
        elif names & _LISTINGS or element.tag == "pre":
            lines = map(text_of, element.find_class("ltx_listingline"))
            self._listing(list(lines) or element.text_content().splitlines(), place)
        elif "ltx_tabular" in names:
            self._tabular(element, place)
        else:
            self.flow(element, self._inside(element, place))
            return place
        self._notes(list(footnotes(element)), place)
        return place

    def _inside(self, element: Any, place: _Place) -> _Place:
        names = classes(element)
        if "ltx_abstract" in names:
            for title in element.find_class("ltx_title_abstract"):
                title.drop_tree()
            return _Place(headings=(self._add("heading", "Abstract", _Place()),))
        if element.tag == "section":  # a float that the converter failed to close holds the rest of the paper
            return _Place(tuple(heading for heading in place.headings if self._ranks.get(heading, 0) < _rank(element)))
        if "ltx_titlepage" in names:
            return replace(place, kind="front")
        if names & _FLOATS:
            has_notes = "ltx_table" in names and any(map(is_table, element.find_class("ltx_tabular")))
            return replace(place, kind="footnote" if has_notes else "listing", floats=True)
        return place

    def _tabular(self, element: Any, place: _Place) -> None:
        rows = cells_of(element)
        if is_table(element):
            grid, header_rows = read_grid(element)
            captions = tuple(self._caption(caption, place) for caption in _captions_of(element))
            self.parts.append(Part("table", "", place.headings, True, grid, header_rows, captions))
        elif any(map(is_table, element.find_class("ltx_tabular"))):
            for cell in (cell for row in rows for cell in row):
                self.flow(cell, place)
            element.clear(keep_tail=True)  # its footnotes have been read
        else:
            self._listing([" | ".join(filter(None, map(text_of, row))) for row in rows], place)

    def _caption(self, element: Any, place: _Place) -> Part:
        return self._captions.setdefault(element, Part("caption", text_of(element), place.headings, floats=True))

    def _reference(self, item: Any) -> str:
        """With its label only if the text cites it by that. Else the label would pass for the first author."""
        tags = [child for child in item.iterchildren("*") if "ltx_tag" in classes(child)]
        label = self._numbers.get(item.get("id")) or "".join(map(text_of, tags)).strip("[](). ")
        for tag in tags:
            tag.drop_tree()
        is_cited_by_label = bool(re.fullmatch(r"\d{1,3}|[^\s()]{1,12}\d\d[a-z]?", label))
        return f"[{label}] {text_of(item)}" if is_cited_by_label else text_of(item)

    def _prose(self, raw: str, notes: list[str], place: _Place) -> None:
        if text := finished(raw):
            self._add(place.kind, self._lead + text, place)
            self._lead = ""
        self._notes(notes, place)

    def _end_lead(self, place: _Place) -> None:
        self._add(place.kind, self._lead.strip(), place)
        self._lead = ""

    def _notes(self, notes: list[str], place: _Place) -> None:
        for note in notes:
            self._add("footnote", note, replace(place, floats=True))

    def _listing(self, lines: list[str], place: _Place) -> None:
        self._end_lead(place)
        self._add("listing", "\n".join(filter(None, map(finished, lines))), place)

    def _add(self, kind: BlockKind, text: str, place: _Place) -> Part:
        part = Part(kind, text, place.headings, place.floats)
        if text:
            self.parts.append(part)
        return part


def _rank(section: Any) -> int:
    return min((_RANKS[name] for name in classes(section) & _RANKS.keys()), default=len(_RANKS))


def _is_block(element: Any, *, in_sentence: bool) -> bool:
    """Whether it is a block or holds one. A box with one paragraph in it does not part a sentence."""
    names = classes(element)
    if element.tag == "math" or "ltx_note" in names:
        return False
    if "ltx_tabular" in names:
        return not in_sentence or is_table(element) or len(cells_of(element)) > 2
    if in_sentence and "ltx_p" in names and len(element.getparent()) == 1:
        return _holds_block(element, in_sentence)
    return bool(names & _BLOCKS) or element.tag in _BLOCK_TAGS or _holds_block(element, in_sentence)


def _holds_block(element: Any, in_sentence: bool) -> bool:
    return any(_is_block(child, in_sentence=in_sentence) for child in element if is_printed(child))


def _captions_of(tabular: Any) -> list[Any]:
    """Of each float around it, outermost first. A float with a caption for each of its tables pairs them in order."""
    found = []
    for figure in _floats_around(tabular):
        captions = [caption for caption in figure.find_class("ltx_caption") if _floats_around(caption)[:1] == [figure]]
        tables = [table for table in figure.find_class("ltx_tabular") if is_table(table)] if captions[1:] else []
        if len(captions) == len(tables) and tabular in tables:
            found.append(captions[tables.index(tabular)])
        elif len(captions) == 1:
            found += captions
    return found[::-1]


def _floats_around(element: Any) -> list[Any]:
    in_section = takewhile(lambda above: above.tag != "section", element.iterancestors())
    return [above for above in in_section if classes(above) & _FLOATS]
