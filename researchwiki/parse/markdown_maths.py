"""Rules for markdown-it that keep maths, exponents and indices, before Markdown reads its own signs into them."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from researchwiki.parse.fields import scripted
from researchwiki.text.maths import maths_at

_CLOSERS = {"$$": "$$", "\\[": "\\]"}
_MOST_LINES = 100
_SCRIPT = re.compile(r"<(su[bp])(?:\s[^<>]*)?>(.{0,200}?)</\1>", re.IGNORECASE)
_NOTE_LINK = re.compile(r"(?:\]\(|href=)[^()<>\s]*#|^\[\^")  # its number is no exponent


def maths_rules(parser: MarkdownIt) -> None:
    """A formula becomes a `maths` token, or a `display_maths` one if it has its lines to itself."""
    parser.inline.ruler.before("escape", "maths", _inline)
    parser.inline.ruler.before("html_inline", "script", _script)
    parser.block.ruler.before("table", "display_maths", _display, {"alt": ["paragraph"]})


def _inline(state: StateInline, silent: bool) -> bool:
    maths = maths_at(state.src, state.pos) if state.src[state.pos] in "$\\" else None
    if maths is None or maths.end > state.posMax:
        return False
    if not silent:
        state.push("maths", "", 0).content = maths.in_dollars()
    state.pos = maths.end
    return True


def _script(state: StateInline, silent: bool) -> bool:
    found = _SCRIPT.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent and not _NOTE_LINK.search(found[2]):
        tokens = state.md.parseInline(found[2])[0].children or []
        text = "".join(token.content for token in tokens if token.type != "html_inline")
        state.push("maths", "", 0).content = scripted("^" if found[1].lower() == "sup" else "_", text)
    state.pos = found.end()
    return True


def _display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    text = _line(state, first)
    if (closer := _CLOSERS.get(text[:2])) is None:
        return False
    last = first
    while closer not in text[2:] and last + 1 < min(end, first + _MOST_LINES):
        last += 1
        text += f"\n{_line(state, last)}"
    maths = maths_at(text, 0)
    if maths is None or maths.end < len(text):
        return False
    if not silent:
        state.push("display_maths", "", 0).content = maths.in_dollars()
        state.line = last + 1
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()
