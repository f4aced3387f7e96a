"""A text's TeX as MathML. It goes out as a tree and never as markup, so a formula cannot become anything else."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from researchwiki.render.maths import typeset
from researchwiki.serve.response_shapes import MathNode
from researchwiki.text.maths import Maths, find_maths

_OF_LAYOUT = {"mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "displaystyle", "movablelimits"}
_SMALL_SPACE = re.compile(r"\d(?:\.\d+)?em")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{aligned\}")  # the library knows it by another name
_DEEPEST = 60


def typeset_parts(text: str) -> list[str | MathNode]:
    """A formula that Obsidian is given as text stays text here too."""
    parts: list[str | MathNode] = []
    position = 0
    for maths in find_maths(text):
        if formula := _formula(maths):
            parts += [text[position : maths.start], formula]
            position = maths.end
    return [part for part in (*parts, text[position:]) if part]


def _formula(maths: Maths) -> MathNode | None:
    if (harmless := typeset(maths)) is None:
        return None
    tex = _ALIGNED.sub(r"\1{split}", harmless[2:-2] if maths.display else harmless[1:-1])
    try:
        children = [_node(child, _DEEPEST) for child in convert_to_element(tex)]
    except Exception:  # the library's errors for bad TeX have no class in common
        return None
    return MathNode(tag="math", attributes={"display": "block" if maths.display else "inline"}, children=children)


def _node(element: Element, depth_left: int) -> MathNode:
    if not depth_left:
        raise RecursionError
    kept = {
        name: value
        for name, value in element.attrib.items()
        if name in _OF_LAYOUT or (name == "width" and _SMALL_SPACE.fullmatch(value))
    }
    children = [_node(child, depth_left - 1) for child in element]
    text = html.unescape(element.text or "")
    if element.tag == "mi" and len(text) > 1:  # a function's name, which a browser would run into its argument
        return MathNode(tag="mo", attributes={"lspace": "0.1em", "rspace": "0.17em"}, text=text, children=[])
    return MathNode(tag=element.tag, attributes=kept, text=text, children=children)
