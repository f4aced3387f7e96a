"""LaTeX as plain text."""

import logging
import re
from contextlib import suppress
from functools import cache
from typing import Any

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from researchwiki.parse.fields import without_markup

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def from_latex(text: str) -> str:
    if re.search(r"[\\{}~]|--|``|''", text):
        # People leave these two unescaped, and mean the signs.
        escaped = re.sub(r"(?<!\\)([%&])", r"\\\1", text)
        with suppress(AttributeError, LookupError, RecursionError, TypeError, ValueError):  # a macro lacks its argument
            text = _latex().latex_to_text(escaped)
    return without_markup(text)


@cache
def _latex() -> Any:
    """pylatexenc drops these signs, which reference managers write for the plain characters."""
    signs = {"textless": "<", "textgreater": ">", "textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^"}
    context = get_default_latex_context_db()
    context.add_context_category("signs", [MacroTextSpec(*sign) for sign in signs.items()], prepend=True)
    return LatexNodes2Text(context)
