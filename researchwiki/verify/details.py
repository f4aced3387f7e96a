"""Checks the small parts that come with a statement: its qualifiers and statistics."""

import re
from collections.abc import Sequence

from researchwiki.domain.draft import Statistics
from researchwiki.domain.record import Evidence
from researchwiki.text.numbers import find_numbers
from researchwiki.text.words import content_words, fold, stem, words


def one_line(text: str) -> str:
    """Text with no line break, and no control character or lone surrogate."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", " ", text).split())


def spaced_stems(text: str) -> str:
    """A form in which `in` finds whole words, whatever their case, number or hyphens."""
    return f" {' '.join(stem(word) for word in words(text))} "


def checked_qualifiers(qualifiers: Sequence[str], evidence: Sequence[Evidence]) -> tuple[str, ...]:
    if not qualifiers:
        return ()
    quoted = spaced_stems(_shown(evidence))
    kept = (one_line(text) for text in qualifiers if words(text) and spaced_stems(text) in quoted)
    return tuple(dict.fromkeys(kept))


def checked_statistics(statistics: Statistics, evidence: Sequence[Evidence]) -> Statistics:
    given = {name: one_line(text) for name, text in statistics if text}
    return Statistics(**{name: text for name, text in given.items() if _is_printed(text, _shown(evidence))})


def _is_printed(statistic: str, shown: str) -> bool:
    numbers, printed = find_numbers(statistic), find_numbers(shown)
    comparisons = re.findall(r"[<>≤≥]=?[\d.]+", fold(statistic).replace(" ", ""))
    # A lone letter is the statistic's own symbol, as in `n = 412`.
    names = {word for word in content_words(statistic) if len(word) > 1 and word.isalpha()}
    return (
        bool(numbers)
        and all(any(number.agrees_with(other) and not other.pointer for other in printed) for number in numbers)
        and all(comparison in fold(shown).replace(" ", "") for comparison in comparisons)
        and names <= set(content_words(shown))
    )


def _shown(evidence: Sequence[Evidence]) -> str:
    return " ; ".join(part for item in evidence for part in (item.quote, *item.header, item.caption))
