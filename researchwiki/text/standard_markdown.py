"""Translates a note between Obsidian's links, block ids and callouts, and standard Markdown.

All other code reads and writes Obsidian's syntax. So the translation loses nothing: a link's title holds the target
where the file's name does not give it, and a comment holds a callout's kind.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

from researchwiki.text.front_matter import join_page, property_lines, split_page

_MARK = "researchwiki_links"
BLOCK_ANCHOR = "block-"
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")

_MARK_LINE = re.compile(rf"^{_MARK}:.*\n", re.MULTILINE)
_EVIDENCE = re.compile(rf"\[¶\]\([^\s:)]*#{BLOCK_ANCHOR}")
_FENCE = r"^[> \t]*(?P<fence>```|~~~)(?s:.*?)^[> \t]*(?P=fence)"
_LITERAL = rf"(?P<literal>{_FENCE}|\\.|`[^`\n]*`|\$\$[^$]+\$\$|\$(?=\S)[^$\n]+(?<=\S)\$(?!\d))"
_WIKILINK = re.compile(
    rf"{_LITERAL}|(?P<embed>!?)\[\[(?P<target>[^\[\]|\\\n]+)(?:\\?\|(?P<label>[^\[\]\n]*))?\]\]", re.MULTILINE
)
_LINK = re.compile(
    rf"{_LITERAL}|(?P<embed>!?)\[(?P<label>(?:\\[^\[\]|\n]|[^\[\]|\\\n])*)\]"
    r"""\((?:<(?P<bracketed>[^<>\n]+)>|(?P<address>[^\s()<>]+))(?: (?P<title>"[^"\n]+"|'[^'\n]+'))?\)""",
    re.MULTILINE,
)
_TABLE_ROW = re.compile(r"[> \t]*\|")
_CALLOUT = re.compile(rf"(?P<literal>{_FENCE})|^> (?P<kind>\[![\w-]+\][+-]?) (?P<title>\S.*)", re.MULTILINE)
_QUOTATION = re.compile(r"^> (\*\*|__)(?P<title>.*)\1<br><!-- (?P<kind>\[![\w-]+\][+-]?) -->", re.MULTILINE)
# An id stands after its block. An anchor stands before it, since a browser scrolls the anchor to the top.
_ID = re.compile(
    rf"(?P<literal>{_FENCE})|(?<=\n\n)(?P<block>(?:.+\n)+)\n\^(?P<own_line>[\w-]+)$"
    r"|^(?P<lead>[> \t]*(?:[-*+] (?:\[.\] )?|\d+[.)] |#+ )?)(?P<text>.*) \^(?P<id>[\w-]+)$",
    re.MULTILINE,
)
_ANCHOR = re.compile(
    rf'(?P<literal>{_FENCE})|^<a id="{BLOCK_ANCHOR}(?P<own_line>[\w-]+)"></a>\n\n(?P<block>.+(?:\n.+)*)'
    rf'|<a id="{BLOCK_ANCHOR}(?P<id>[\w-]+)"></a>(?P<text>.*)',
    re.MULTILINE,
)


class Spelling(NamedTuple):
    """A standard link as a file has it."""

    text: str
    path: str  # from the note's folder


class Wikilink(NamedTuple):
    text: str
    name: str  # the target without its fragment
    spelling: Spelling | None  # if it was read from a standard link


# For a wikilink: the path of its file from the note's folder, a spelling to keep, or None to leave it a wikilink.
Resolver = Callable[[Wikilink], str | Spelling | None]


def is_standard(note: str) -> bool:
    """Its evidence links still tell after the reader has deleted its properties."""
    return bool(_MARK_LINE.search(f"{property_lines(note)}\n") or _EVIDENCE.search(note))


def from_standard(note: str) -> str:
    note = _MARK_LINE.sub("", note, count=1).removeprefix("---\n---\n")
    note = _LINK.sub(lambda link: read[0] if (read := _as_wikilink(link)) else link[0], note)
    return _QUOTATION.sub(r"> \g<kind> \g<title>", _ANCHOR.sub(_as_id, note))


def to_standard(note: str, resolve: Resolver, before: str) -> str:
    """`before` is the file that the note was read from."""
    note = _CALLOUT.sub(_as_quotation, _ID.sub(_as_anchor, respelt(note, resolve, before)))
    front, body = split_page(note)
    if not front and note.startswith("---\n"):  # the closing rule is damaged
        return note.replace("\n", f"\n{_MARK}: markdown\n", 1)
    return join_page(f"{front}{_MARK}: markdown\n", body)


def respelt(note: str, resolve: Resolver, before: str) -> str:
    """Only the links."""
    spellings, held_start, body_start = defaultdict(list), _body_start(before), _body_start(note)
    for link in _LINK.finditer(before):
        if read := _as_wikilink(link):
            spellings[read[0], link.start() < held_start].append(Spelling(link[0], read[1]))

    def spell(link: re.Match[str]) -> str:
        if link["literal"]:
            return link[0]
        known = spellings[link[0], link.start() < body_start]
        found = resolve(Wikilink(link[0], link["target"].partition("#")[0].strip(), known.pop(0) if known else None))
        if not isinstance(found, str):
            return found.text if found else link[0]
        text = _as_link(link, found)
        # A property's link stands in double quotes, and must leave the YAML whole.
        fits = link.start() >= body_start or (note[link.start() - 1] == '"' and not {'"', "\\"} & {*text})
        return text if fits else link[0]

    return _WIKILINK.sub(spell, note)


def _body_start(note: str) -> int:
    return len(note) - len(split_page(note)[1])


def _as_link(link: re.Match[str], path: str) -> str:
    target, fragment = link["target"], link["target"].partition("#")[2]
    is_image = bool(link["embed"]) and path.lower().endswith(_IMAGES)
    if fragment.startswith("^"):
        fragment = BLOCK_ANCHOR + fragment[1:]
    elif path.endswith(".md"):  # a heading, by GitHub's rule
        fragment = re.sub(r"[^\w -]", "", fragment.rpartition("#")[2].strip().lower()).replace(" ", "-")
    address = quote(path, errors="surrogateescape") + (f"#{quote(fragment, safe='=&,')}" if fragment else "")
    meant = target if is_image else link["embed"] + target
    if _target(path, fragment) != meant:
        address += f" '{meant}'" if '"' in meant else f' "{meant}"'
    label = re.sub(r"[*_`<$\\]", r"\\\g<0>", link["label"] or ("" if is_image else target))
    return f"{'!' * is_image}[{label.replace('|', '/')}]({address})"


def _as_wikilink(link: re.Match[str]) -> tuple[str, str] | None:
    """With the path. None for what no wikilink can say, such as an address on the web."""
    address = link["address"] or link["bracketed"]
    if not address or re.match(r"[\w+.-]+:|/", address):
        return None
    path, _, fragment = (unquote(part, errors="surrogateescape") for part in address.partition("#"))
    title, embed, target = (link["title"] or "")[1:-1], link["embed"], _target(path, fragment)
    if title:
        named = _target(title.removeprefix("!").partition("#")[0].strip(), "")
        if named.casefold() != _target(path, "").casefold():
            return None  # a title of the reader's
        embed, target = embed or "!" * title.startswith("!"), title.removeprefix("!")
    elif fragment and not fragment.startswith(BLOCK_ANCHOR) and path[-3:] in ("", ".md"):
        return None  # a heading's own words are not known
    if not target or re.search(r"[\[\]|\\\n]", target):
        return None
    label = re.sub(r"\\([^\w\s]|_)", r"\1", link["label"])
    bar = "\\|" if _TABLE_ROW.match(link.string, link.string.rfind("\n", 0, link.start()) + 1) else "|"
    return f"{embed}[[{target}{'' if label in ('', target) else bar + label}]]", path


def _target(path: str, fragment: str) -> str:
    name = posixpath.basename(path).removesuffix(".md")
    return f"{name}#{re.sub(f'^{BLOCK_ANCHOR}', '^', fragment)}" if fragment else name


def _as_anchor(found: re.Match[str]) -> str:
    if found["literal"]:
        return found[0]
    anchor = f'<a id="{BLOCK_ANCHOR}{found["id"] or found["own_line"]}"></a>'
    return f"{found['lead']}{anchor}{found['text']}" if found["id"] else f"{anchor}\n\n{found['block'][:-1]}"


def _as_id(found: re.Match[str]) -> str:
    if found["literal"]:
        return found[0]
    return f"{found['text']} ^{found['id']}" if found["id"] else f"{found['block']}\n\n^{found['own_line']}"


def _as_quotation(found: re.Match[str]) -> str:
    return found[0] if found["literal"] else f"> **{found['title']}**<br><!-- {found['kind']} -->"
