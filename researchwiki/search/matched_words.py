"""The words of a text that a query matches, as they are spelt there."""

import re
from collections.abc import Iterable

from researchwiki.search.index_terms import terms_of
from researchwiki.text.words import CJK, LETTER_OR_DIGIT


def matched_words(query: str, texts: Iterable[str]) -> list[str]:
    wanted = set(terms_of(query))
    words = {word for text in texts for word in re.findall(rf"\d+\.\d+|{LETTER_OR_DIGIT}+", text)}
    return sorted({*re.findall(f"[{CJK}]+", query), *(word for word in words if wanted.intersection(terms_of(word)))})
