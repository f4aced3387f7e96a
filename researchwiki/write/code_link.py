"""Finds where a paper says that its own code is."""

import re

from researchwiki.domain.draft import Paper
from researchwiki.text.sections import block_roles

_URL = re.compile(r"(?:https?://|\b(?=github\.com/))(?:[\w-]+\.)+[a-z]{2,}(?:/[\w./~%+-]*[\w/])?", re.IGNORECASE)
_CODE = re.compile(r"\b(code(base|s)?|implementations?|software|repo(sitory)?)\b", re.IGNORECASE)
_OFFERED = re.compile(
    r"\b(our|available|released?|open-?sourced?|found at|project (page|website|site))\b|^code", re.IGNORECASE
)
_OURS = re.compile(r"\bour (?:source )?code\b", re.IGNORECASE)
_BORROWED = re.compile(
    r"\b(we (use|used|adopt|follow|build)|based on|provided by|(taken|adapted) from)\b", re.IGNORECASE
)


def find_code_url(paper: Paper) -> str | None:
    """With no critic to ask, only where a paper speaks of itself alone: elsewhere the code may be what it cites."""
    front = (block.text for block in paper.document.blocks if block.kind == "front")
    roles = block_roles(paper.document.blocks)
    opening = (
        passage.text
        for passage in paper.passages
        if roles[passage.block.id] == "abstract" or (passage.block.kind == "footnote" and passage.block.page == 1)
    )
    ours = (passage.text for passage in paper.passages if _OURS.search(passage.text))
    for sentence in (paper.comment, *opening, *front, *ours):
        cue = _CODE.search(sentence) if "/" in sentence else None
        if cue and _OFFERED.search(sentence) and not _BORROWED.search(sentence):
            url = _URL.search(sentence, cue.start())
            if url:
                return url[0] if "://" in url[0] else f"https://{url[0]}"
    return None
