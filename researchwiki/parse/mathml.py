"""A MathML formula as TeX that MathJax can set, or as plain text where it is only a number."""

import re
import unicodedata
from typing import Any

from researchwiki.text.maths import in_signs, is_typeset_only
from researchwiki.text.plain import one_line

_UNSEEN = re.compile("[\u2061-\u2064\u200b]")
_LAYOUT = re.compile(r"(?<!\\)%\n|\\(?:displaystyle|leavevmode|nobreak|allowbreak|protect)(?![A-Za-z]) ?")
_WORDS = re.compile(r"\\(?:text\w*|mathrm|mbox) ?\{[^{}\\]*\}")
_ARITHMETIC = re.compile(
    r"(?:[-\d.,+=<>*/:() {}~]|\\[%,;! ]|[\^_](?=\{[^{}()]*\}|[^{])|[±×−≈∼≤≥†‡∗↑↓]"
    r"|\\(?:times|pm|sim|approx|[lg]eq?|cdot|circ|d?dagger|ast|(?:up|down|right)arrow|to|checkmark|math(?:bf|rm|it)"
    r"|textbf|bf|boldsymbol|underline)(?![A-Za-z]))*"
)
_SCRIPT_ON_NUMBER = re.compile(r"\d\}? ?[\^_]")
_ESCAPED = {sign: f"\\{sign}" for sign in "{}%#&$_"} | {"\\": r"\backslash ", "~": r"\sim ", "^": r"\hat{}", "−": "-"}
_ACCENTS = {
    "^": "hat", "ˆ": "hat", "~": "tilde", "˜": "tilde", "¯": "overline", "‾": "overline", "―": "overline", "→": "vec",
    "\u20d7": "vec", "˙": "dot", "¨": "ddot", "⏞": "overbrace", "⏟": "underbrace", "_": "underline",
}  # fmt: skip
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak", "normal": "mathrm"}
_FORMS = {
    **dict.fromkeys(("msub", "munder"), "%(base)s_{%(2)s}"),
    **dict.fromkeys(("msup", "mover"), "%(base)s^{%(2)s}"),
    **dict.fromkeys(("msubsup", "munderover"), "%(base)s_{%(2)s}^{%(3)s}"),
    **dict.fromkeys(("semantics", "maction"), "%(1)s"),
    "mfrac": r"\frac{%(1)s}{%(2)s}",
    "msqrt": r"\sqrt{%(all)s}",
    "mroot": r"\sqrt[%(2)s]{%(1)s}",
    "mtable": r"\begin{matrix}%(all)s\end{matrix}",
}
_BETWEEN = {"mtable": r"\\ ", "mtr": "&", "mlabeledtr": "&"}


def tex_of(math: Any) -> str:
    """The author's own TeX, unless it has macros that only the author's preamble defines."""
    annotations = (note.text for note in math.iter("annotation") if "tex" in note.get("encoding", "").lower())
    written = tidy_tex(math.get("alttext") or next(annotations, None) or "")
    if written and is_typeset_only(written) and not re.search(r"(?<!\\)\$", written):
        return written
    return one_line(_UNSEEN.sub("", _row(math))) or written.replace("$", "")


def tidy_tex(tex: str) -> str:
    """On one line, so without its comments."""
    return one_line(re.sub(r"(?<!\\)%.*\n", " ", _LAYOUT.sub("", tex))).removesuffix("\\").rstrip()


def in_sentence(tex: str, *, in_cell: bool = False) -> str:
    """`$…$`, but for numbers and signs, which read and compare better as they are."""
    is_arithmetic = len(tex) < 80 and _ARITHMETIC.fullmatch(_WORDS.sub("1", tex))
    if is_arithmetic and (in_cell or not _SCRIPT_ON_NUMBER.search(tex)):
        return in_signs(tex)
    return f"${tex}$" if tex else ""


def as_words(text: str) -> str:
    """Text inside a formula."""
    words = re.sub(r"[\\{}$]", "", text.replace("\xa0", " "))
    return rf"\text{{{words}}}" if words.strip() else " "


def _row(element: Any) -> str:
    return "".join(map(_tex, element))


def _tex(element: Any) -> str:
    tag = element.tag.rpartition(":")[2] if isinstance(element.tag, str) else "annotation"
    if tag in ("annotation", "annotation-xml", "mphantom", "none", "mprescripts"):
        return ""
    if tag in ("mi", "mn", "mo"):
        return _token(element, tag)
    if tag in ("mtext", "ms"):
        return as_words(" ".join(element.text_content().split("\n")))
    if tag == "mspace":
        return r"\,"
    parts = [_tex(child) for child in element if isinstance(child.tag, str)]
    first, second, third = (*parts, "", "", "")[:3]
    if tag in ("mover", "munder") and len(parts) == 2 and (accent := _ACCENTS.get(element[-1].text_content().strip())):
        return rf"\{accent}{{{first}}}"
    if tag == "mfrac" and re.fullmatch(r"0(?:\.0+)?[a-z]*", element.get("linethickness", "")):
        return rf"{{{first}\atop {second}}}"
    if tag == "mmultiscripts" and parts:
        return _with_scripts(element)
    if tag == "mfenced":
        opening, closing = (_signs(element.get(*side)) for side in (("open", "("), ("close", ")")))
        return opening + _signs(element.get("separators", ",")[:1]).join(parts) + closing
    base = first if len(first) == 1 or first.isalnum() else f"{{{first}}}"
    joined = _BETWEEN.get(tag, "").join(parts)
    return _FORMS.get(tag, "%(all)s") % {"base": base, "1": first, "2": second, "3": third, "all": joined}


def _with_scripts(element: Any) -> str:
    base, *scripts = element
    split = next((n for n, script in enumerate(scripts) if script.tag == "mprescripts"), len(scripts))
    after, before = (
        "".join(f"{{}}_{{{_tex(low)}}}^{{{_tex(high)}}}" for low, high in zip(side[::2], side[1::2], strict=False))
        for side in (scripts[:split], scripts[split + 1 :])
    )
    return (before + _tex(base) + after).replace("_{}", "").replace("^{}", "")


def _token(element: Any, tag: str) -> str:
    text = _UNSEEN.sub("", element.text_content()).strip()
    if len(text) > 1 and text.isalpha() and tag != "mn":
        return rf"\operatorname{{{unicodedata.normalize('NFKC', text)}}}"
    font = _FONTS.get(element.get("mathvariant", ""))
    return rf"\{font}{{{text}}}" if font and text.isascii() and text.isalnum() else _signs(text)


def _signs(text: str) -> str:
    return "".join(_ESCAPED.get(sign, sign) for sign in text)
