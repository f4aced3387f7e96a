"""The wikilinks in a note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from researchwiki.vault.file_names import folded

_WIKILINK = re.compile(r"(?<!\\)\[\[([^\[\]|#\\\n]*)(?:#([^\[\]|\\\n]*))?(?:\\?\|[^\[\]\n]*)?\]\]")
_CODE = re.compile(r"^```.*?^```|(?<!\\)`[^`\n]*`", re.DOTALL | re.MULTILINE)


class Link(NamedTuple):
    target: str
    fragment: str

    @property
    def name(self) -> str:
        return link_name(self.target)


def links_in(note: str) -> Iterator[Link]:
    return (Link(target.strip(), fragment) for target, fragment in _WIKILINK.findall(_CODE.sub("", note)))


def link_name(path: str) -> str:
    """What a link to this file is matched by."""
    return folded(path.rpartition("/")[2]).removesuffix(".md")
