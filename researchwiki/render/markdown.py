"""Keeps text from a paper, a model or a user as text in Obsidian: no links, tags, HTML or plugin code."""

import json
import re
from datetime import date
from functools import lru_cache
from urllib.parse import quote, urlsplit

from researchwiki.render.maths import typeset, without_bars
from researchwiki.text.maths import find_maths
from researchwiki.text.plain import one_line


class Markdown(str):
    """Markup that our own code made. Any other string is escaped on its way into a page."""

    __slots__ = ()


_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_LIVE = re.compile(
    r"""
    (?=[`*$\\_\[\](\#%=~^:]) (?:        # only for speed
      [`*$]
    | \\(?=[^\w\s]|_|$)                 # would escape what follows
    | (?<![^\W_])_ | _(?![^\W_])        # emphasis needs the edge of a word
    | \[(?=[\[^]) | (?<=[\[!^])\[       # wikilinks, embeds and footnotes
    | (?<=\])[(\]]                      # links
    | (?<![\w&])\#(?=[^\s\#]*[^\s\d\#.,;:)])  # tags
    | %(?=%) | (?<=%)% | =(?==) | (?<==)= | ~(?=~) | (?<=~)~
    | \^(?=[\w-]+$)                     # a block id
    | (?<=:):                           # a Dataview field
    | (?<=\w)(?<!http)(?<!https):(?=//) # a link that opens an app
    )
    """,
    re.VERBOSE,
)
_MAY_BE_LIVE = re.compile(r"[`*$\\_\[\]#%=~^&<]|:[:/]")  # most prose has none of these, and this is far quicker
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_TAG = re.compile(r"<(?![\s\d=.])")
_STARTS_BLOCK = re.compile(r"^(?=#|>|\||[-+](?:\s|$|-)|=$|\[(?:!|.\] |[^\]]*\]:))")
_NUMBERED = re.compile(r"^(\d+)(?=[.)](?: |$))")
_PLAIN_YAML = re.compile(r"[^\W\d_][\w /.-]*\w")
_YAML_WORDS = frozenset(["true", "false", "yes", "no", "on", "off", "null"])


def inert(text: str) -> str:
    """One line that Templater will not run. It scans rendered text, so escaping would not stop it."""
    return one_line(text).replace("<%", "< %")


def escape(text: str) -> Markdown:
    text = inert(text)
    escaped = _escape_around_maths(text) if _MAY_BE_LIVE.search(text) else text
    if _STARTS_BLOCK.match(escaped):
        return Markdown(f"\\{escaped}")
    number = _NUMBERED.match(escaped)
    return Markdown(f"{number[0]}\\{escaped[number.end() :]}" if number else escaped)


def _escape_around_maths(text: str) -> str:
    parts: list[str] = []
    position = 0
    for maths in find_maths(text):
        # Obsidian takes a dollar sign before a digit for money, so the number moves inside.
        if not maths.display and (number := _NUMBER.match(text, maths.end)):
            maths = maths._replace(tex=f"{maths.tex}{{}}{number[0].replace(',', '{,}')}", end=number.end())
        if markup := typeset(maths):
            between = _escape_prose(text[position : maths.start])
            parts += [between or (" " if parts else ""), markup]
            position = maths.end
    return "".join([*parts, _escape_prose(text[position:])])


def _escape_prose(text: str) -> str:
    return _TAG.sub("&lt;", _LIVE.sub(r"\\\g<0>", _ENTITY.sub("&amp;", text)))


def cell(text: str) -> Markdown:
    """Text or markup for a table cell, where even the pipe of a link needs a backslash."""
    markup = (
        text if isinstance(text, Markdown) else escape(text).removeprefix("\\") if text[:1] in "-+>" else escape(text)
    )
    return Markdown(re.sub(r"(?<!\\)\|", r"\\|", without_bars(markup)))


@lru_cache(maxsize=4096)
def wikilink(target: str, label: str | None = None) -> Markdown:
    # Nothing can be escaped inside a wikilink, so what would break out of one is left out.
    shown = " ".join(re.sub(r"[\[\]|\\`<>$]|%%|==|(?<!\w)#|(?<=:)//", " ", inert(label or "")).split())
    if not shown and "/" in target:
        shown = target.rpartition("/")[2]
    return Markdown(f"[[{target}|{shown}]]" if shown and shown != target else f"[[{target}]]")


@lru_cache(maxsize=4096)
def web_link(url: str | None, label: str, schemes: tuple[str, ...] = ("http", "https")) -> Markdown:
    """A link if the address has one of the schemes, and otherwise the label alone."""
    try:
        is_web = urlsplit(url or "").scheme in schemes
    except ValueError:
        is_web = False
    if not url or not is_web:
        return escape(label)
    address = quote(re.sub(r"%(?![0-9a-fA-F]{2})", "%25", url), safe=":/?#&=@+,;%~")
    return Markdown(f"[{link_label(label)}]({address})")


def link_label(text: str) -> str:
    return re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", escape(text))


def yaml_value(value: object) -> Markdown:
    """A property's value, which YAML 1.1 and 1.2 read alike."""
    if isinstance(value, list | tuple):
        return Markdown(f"[{', '.join(yaml_value(item) for item in value)}]")
    if isinstance(value, date):
        return Markdown(value.isoformat())
    if not isinstance(value, str):
        return Markdown(json.dumps(value))
    text = value if isinstance(value, Markdown) else inert(value).replace("[[", "[ [").replace("](", "] (")
    is_plain = _PLAIN_YAML.fullmatch(text) and text.lower() not in _YAML_WORDS
    return Markdown(text if is_plain else json.dumps(text, ensure_ascii=False))


def tag(text: str) -> str:
    """Obsidian's tags hold no dots or spaces, and are never all digits."""
    name = re.sub(r"[^\w/]+", "-", text.replace(".", "/")).strip("-/")
    return f"_{name}" if name.isdigit() else name
