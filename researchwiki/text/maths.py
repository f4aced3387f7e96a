"""TeX maths in a text: where it is, and what it says in plain signs."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from researchwiki.text.tex_commands import COMMANDS

_DELIMITED = re.compile(
    r"""
      (?<!\\)\$\$ (?P<dollars>(?:\\.|[^$\\]){1,20000}) \$\$
    | (?<!\\)\$ (?P<dollar>(?:\\.|[^$\\]){1,2000}) \$
    | (?<!\\)\\\( (?P<round>(?:\\[^()]|[^$\\]){1,2000}) \\\)
    | (?<!\\)\\\[ (?P<square>(?:\\[^\[\]]|[^$\\]){1,20000}) \\\]
    """,
    re.VERBOSE | re.DOTALL,
)
_SURELY_TEX = re.compile(r"\\[A-Za-z]|(?<!\\)[\^_]\{|\^")
_LIKE_TEX = re.compile(r"\\[A-Za-z%]|(?<!\\)[\^_{=]")
_OPERATOR = re.compile(r"\w ?[+<>/(] ?\w| - ")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)

_UNPRINTED = re.compile(
    r"\\(?:begin\{(?:array|alignat\*?|alignedat)\}|begin|end|[hv]?phantom|[hm]space\*?|label|(?:text)?color)"
    r" ?\{[^{}]*\}"
)
_TAG = re.compile(r"\\tag\*? ?\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dtc]?frac ?(\{(?:[^{}]|\{[^{}]*\})*\}|\w) ?(\{(?:[^{}]|\{[^{}]*\})*\}|\w)")
_SIGN = re.compile(r"\\([A-Za-z]+) ?|\\(.)|[{}&~]", re.DOTALL)
_PRINTS_NOTHING = re.compile(
    r"(?:math|text|sym|wide|over|under)\w*|\w+(?:style|size)|[bB]igg?[lrm]?|left|right|middle|(?:no)?limits|bf|rm|it|sf"
    r"|tt|cal|bm|pmb|boldsymbol|operatorname|[mhf]box|boxed|hat|bar|tilde|vec|d?dot|nonumber|notag|small|emph|ce"
)
_SPACED = {"\\": " ", ",": "\u2009", ";": " ", ":": " ", "!": "", "|": "‖", "&": " ", "~": " ", "{": "", "}": ""}


class Maths(NamedTuple):
    start: int
    end: int
    tex: str  # without its delimiters
    display: bool

    def in_dollars(self) -> str:
        return f"$${self.tex}$$" if self.display else f"${self.tex}$"


def find_maths(text: str) -> Iterator[Maths]:
    r"""What stands between `$`, `$$`, `\( \)` or `\[ \]`, and is no price or escaped bracket."""
    if "$" not in text and "\\" not in text:
        return
    position = 0
    while match := _DELIMITED.search(text, position):
        if maths := _maths(match):
            yield maths
        position = maths.end if maths else match.start() + 1


def maths_at(text: str, position: int) -> Maths | None:
    match = _DELIMITED.match(text, position)
    return _maths(match) if match else None


def _maths(match: re.Match[str]) -> Maths | None:
    kind = match.lastgroup or ""
    inner, (start, end) = match[kind], match.span()
    if kind == "dollar" and not _is_between_dollars(
        inner, match.string[start - 1 : start], match.string[end : end + 1]
    ):
        return None
    if kind == "square" and not (_LIKE_TEX.search(inner) or (inner[0].isspace() and _OPERATOR.search(inner))):
        return None  # clippers write a citation as `\[12\]`
    tex = re.sub(r"(?<!\\)\\$", "", " ".join(inner.split())).rstrip()
    return Maths(start, end, tex, kind in ("dollars", "square")) if tex else None


def _is_between_dollars(inner: str, before: str, after: str) -> bool:
    """As Pandoc tells maths from money, unless the TeX leaves no doubt: `CO$_2$`, `$\\sim$70`."""
    if inner[0].isspace() or inner[-1].isspace():
        return inner[0].isspace() == inner[-1].isspace() and bool(_SURELY_TEX.search(inner)) and not before.isalnum()
    if before.isalnum() or after.isdigit():
        return bool(_SURELY_TEX.search(inner)) or inner[0] == "_" or inner in ("<", ">", "=", "+", "-")
    return True


def replace_maths(text: str, replacement: Callable[[Maths], str]) -> str:
    parts, position = [], 0
    for maths in find_maths(text):
        parts += [text[position : maths.start], replacement(maths)]
        position = maths.end
    return "".join([*parts, text[position:]])


def is_typeset_only(tex: str) -> bool:
    """Whether MathJax knows every command, and none does more than set type."""
    return all(name in COMMANDS or not (name.isascii() and name.isalpha()) for name in _COMMAND.findall(tex))


def without_tex(text: str) -> str:
    r"""With its maths in plain signs, for comparing: `$3\times 10^{-4}$` is `3×10^-4`."""
    return replace_maths(text, lambda maths: in_signs(maths.tex))


@lru_cache(maxsize=4096)
def in_signs(tex: str) -> str:
    """Quick, since every text that is checked or searched passes here. Fonts, accents and grouping are lost."""
    tex = _FRACTION.sub(r"\1/\2", _TAG.sub(r" (Eq. \1)", _UNPRINTED.sub("", tex)))
    signs = _SIGN.sub(_sign, tex)
    return re.sub(r" ?([\^_]) ?", r"\1", signs).replace("^∘", "°").replace("^'", "'").strip()


def _sign(match: re.Match[str]) -> str:
    name, escaped = match.groups()
    if name is None:
        return (
            _SPACED.get(match[0], "")
            if escaped is None
            else escaped
            if escaped in "{}&"
            else _SPACED.get(escaped, escaped)
        )
    if name in _symbols():  # a Greek letter is a symbol of its own, and no part of a name beside it
        return f" {_symbols()[name]} " if _symbols()[name].isalpha() and name != "mu" else _symbols()[name]
    return "" if _PRINTS_NOTHING.fullmatch(name) else f" {name} "


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    rules = {rule.macroname: rule.simplify_repl for rule in get_default_latex_context_db().iter_macro_specs()}
    signs = {name: sign for name, sign in rules.items() if isinstance(sign, str) and len(sign) == 1}
    return signs | {"lt": "<", "gt": ">", "ne": "≠", "neg": "¬", "sqrt": "√", "quad": " ", "qquad": " ", "dots": "…"}
