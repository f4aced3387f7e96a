"""Points at a paper's text without holding it, in a way that outlasts changes to the parser."""

from bisect import bisect_right
from itertools import accumulate

from researchwiki.domain.draft import Paper, Passage
from researchwiki.hashing import digest
from researchwiki.text.words import fold


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text).lower()))


def pointer_to(text: str) -> str:
    """The count and the hash of a text's letters and digits, which no spacing, hyphen or cell border changes."""
    letters = _letters(text)
    return f"{len(letters)}:{digest(letters, length=12)}"


def resolve(pointer: str, paper: Paper) -> list[Passage]:
    """The passages that hold the text, wherever today's parser cuts them. None if it is not found."""
    length, wanted = int(pointer.split(":")[0]), pointer.split(":")[1]
    texts = [_letters(passage.text) for passage in paper.passages]
    stream = "".join(texts)
    starts = [0, *accumulate(map(len, texts))]
    for start in (*starts, *range(len(stream))):
        if digest(stream[start : start + length], length=12) == wanted:
            return list(paper.passages[bisect_right(starts, start) - 1 : bisect_right(starts, start + length - 1)])
    return []
