"""The running text of LaTeXML's elements."""

import re
from collections.abc import Iterator
from typing import Any

from researchwiki.parse.fields import scripted
from researchwiki.parse.latexml.parts import as_error
from researchwiki.parse.mathml import in_sentence, tex_of
from researchwiki.text.plain import one_line

_UNPRINTED_TAGS = frozenset(["button", "script", "style", "nav", "img", "title", "desc", "defs", "template"])
_UNPRINTED = frozenset(
    ["ltx_pagination", "ltx_rdf", "ltx_TOC", "ltx_listing_data", "ltx_phantom", "ltx_nodisplay", "ltx_bib_cited"]
)
_NOTE_LABELS = frozenset(["ltx_note_mark", "ltx_tag_note", "ltx_note_type"])
_APART_TAGS = frozenset(["br", "p", "div", "li", "td", "th", "tr", "foreignobject", "text"])
_APART = frozenset(["ltx_p", "ltx_td", "ltx_item", "ltx_bibblock", "ltx_creator", "ltx_contact", "ltx_listingline"])
_DIGIT_GROUP = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_SEAM = "\ue002"  # on both sides of a formula


def classes(element: Any) -> set[str]:
    return set(element.get("class", "").split())


def is_printed(element: Any) -> bool:
    return (
        isinstance(element.tag, str) and element.tag not in _UNPRINTED_TAGS and _UNPRINTED.isdisjoint(classes(element))
    )


def finished(raw: str) -> str:
    """On one line. Two formulas that touch are one, since `$$` would open a display."""
    text = raw.replace(f"${_SEAM}{_SEAM}$", " ").replace(_SEAM, "").replace("\u200b", "").replace("\xad", "")
    return one_line(_DIGIT_GROUP.sub("", text))


def text_of(element: Any, *, in_cell: bool = False) -> str:
    """Without its footnotes."""
    return finished(_inner(element, in_cell))


def raw_text(element: Any, *, in_cell: bool = False) -> str:
    """For `finished`, once the text around it has been added."""
    if not is_printed(element):
        return ""
    names = classes(element)
    if element.tag == "math":
        return _SEAM + in_sentence(tex_of(element), in_cell=in_cell) + _SEAM
    if "ltx_note" in names or names & _NOTE_LABELS:
        return ""
    inner = _inner(element, in_cell)
    if "ltx_ERROR" in names or "ltx_missing_label" in names or _is_dead_citation(element):
        return as_error(inner)
    if element.tag == "svg":  # often a framed word in a sentence
        return inner.strip()
    if element.tag in ("sup", "sub"):
        return scripted("^" if element.tag == "sup" else "_", finished(inner))
    return f" {inner} " if element.tag in _APART_TAGS or names & _APART else inner


def footnotes(element: Any) -> Iterator[str]:
    """Those in an element, or the one that it is."""
    for note in element.xpath("descendant-or-self::*[contains(concat(' ', @class, ' '), ' ltx_note ')]"):
        if "ltx_role_footnotemark" not in classes(note):
            yield text_of(note)


def _inner(element: Any, in_cell: bool) -> str:
    return (element.text or "") + "".join(raw_text(child, in_cell=in_cell) + (child.tail or "") for child in element)


def _is_dead_citation(element: Any) -> bool:
    return element.tag == "cite" and bool(element.find_class("ltx_missing_citation"))
