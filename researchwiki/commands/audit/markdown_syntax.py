"""markdown-it, taught what Obsidian, Pandoc and Quarto add to Markdown."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

KEY = r"@(?:\{([^{}\s]{1,200})\}|(\w(?:[:.#$%&+?<>~/-]?\w){0,200}))"

_INLINE = re.compile(
    r"(?P<embed>!)?\[\[(?P<note>[^\[\]|\n]{1,500})(?:\|(?P<label>[^\[\]\n]{0,500}))?\]\]"
    rf"|(?P<keys>\[(?:[^\[\]@]{{0,200}}[\s;])?-?{KEY}[^\[\]]{{0,2000}}\](?!\())"
    rf"|(?<![\w/.=+])(?P<bare>{KEY})(?!@|/)(?: \[(?P<locator>[^\[\]@^]{{1,30}})\](?!\())?"
    r"|\\(?P<command>(?:text|paren|auto|foot)?cite[tp]?)\*?(?:\[[^\[\]]{0,200}\]){0,2}\{(?P<latex>[^{}]{1,2000})\}"
    r"|(?P<maths>\\\([^\n]{1,500}?\\\))"
    r"|(?P<comment>%%)"
    r"|\[!\w+\][+-]?|^\[.\] "  # a callout's kind, and a task's box
    r"|\{(?:[#.][\w-]|[\w-]+=)[^{}\n]{0,300}\}"  # Pandoc's attributes
)
_DIRECTIVE = re.compile(r":{3,}.*|\{\{< *include +[\"']?(?P<file>[^\"'>]+?)[\"']? *>\}\}")


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, move_to_end=False)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False, double_inline=True)
    markdown.inline.ruler.after("text", "citation", _inline_rule)
    markdown.block.ruler.before("fence", "directive", _directive_rule, {"alt": ["paragraph", "reference", "list"]})
    return markdown


def _inline_rule(state: StateInline, silent: bool) -> bool:
    # A link's label is only skimmed, and must not end at a bracket that a citation has taken.
    found = None if silent else _INLINE.match(state.src, state.pos, state.posMax)
    if found:
        token = state.push("comment" if found["comment"] else "citation", "", 0)
        token.content, token.meta = found[0], {"found": found}
        state.pos = found.end()
    return bool(found)


def _directive_rule(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """The fence of a Pandoc div, or Quarto's include."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    found = _DIRECTIVE.fullmatch(line.rstrip()) if len(line) < 1_000 else None
    if found and not silent:
        token = state.push("directive", "", 0)
        token.content, state.line = found["file"] or "", start + 1
    return bool(found)
