"""The names that a paper gives to its own method, model or dataset."""

import re

from researchwiki.domain.draft import Paper

_OPENING_PASSAGES = 60
_LONGEST = 600  # characters of each that are read
_NAME = r"[A-Z][\w+]*(?:[-.][\w+]+)*(?: [A-Z][\w+]*(?:-\w+)*){0,5}"
_TITLE_PREFIX = re.compile(r"^(\S+(?: \S+){0,2}): ")
_CHRISTENING = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:propose|introduce|present|develop|release|dub|call (?:it|this \w+|our \w+))"
    rf"(?:[^.]{{0,120}}?(?:called|named|dubbed|termed|, the))? (?:the )?({_NAME})(?: \(({_NAME})\))?(?=[,:.(]| ?[(—–]"
    r"| an? | for | to | that )"
)


def own_names(paper: Paper) -> tuple[str, ...]:
    """From a title such as "Name: what it does", and from "we introduce Name" in the opening."""
    opening = [
        passage.text[:_LONGEST] for passage in paper.passages[:_OPENING_PASSAGES] if passage.block.kind == "paragraph"
    ]
    names = [name for text in opening if (match := _CHRISTENING.search(text)) for name in match.groups() if name]
    if (prefix := _TITLE_PREFIX.match(paper.title)) and any(prefix[1].lower() in text.lower() for text in opening):
        names.insert(0, prefix[1])
    return tuple({name.lower(): name for name in reversed(names) if len(name) > 2}.values())[::-1]
