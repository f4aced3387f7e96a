"""Writes maths so that Obsidian typesets it, and nothing else reads anything into it."""

import re

from researchwiki.text.maths import Maths, is_typeset_only, replace_maths

_COLOUR = re.compile(r"\\(?:text)?color ?(?:\[\w+\])? ?\{[^{}]*\}|\\label ?\{[^{}]*\}")
_SYNONYMS = {"bm": "boldsymbol", "textsc": "text", "emph": "textit", "mathbbm": "mathbb", "mathds": "mathbb"}
_SYNONYM = re.compile(rf"(?<=\\)(?:{'|'.join(_SYNONYMS)})(?![A-Za-z])")
# A space means nothing to TeX, and parts a link, a highlight, a Dataview field or an address.
_PAIR = re.compile(r"\[(?=[\[^])|\](?=[(\]])|=(?==)|:(?=:|//)|~(?=~)|!(?=\[)")
_SPECIAL = re.compile(r"\\(?:text\w*|mbox)\{[^{}]*\}|\\.|[<%#]")
_BAR = re.compile(r"\\.|\|")


def typeset(maths: Maths) -> str | None:
    """None for what must be shown as text: it has a command that could act, or that MathJax does not know."""
    tex = _SYNONYM.sub(lambda name: _SYNONYMS[name[0]], _COLOUR.sub("", maths.tex))
    if "`" in tex or "://" in tex or not is_typeset_only(tex):
        return None
    tex = _SPECIAL.sub(_harmless, _PAIR.sub(r"\g<0> ", tex)).strip()
    return maths._replace(tex=tex).in_dollars() if tex else None


def without_bars(markup: str) -> str:
    """For a table, where `|` would end the cell and `\\|` is another sign."""
    names = {"|": r"\vert ", r"\|": r"\Vert "}

    def named(maths: Maths) -> str:
        return maths._replace(tex=_BAR.sub(lambda bar: names.get(bar[0], bar[0]), maths.tex).strip()).in_dollars()

    return replace_maths(
        markup, lambda maths: named(maths) if markup[maths.start] == "$" else markup[maths.start : maths.end]
    )


def _harmless(found: re.Match[str]) -> str:
    if len(found[0]) > 2:  # in words, MathJax would print a command's name
        return found[0].replace("<", "< ").replace("%%", "% %").replace("#", "# ")
    return {"<": r"\lt ", r"\<": r"\lt ", "%": r"\%", "#": r"\#"}.get(found[0], found[0])
