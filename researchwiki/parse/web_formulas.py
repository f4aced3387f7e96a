"""Turns a web page's formulas, exponents and indices into text, which the article's extractor would else drop."""

from typing import Any

from researchwiki.parse.fields import scripted
from researchwiki.parse.mathml import in_sentence, tex_of, tidy_tex

# What KaTeX, MathJax and MediaWiki put around a formula's source and its typeset copy.
_WRAPPERS = frozenset(["katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_Display"])
_MATHJAX_2_COPY = "starts-with(@class, 'MathJax') or contains(@class, ' MathJax') or contains(@class, 'MJXc-display')"
_IN_A_LINE = ("p", "li", "td", "th", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "figcaption")


def spell_out_formulas(tree: Any) -> None:
    for script in tree.xpath("//script[starts-with(@type, 'math/tex')]"):
        while copies := script.xpath(f"preceding-sibling::*[1][{_MATHJAX_2_COPY}]"):
            copies[0].drop_tree()
        tex = (script.text or "").replace("% <![CDATA[", "").replace("%]]>", "")
        _replace(script, tidy_tex(tex), display="display" in script.get("type"))
    for container in tree.xpath("//mjx-container[not(.//math)][.//*[@data-latex]]"):
        tex = container.xpath("(.//@data-latex)[1]")[0]
        _replace(container, tidy_tex(tex), display=container.get("display") == "true")
    for image in tree.xpath("//img[@alt][@class='latex' or @class='math' or @class='tex']"):
        _replace(image, tidy_tex(image.get("alt")), display=False)
    for math in tree.xpath("//*[name()='math' or name()='mml:math' or name()='m:math']"):
        wrappers = [math, *filter(_is_wrapper, math.iterancestors())]
        display = math.get("display") == "block" or "katex-display" in wrappers[-1].classes
        _replace(wrappers[-1], tex_of(math), display=display)
    for script in reversed(tree.xpath("//sup | //sub")):
        is_note = script.xpath("(.//a | parent::a)[contains(@href, '#')]")  # its number is no exponent
        _put(script, "" if is_note else scripted("^" if script.tag == "sup" else "_", script.text_content()))
        script.drop_tag()


def _is_wrapper(element: Any) -> bool:
    return element.tag == "mjx-container" or not _WRAPPERS.isdisjoint(element.classes)


def _replace(element: Any, tex: str, *, display: bool) -> None:
    if element.getparent() is None:
        return
    in_cell = next(element.iterancestors("td", "th"), None) is not None
    _put(element, f" $${tex}$$ " if display and tex and not in_cell else in_sentence(tex, in_cell=in_cell))
    if display and next(element.iterancestors(*_IN_A_LINE), None) is None:
        element.tag = "p"
    else:
        element.drop_tag()


def _put(element: Any, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text
