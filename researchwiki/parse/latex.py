"""LaTeX as plain text, in which no word is lost and `10^8` and `x_i` keep their marks."""

import logging
import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

from researchwiki.parse.fields import bracketed, scripted, without_markup

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())

# Signs that pylatexenc does not know.
_SIGNS = {
    "textless": "<", "lt": "<", "textgreater": ">", "gt": ">", "ne": "≠", "textminus": "−", "slash": "/",
    "textbraceleft": "{", "textbraceright": "}", "lbrace": "{", "rbrace": "}", "lbrack": "[", "rbrack": "]",
    "textasciicircum": "^", "textunderscore": "_", "textbar": "|", "textdollar": "$", "textquotedbl": '"',
    "S": "§", "P": "¶", "degree": "°", "percent": "%", "colon": ":", "hyphen": "-", "dots": "…", "|": "‖",
    "textellipsis": "…", "textdagger": "†", "textbullet": "•", "pounds": "£", "euro": "€", "copyright": "©",
    "neg": "¬", "implies": "⇒", "iff": "⇔", "LaTeXe": "LaTeX2e", "par": " ", "newline": " ", "linebreak": " ",
    "space": " ", "enspace": " ", "thinspace": " ", "nobreakspace": " ", "\n": " ", "-": "",
}  # fmt: skip
# These set type or space, and print nothing.
_SILENT = re.compile(
    r"em|bf|it|rm|sc|sf|sl|tt|cal|\w+(?:shape|series|family|size|style|skip|break|page|indent)|indent|normalfont"
    r"|tiny|small|(?i:large|huge|bigg?[lrm]?)|left|right|middle|(?:no)?limits|(?:un)?boldmath|relax|protect|xspace"
    r"|centering|ragged\w+|[hv]fill|\w+rule|hline|nonumber|notag|ignorespaces|sloppy|appendix|selectfont|\W"
)
# Each macro's arguments as pylatexenc spells them, and what is printed of them.
_WITH_ARGUMENTS = {
    **dict.fromkeys(("mathbf", "mathit", "mathsf", "mathtt"), ("{", "%s")),
    **dict.fromkeys(("enquote", "mkbibquote"), ("{", "“%s”")),
    **dict.fromkeys(("noopsort", "phantom", "index", "thanks", "label"), ("{", "")),
    **dict.fromkeys(("href", "foreignlanguage", "raisebox", "scalebox"), ("{{", "%(2)s")),
    **dict.fromkeys(("SI", "qty"), ("[{{", "%(2)s %(3)s")),
    **dict.fromkeys(("makebox", "framebox"), ("[[{", "%(3)s")),
    "operatorname": ("*{", "%(2)s"),
}
_UNPRINTED = re.compile(
    r"documentclass|usepackage|selectlanguage|(?:set|add)(?:length|counter)|(?:re)?new(?:command|environment)"
    r"|providecommand|bibliography|hypersetup|[hv]phantom|[hv]space|(?:define|page)?color"
)

_TEX = re.compile(r"[\\{}~$]|--|``|''")
# Prices are no maths: `$5 to $10` has a digit after each sign, and nothing of TeX's between them.
_MATHS = r"\$\$[^$]+\$\$|\$(?![\d ][^$\\^_=<>]*(?: \$|\$\d))(?:[^$\\]|\\.){1,500}\$|\\\(.{1,500}?\\\)"
_MATHS_ONLY = re.compile(_MATHS)
# People leave these signs unescaped, and mean them.
_MEANT = re.compile(
    rf"(?P<maths>{_MATHS})|\\url\{{(?P<url>[^{{}}]*)\}}|(?P<bare>https?://[^\s{{}}\\]+)|\\."
    r"|(?P<sign>[%&$]|(?<![^\s(=])~(?=\d))"
)


def from_latex(text: str) -> str:
    """One line. Text that TeX itself would refuse is kept as it stands."""
    return without_markup(_printed(text) if _TEX.search(text) else text)


def plain_field(text: str) -> str:
    """A title or abstract of a format that is not TeX."""
    return without_markup(with_plain_maths(text))


def with_plain_maths(text: str) -> str:
    """For text that is not LaTeX, but may hold its maths, as a title that a reference manager took from arXiv does."""
    return _MATHS_ONLY.sub(lambda found: _printed(found[0]).strip() or found[0], text)


def _printed(text: str) -> str:
    syntax, printer = _contexts()
    with suppress(AttributeError, LookupError, RecursionError, TypeError, ValueError):  # a macro lacks its argument
        printed: str = printer.latex_to_text(_MEANT.sub(_escaped, text), latex_context=syntax)
        return unicodedata.normalize("NFC", printed.replace("^∘", "°").replace("^'", "'").replace("\xad", ""))
    return text


def _escaped(found: re.Match[str]) -> str:
    if found["maths"]:
        return re.sub(r"(?<!\\)%", r"\\%", found[0])
    if literal := found["url"] or found["bare"] or found["sign"]:
        return re.sub(r"(?<!\\)([%&$])", r"\\\1", literal).replace("~", r"{\textasciitilde}").replace("-", "{-}")
    return found[0]


class _Printer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    """pylatexenc drops a macro that it has no rule for, and may drop its arguments with it."""

    def nodelist_to_text(self, nodelist: list[Any]) -> str:
        nodes = list(filter(None, nodelist))
        parts: list[str] = []
        for before, node, after in zip([None, *nodes], nodes, [*nodes[1:], None], strict=False):
            text = self.node_to_text(node)
            if _is_group(node) and getattr(before, "chars", "").endswith(("^", "_")):
                text = bracketed(text)
            elif self._is_name(node) and not (_is_group(after) and getattr(after, "nodelist", None)):
                text = node.macroname + node.macro_post_space
            elif _is_bare(node) and text and node.parsing_state.in_math_mode:
                text += node.macro_post_space if hasattr(after, "chars") or text.isascii() else ""
            parts.append(text)
        return "".join(parts)

    def macro_node_to_text(self, node: Any) -> str:
        if self.latex_context.get_macro_spec(node.macroname) or _UNPRINTED.fullmatch(node.macroname):
            return str(super().macro_node_to_text(node))
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        return self.nodelist_to_text(arguments[-1:])

    def _is_name(self, node: Any) -> bool:
        """A macro such as `\\LaTeX`, which is best shown by its name."""
        return (
            _is_bare(node)
            and not self.latex_context.get_macro_spec(node.macroname)
            and not _SILENT.fullmatch(node.macroname)
        )


def _is_bare(node: Any) -> bool:
    return isinstance(node, latexwalker.LatexMacroNode) and not (node.nodeargd and node.nodeargd.argnlist)


def _is_group(node: Any) -> bool:
    return isinstance(node, latexwalker.LatexGroupNode)


def _fraction(node: Any, l2tobj: _Printer) -> str:
    return "/".join(bracketed(l2tobj.nodelist_to_text([part])) for part in node.nodeargd.argnlist)


def _script(node: Any, l2tobj: _Printer) -> str:
    return scripted("^" if node.macroname == "textsuperscript" else "_", l2tobj.node_arg_to_text(node, 0))


@cache
def _contexts() -> tuple[Any, _Printer]:
    rules: dict[str, tuple[str, Any]] = {
        **{name: ("", sign) for name, sign in _SIGNS.items()},
        **_WITH_ARGUMENTS,
        **dict.fromkeys(("frac", "dfrac", "tfrac", "nicefrac", "sfrac"), ("{{", _fraction)),
        **dict.fromkeys(("textsuperscript", "textsubscript"), ("{", _script)),
    }
    syntax, texts = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    syntax.add_context_category("ours", [MacroSpec(name, rule[0]) for name, rule in rules.items()], prepend=True)
    printing = [latex2text.MacroTextSpec(name, rule[1]) for name, rule in rules.items()]
    texts.add_context_category("ours", printing, prepend=True)
    return syntax, _Printer(texts, strict_latex_spaces=True)
