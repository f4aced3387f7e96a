"""LaTeXML's display equations, which it sets as tables, as TeX."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from researchwiki.domain.document import BlockKind
from researchwiki.parse.latexml.inline import classes, is_printed, text_of
from researchwiki.parse.mathml import as_words, tex_of
from researchwiki.text.plain import one_line


def read_equations(element: Any) -> Iterator[tuple[BlockKind, str]]:
    """One equation for an aligned group, unless a line of prose parts it."""
    rows = element.find_class("ltx_eqn_row") or list(element.iter("tr")) or [element]
    for is_prose, run in groupby(rows, key=lambda row: bool(row.find_class("ltx_intertext"))):
        if is_prose:
            yield "paragraph", " ".join(map(text_of, run))
        elif lines := [line for line in map(_line, run) if any(line[0])]:
            yield "equation", f"$${_stacked(lines)}$$"


def _line(row: Any) -> tuple[list[str], str]:
    """The row's columns, and its number."""
    numbers = [text_of(tag) for tag in row.find_class("ltx_tag") if re.search("ltx_tag_equation", tag.get("class"))]
    cells = [
        cell for cell in row if is_printed(cell) and not re.search("_pad(left|right)|_eqno", cell.get("class", ""))
    ]
    number = re.sub(r"^\(|\)$|[\\{}]", "", numbers[0]) if numbers else ""
    return [one_line(_tex(cell)) for cell in cells], rf"\tag{{{number.replace('$', '')}}}" if number else ""


def _tex(element: Any) -> str:
    if not is_printed(element) or classes(element) & {"ltx_tag", "ltx_note"}:
        return ""
    if element.tag == "math":
        return f"{tex_of(element)} "
    return as_words(element.text or "") + "".join(_tex(child) + as_words(child.tail or "") for child in element)


def _stacked(lines: list[tuple[list[str], str]]) -> str:
    if len(lines) == 1:
        return " ".join(filter(None, [*lines[0][0], lines[0][1]]))
    width = max(len(cells) for cells, _ in lines)
    name = "align*" if width > 1 else "gather*"
    # Three columns are `eqnarray`'s: the left side, the sign and the right side.
    rows = (f"{f'{c[0]} &{c[1]} {c[2]}' if len(c) == width == 3 else ' &'.join(c)} {tag}".strip() for c, tag in lines)
    body = r" \\ ".join(f"{{}}{row}" if row.startswith("[") else row for row in rows)  # `\\[` would take a length
    return rf"\begin{{{name}}} {body} \end{{{name}}}"
