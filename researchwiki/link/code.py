"""Finds where a paper says that its own code is."""

import re

from researchwiki.domain.draft import Paper

_URL = re.compile(r"(?:https?://|\b(?=github\.com/))(?:[\w-]+\.)+[a-z]{2,}(?:/[\w./~%+-]*[\w/])?", re.IGNORECASE)
_CODE = re.compile(
    r"\b(code(base|s)?|implementations?|software|project (page|website|site)|repo(sitory)?)\b", re.IGNORECASE
)
_OFFERED = re.compile(
    r"\b(our|available|released?|open-?sourced?|found at|project (page|website|site))\b|^code", re.IGNORECASE
)
_BORROWED = re.compile(
    r"\b(we (use|used|adopt|follow|build)|based on|provided by|(taken|adapted) from)\b", re.IGNORECASE
)


def find_code_url(paper: Paper, comment: str | None) -> str | None:
    front = (block.text for block in paper.document.blocks if block.kind == "front")
    for sentence in (comment or "", *(passage.text for passage in paper.passages), *front):
        cue = _CODE.search(sentence) if "/" in sentence else None
        if cue and _OFFERED.search(sentence) and not _BORROWED.search(sentence):
            url = _URL.search(sentence, cue.start())
            if url:
                return url[0] if "://" in url[0] else f"https://{url[0]}"
    return None
