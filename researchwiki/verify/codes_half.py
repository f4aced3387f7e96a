"""Code's half of the check: what it can be sure of, and nothing else. No critic can overrule it."""

import re
from collections.abc import Sequence

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.text.words import fold
from researchwiki.verify.name_check import Wording, unknown_names
from researchwiki.verify.number_check import unsupported_numbers

CERTAIN = "certain/1"

# In characters.
MAX_STATEMENT = 1_000
MAX_EVIDENCE = 12_000

_URL = re.compile(
    r"(?:https?://|www\.|(?<![\w.-])(?=(?:[\w-]+\.)+(?:com|org|net|io|ai|dev|edu)\b))[^\s\"')\]]*[^\s\"')\].,;:]", re.I
)
_TEX_SIGNS = {r"\times": "×", r"\%": "%", r"\pm": "±", r"\,": "", "{,}": ","}
_INDEX = re.compile(r"(?<![\w_])([^\W\d_]{1,2} ?)_(?:\{[^{}\s]{0,8}\}|\w)")  # `x_1`, `T_{c}`
_TEX_COMMAND = re.compile(r"\\[A-Za-z]+")


def objections(text: str, evidence: Sequence[Evidence], paper: Wording, label: str = "") -> tuple[str, ...]:
    """Why a statement cannot be published, whatever it means."""
    if not label and is_verbatim(text, evidence):
        return ()
    if refusal := too_much_to_check(f"{label} {text}".strip(), evidence):
        return (refusal,)
    shown = list(dict.fromkeys(_plain(part) for item in evidence for part in _parts(item) if part))
    rows = [_plain(item.quote).split(CELL_SEPARATOR) for item in evidence if item.header]
    quotes = Wording(shown)
    known = quotes | paper
    found = [
        f"the address {url} is not in the paper" for url in _URL.findall(f"{label} {text}") if not known.prints(url)
    ]
    label, text = (_plain(_URL.sub("", part)) for part in (label, text))
    numbers = unsupported_numbers(f"{label}: {text}".removeprefix(": "), shown, rows, known, quotes)
    names = (*unknown_names(label, known, quotes, is_label=True), *unknown_names(text, known, quotes))
    found += [f"{number} is not in the evidence" for number in numbers]
    found += [f'"{name}" is not in the paper' for name in names]
    return tuple(dict.fromkeys(found))


def is_verbatim(text: str, evidence: Sequence[Evidence]) -> bool:
    """One of the quotes, or all of them in a row."""
    quotes = [item.quote for item in evidence]
    return bool(text.strip()) and any(text.split() == quote.split() for quote in (*quotes, " ".join(quotes)))


def too_much_to_check(text: str, evidence: Sequence[Evidence]) -> str:
    if not evidence:
        return "it cites no passage"
    if len(text) > MAX_STATEMENT:
        return f"it is longer than the {MAX_STATEMENT:,} characters that can be checked"
    if sum(len(part) for item in evidence for part in _parts(item)) > MAX_EVIDENCE:
        return f"its evidence is longer than the {MAX_EVIDENCE:,} characters that can be checked"
    return ""


def _parts(item: Evidence) -> tuple[str, ...]:
    return item.quote, CELL_SEPARATOR.join(item.header), item.caption


def _plain(text: str) -> str:
    """Folded, and with TeX as a PDF would print it. A symbol's index is neither a number nor a name."""
    for tex, sign in _TEX_SIGNS.items():
        text = text.replace(tex, sign)
    text = _INDEX.sub(r"\1", _TEX_COMMAND.sub(" x", text))
    return fold(re.sub(r"[{}$]", "", text.replace(" x{", " ")))
