"""Markdown and plain-text notes."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from researchwiki.domain.document import Document
from researchwiki.parse.decoding import decode
from researchwiki.parse.markdown_maths import maths_rules
from researchwiki.parse.outline import Outline
from researchwiki.parse.properties import note_metadata, split_properties, without_wikilinks
from researchwiki.text.withdrawn import without_withdrawn

PARSER = "markdown/2"

# In a note, an indented line is prose, and so is the text between two HTML tags.
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"])
_MARKDOWN.use(maths_rules)
_OBSIDIAN_MARKS = re.compile(r"!\[\[[^\[\]]*\]\]|^\[![\w-]+\][+-]?|^\[[ xX]\] | \^[\w-]+$|\[\^[\w-]+\]:?")
_MARKED = re.compile(r"==(\S[^=]*)==")
_HTML_TAG = re.compile(
    r"<!|</?(?:a|b|i|u|s|p|br|hr|em|h\d|t[dhr]|[uo]l|li|div|img|su[bp]|kbd|span|code|font|mark|small|strong|center"
    r"|table|tbody|thead|details|summary|picture|source|video|iframe|figure|figcaption)\b",
    re.IGNORECASE,
)
_LONGEST_HEADING = 120
_LONGEST_WRAPPED_LINE = 400


def read_markdown(data: bytes) -> Document:
    properties, body = split_properties(decode(data))
    outline = Outline()
    tokens = iter(_MARKDOWN.parse(without_withdrawn(body)))
    for token in tokens:
        if token.type == "heading_open":
            _add_heading(outline, token, _plain(next(tokens)))
        elif token.type == "table_open":
            outline.table(_rows(tokens))
        elif token.type == "fence":
            outline.listing(token.content)
        elif token.type == "display_maths":
            outline.paragraph(token.content)
        elif token.type == "inline":
            _add_prose(outline, _plain(token))
    metadata = note_metadata(properties)
    heading = next((block.text for block in outline.blocks if block.kind == "heading"), "")
    metadata = metadata.replace(title=metadata.title or heading)
    return Document.assemble(outline.blocks, original=data, parser=PARSER, metadata=metadata)


def _add_heading(outline: Outline, opening: Token, text: str) -> None:
    # Markdown makes a heading of a paragraph with a `---` rule right under it, which its writer did not mean.
    if opening.markup == "-" and (len(text) > _LONGEST_HEADING or text.endswith((".", "。"))):
        _add_prose(outline, text)
    else:
        outline.heading(int(opening.tag[1]), text)


def _add_prose(outline: Outline, text: str) -> None:
    """Text copied from a web page has a paragraph on each line, with no empty line between."""
    lines = text.split("\n")
    for paragraph in lines if max(map(len, lines)) > _LONGEST_WRAPPED_LINE else [text]:
        outline.paragraph(paragraph)


def _rows(tokens: Iterator[Token]) -> list[list[str]]:
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_plain(token))
    return rows


def _plain(inline: Token) -> str:
    parts = []
    for token in inline.children or ():
        if token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
            parts.append("\n")
        elif token.type != "image" and not (token.type == "html_inline" and _HTML_TAG.match(token.content)):
            parts.append(token.content)
    return without_wikilinks(_MARKED.sub(r"\1", _OBSIDIAN_MARKS.sub("", "".join(parts))))
